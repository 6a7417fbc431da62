package schedlog

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/magpie-sched/magpie/internal/why"
)

func read(t *testing.T, text string) *why.Report {
	t.Helper()
	var l Log
	if err := l.Read(strings.NewReader(text)); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	r := l.Report()
	r.Conclude()
	return r
}

// series repeats a sample each second. In it, <T> is the time, and <K> and <k>
// are the ticks of a P that switches often and seldom.
func series(n int, sample string) (text string) {
	for i := range n {
		text += strings.NewReplacer("<T>", fmt.Sprint(1000*i), "<K>", fmt.Sprint(50_000*i), "<k>", fmt.Sprint(50*i)).Replace(sample) + "\n"
	}
	return text
}

const head = "SCHED <T>ms: gomaxprocs=2 idleprocs=0 threads=5 "

// Each has ten goroutines queued.
var formats = map[string]string{
	"1.2":  head + "idlethreads=1 runqueue=3 [5 2]",
	"1.4":  head + "spinningthreads=0 idlethreads=1 runqueue=3 [5 2]",
	"1.20": head + "spinningthreads=0 needspinning=1 idlethreads=1 runqueue=3 [5 2]",
	"1.25": head + "spinningthreads=0 needspinning=1 idlethreads=1 runqueue=3 [ 5 2 ] schedticks=[ <K> <K> ]",
	"1.2 detail": head + "idlethreads=1 runqueue=3 gcwaiting=0 nmidlelocked=0 nmspinning=0 stopwait=0 sysmonwait=0\n" +
		"  P0: status=1 schedtick=<K> syscalltick=0 m=0 runqsize=5/128 gfreecnt=0\n" +
		"  P1: status=1 schedtick=<K> syscalltick=0 m=-1 runqsize=2/128 gfreecnt=0\n" +
		"  G1: status=4(sleep) m=-1 lockedm=-1",
	"1.26 detail": head + "spinningthreads=0 needspinning=0 idlethreads=1 runqueue=3 gcwaiting=false nmidlelocked=0 stopwait=0 sysmonwait=false\n" +
		"  P0: status=1 schedtick=<K> syscalltick=38 m=0 runqsize=5 gfreecnt=0 timerslen=0\n" +
		"  P1: status=1 schedtick=<K> syscalltick=38 m=nil runqsize=2 gfreecnt=0 timerslen=0\n" +
		"  M0: p=1 curg=19 mallocing=0 throwing=0 preemptoff= locks=0 dying=0 spinning=false blocked=false lockedg=nil\n" +
		"  G2: status=4(force gc (idle)) m=nil lockedm=nil",
}

func eachLineAs(format string) func(string) string {
	return func(text string) (out string) {
		for line := range strings.Lines(text) {
			out += fmt.Sprintf(format, strings.TrimSuffix(line, "\n"))
		}
		return out
	}
}

var wrappers = map[string]func(string) string{
	"plain":    eachLineAs("%s\n"),
	"CRLF":     eachLineAs("%s\r\n"),
	"mixed":    eachLineAs("level=info msg=[SCHED]\n%s\n{\"log\": 3}\n" + strings.Repeat("=", maxLine+1) + "\n"),
	"journald": eachLineAs("Mar 03 10:00:01 web api[71]: %s\n"),
	"kubectl":  eachLineAs("[pod/api-1/api] 2026-03-03T10:00:01.5Z %s\n"),
	"compose":  eachLineAs("\x1b[36mapi-1  |\x1b[0m %s\n"),
	"docker":   eachLineAs(`{"log":"%s\n","stream":"stderr","time":"2026-03-03T10:00:01Z"}` + "\n"),
	"BOM":      func(text string) string { return "\ufeff" + text },
	"UTF-16": func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	},
}

func TestFormatsAndWrappers(t *testing.T) {
	for format, sample := range formats {
		for wrapper, wrap := range wrappers {
			r := read(t, wrap(series(4, sample)))
			if r.Samples != 4 || r.Wait != 30 || r.Healthy || r.Causes[0].Cause != why.Overload || len(r.Log.Processes) != 1 {
				t.Errorf("%s, %s: got %+v", format, wrapper, r)
			}
		}
	}
}

