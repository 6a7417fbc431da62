package schedlog

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/magpie-sched/magpie/internal/why"
)

var (
	schedLine = pattern(`SCHED\s+(\d{1,12})ms:\s`)
	stealLine = pattern(`STEAL\s+\d+ms:\s`)
	procLine  = pattern(`\bP\d+:\s+status=`)
	goLine    = pattern(`\bG\d+:\s+status=(\d+)\((.*)\)\s+m=`)
	// The clock times of the two pauses, then the CPU times of the assists and workers.
	gcLine = pattern(`\bgc \d+ @[\d.]+s \d+%: ([\d.]+)\+[\d.]+\+([\d.]+) ms clock, [\d.]+\+([\d.]+)/([\d.]+)/[\d.]+\+[\d.]+ ms cpu`)
)

// A sample is a SCHED line, with the detail lines that follow it.
type sample struct {
	at                   float64 // seconds
	procs, idle, threads int
	global               int
	local, ticks         []int // by P; either may be missing
	complete             bool  // takes no more detail lines
	stopping             bool
	inSyscall            int // Ps
	goroutines           map[string]int
	gcCPU                float64 // seconds, from the gctrace lines since the sample before
}

func (s *sample) queued() int {
	total := s.global
	for _, n := range s.local {
		total += n
	}
	return total
}

// fields are the key=value pairs of a line. Go has added and reordered them over the years.
type fields map[string]string

func parseFields(text string) fields {
	f := fields{}
	for word := range strings.FieldsSeq(text) {
		if key, value, ok := strings.Cut(word, "="); ok {
			f[key] = cmp.Or(f[key], value)
		}
	}
	return f
}

func (f fields) count(key string) (int, bool) {
	used, _, _ := strings.Cut(f[key], "/") // Go 1.2 has runqsize=used/capacity.
	n, err := strconv.ParseUint(used, 10, 48)
	return int(n), err == nil
}

// parseSample is false for a line that is cut short or that other output has
// broken into, which happens because the runtime writes it piece by piece.
func parseSample(millis, rest string) (*sample, bool) {
	at, _ := strconv.Atoi(millis)
	s, f := &sample{at: float64(at) / 1e3}, parseFields(rest)
	for key, into := range map[string]*int{"gomaxprocs": &s.procs, "idleprocs": &s.idle, "threads": &s.threads, "runqueue": &s.global} {
		var ok bool
		if *into, ok = f.count(key); !ok {
			return nil, false
		}
	}
	if s.procs == 0 || s.idle > s.procs {
		return nil, false
	}
	if waiting, detailed := f["gcwaiting"]; detailed {
		s.stopping = waiting == "1" || waiting == "true"
		return s, true
	}
	queues, ticks, _ := strings.Cut(rest, "schedticks=")
	s.local, s.ticks = parseList(queues), parseList(ticks)
	return s, len(s.local) == s.procs
}

// parseList reads the first "[1 2]" or "[ 1 2 ]" in text.
func parseList(text string) (list []int) {
	_, text, _ = strings.Cut(text, "[")
	text, _, closed := strings.Cut(text, "]")
	if !closed {
		return nil
	}
	for word := range strings.FieldsSeq(text) {
		n, err := strconv.ParseUint(word, 10, 32)
		if err != nil {
			return nil
		}
		list = append(list, int(n))
	}
	return list
}

func (s *sample) addProc(f fields) {
	const inSyscall = "2" // until Go 1.26
	queue, hasQueue := f.count("runqsize")
	ticks, hasTicks := f.count("schedtick")
	if !hasQueue || !hasTicks || s.complete || len(s.local) >= s.procs {
		return
	}
	s.local, s.ticks = append(s.local, queue), append(s.ticks, ticks)
	if f["status"] == inSyscall {
		s.inSyscall++
	}
}

func (s *sample) addGoroutine(status, reason string) {
	const maxStates = 256 // Go has some 50 reasons to wait.
	// A goroutine that is not waiting still shows why it last did.
	switch status {
	case "1":
		reason = "runnable"
	case "2":
		reason = "running"
	case "3":
		reason = "syscall"
	case "4":
	default:
		return
	}
	if s.goroutines == nil {
		s.goroutines = map[string]int{}
	}
	if !s.complete && len(s.goroutines) < maxStates {
		s.goroutines[reason]++
	}
}

func parseSteals(f fields) *why.Steals {
	var s why.Steals
	for key, into := range map[string]*int{"searches": &s.Searches, "probes": &s.Probes, "hits": &s.Hits, "moved": &s.Moved} {
		var ok bool
		if *into, ok = f.count(key); !ok {
			return nil
		}
	}
	return &s
}

// parseMillis returns seconds, or zero for what is not a time that a cycle could take.
func parseMillis(text string) float64 {
	millis, err := strconv.ParseFloat(text, 64)
	if err != nil || millis > 1e12 {
		return 0
	}
	return millis / 1e3
}
