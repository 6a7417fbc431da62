//go:build linux

package top

import (
	"bufio"
	"encoding/json"
	"math"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/magpie-sched/magpie/internal/top"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestOncePrintsPlainText(t *testing.T) {
	s := start(t, withProcs(2, rig.Command(t, "slice=300us", stripped(t), "hogs")))
	text := rig.Output(t, s.top("--once", "--interval=200ms"))
	wantText(t, text, "Go queues", "GOMAXPROCS 2", "slice=300us", "\n  0 running", "\n  1 running")
	if strings.Contains(text, "\x1b") {
		t.Errorf("a pipe got escape sequences: %q", text)
	}
}

func TestEachPHasItsOwnCounts(t *testing.T) {
	s := run(t, "hogs")
	var r *top.Report
	waitUntil(t, func() (bool, string) {
		r = s.report()
		ps := r.Scheduler.Ps
		return ps[0].Preemptions > 0 && ps[1].Preemptions > 0 && ps[0].Queue+ps[1].Queue > 0, r.Text(120)
	})
	ps, total := r.Scheduler.Ps, r.Scheduler.Total.Preemptions
	if sum := ps[0].Preemptions + ps[1].Preemptions; math.Abs(sum-total) > 1e-6*total {
		t.Errorf("the Ps' preemption rates add up to %v, expected %v", sum, total)
	}
}

func TestJSONStreamsUntilTheProcessExits(t *testing.T) {
	s := run(t, "requests")
	cmd := s.top("--json", "--interval=200ms")
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	reports := 0
	for lines := bufio.NewScanner(out); lines.Scan(); {
		wantText(t, lines.Text(), `{"format":1,`, `"steal_cost":{"near":null,"far":null,`, `"scheduler":{`)
		if reports++; reports == 3 {
			s.end()
		}
	}
	if err := cmd.Wait(); err != nil || reports < 3 {
		t.Errorf("%d reports, then %v", reports, err)
	}
}

func TestBadArgumentsAreRefused(t *testing.T) {
	for args, want := range map[string]string{
		"server": `"server" is not a PID`, "0": "not a PID", "99999999999": "not a PID", "1 2": "at most 1 arg",
		"2147483647": "no such process", "--interval=1ms 2147483647": "from 200ms to 1h",
	} {
		var stderr strings.Builder
		cmd := exec.Command(rig.Magpie(t), append([]string{"top"}, strings.Fields(args)...)...)
		cmd.Stderr = &stderr
		if out, err := cmd.Output(); err == nil || len(out) > 0 || !strings.Contains(stderr.String(), want) {
			t.Errorf("magpie top %s: %v\n%s%s", args, err, out, &stderr)
		}
	}
}

// isolated returns the arguments that run a script as the first process of a PID
// namespace, with these programs as $1, $2 and $3. All that it starts ends with it.
func isolated(t *testing.T, script string) []string {
	args := []string{"unshare", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-c"}
	if out, err := exec.Command(args[0], append(args[1:], "true")...).CombinedOutput(); err != nil {
		rig.Unavailable(t, "needs a PID namespace: %v: %s", err, out)
	}
	return append(args, script, "sh", rig.Magpie(t), stripped(t), stock(t))
}

func runIsolated(t *testing.T, script string) string {
	args := isolated(t, script)
	cmd := rig.Command(t, "", args[0], args[1:]...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGKILL) }
	return rig.Output(t, cmd)
}

// startBoth starts a Magpie subject, and then a stock one.
const startBoth = `
	sleep 300 | "$2" hogs >/dev/null &
	until [ -e /proc/$!/fd/127 ]; do sleep 0.05; done
	sleep 300 | "$3" idle >/dev/null &
	until [ /proc/$!/exe -ef "$3" ]; do sleep 0.05; done
`

func TestListHasEachGoProcessButItsOwn(t *testing.T) {
	line, text, _ := strings.Cut(runIsolated(t, startBoth+`"$1" top --once --json --interval=200ms; "$1" top --interval=200ms`), "\n")
	var list top.List
	check(t, json.Unmarshal([]byte(line), &list))
	if len(list.Processes) != 2 || list.Processes[0].Magpie == "" || list.Processes[1].Magpie != "" {
		t.Errorf("the list is %s", line)
	}
	if !regexp.MustCompile(`^ +PID NAME .*\n +\d+ subject +magpie .*\n +\d+ subject +go1.*\n$`).MatchString(text) {
		t.Errorf("the list is\n%s", text)
	}
}

func TestNewProcessWithTheSamePIDIsNotFollowed(t *testing.T) {
	// magpie top is stopped meanwhile, so that it never sees the PID unused.
	out := runIsolated(t, `
		set -e
		cd "`+t.TempDir()+`"
		mkfifo input; exec 3<>input
		"$2" idle <&3 >/dev/null & first=$!
		"$1" top --json --interval=200ms $first >reports & top=$!
		until [ -s reports ]; do sleep 0.05; done
		kill -STOP $top; kill $first; wait $first || true
		echo $((first-1)) >/proc/sys/kernel/ns_last_pid
		"$2" sleepers <&3 >/dev/null &
		[ $! = $first ]
		kill -CONT $top; wait $top
		tail -n 1 reports`)
	if r := parse(t, out); r.Scheduler != nil && r.Scheduler.Goroutines != 1 {
		t.Errorf("the last report is of the second process: %s", out)
	}
}