func TestCauses(t *testing.T) {
	calm := "SCHED <T>ms: gomaxprocs=2 idleprocs=2 threads=5 idlethreads=1 runqueue=0 [0 0]"
	detail := formats["1.26 detail"]
	for want, text := range map[why.Cause]string{
		why.CPUHog:       series(5, strings.ReplaceAll(formats["1.25"], "<K>", "<k>")),
		why.Burst:        strings.Replace(series(5, calm), "2000ms: gomaxprocs=2 idleprocs=2 threads=5 idlethreads=1 runqueue=0", "2000ms: gomaxprocs=2 idleprocs=0 threads=5 runqueue=900", 1),
		why.GC:           series(5, formats["1.20"]+"\ngc 7 @1.2s 40%: 0.1+900+0.2 ms clock, 0.2+1100/450/3+0.4 ms cpu, 4->5->2 MB, 5 MB goal, 2 P"),
		why.StopTheWorld: series(5, strings.Replace(detail, "gcwaiting=false", "gcwaiting=true", 1)),
		why.Syscall:      series(5, strings.ReplaceAll(detail, "status=1", "status=2")),
		why.Wakeup:       series(5, strings.Replace(calm, "[0 0]", "[1 0]", 1)),
	} {
		if r := read(t, text); r.Causes[0].Cause != want || r.Healthy != (want == why.Wakeup) {
			t.Errorf("want %v, got %+v", want, r)
		}
	}
	if r := read(t, series(5, calm)); !r.Healthy || r.Wait != 0 {
		t.Errorf("an idle program gives %+v", r)
	}
	if r := read(t, series(1, formats["1.4"])); r.Healthy || len(r.Warnings) != 1 {
		t.Errorf("one sample with a backlog gives %+v", r)
	}
}

func TestSeveralProcesses(t *testing.T) {
	sample := formats["1.4"]
	for name, text := range map[string]string{
		"restart":    series(4, sample) + series(4, sample),
		"prefixed":   series(4, "web a[1]: "+sample+"\nweb a[2]: "+sample),
		"unprefixed": series(4, sample+"\n"+sample),
	} {
		if r := read(t, text); r.Samples != 8 || len(r.Log.Processes) != 2 || r.Wait != 60 {
			t.Errorf("%s: got %+v, %+v", name, r, r.Log)
		}
	}
}

func TestDetailsAndSteals(t *testing.T) {
	p := read(t, series(2, formats["1.26 detail"]+"\nSTEAL <T>ms: searches=9 probes=20 hits=3 persearch=33% perprobe=15% moved=7 lostraces=0")).Log.Processes[0]
	if p.Goroutines["force gc (idle)"] != 1 || *p.Steals != (why.Steals{Searches: 9, Probes: 20, Hits: 3, Moved: 7}) || p.Imbalance != 1.5 {
		t.Errorf("got %+v", p)
	}
}

func TestBrokenLinesAreCounted(t *testing.T) {
	r := read(t, series(3, formats["1.4"])+"SCHED 3000ms: gomaxprocs=2 idleprocs=0 threads=5 runqueue=3 [5")
	if r.Samples != 3 || len(r.Warnings) != 1 {
		t.Errorf("got %+v", r)
	}
}

func FuzzLog(f *testing.F) {
	for _, sample := range formats {
		f.Add(series(3, sample))
		f.Add(wrappers["docker"](series(2, sample)))
	}
	f.Add(series(3, "a[1]: gc 7 @1.2s 4%: 0.1+9+0.2 ms clock, 0.2+11/4/3+0.4 ms cpu\na[1]: "+formats["1.4"]+"\nSTEAL 1ms: searches=1 probes=1 hits=1 moved=1"))
	f.Fuzz(func(t *testing.T, text string) {
		var l Log
		if l.Read(strings.NewReader(text)) != nil {
			return
		}
		r := l.Report()
		r.Conclude()
		sum := 0.0
		for _, p := range r.Log.Processes {
			sum += p.Wait
		}
		if math.Abs(sum-r.Wait) > 1e-6*sum {
			t.Errorf("the processes waited %v and the causes explain %v", sum, r.Wait)
		}
		if _, err := json.Marshal(r); err != nil {
			t.Error(err)
		}
	})
}
