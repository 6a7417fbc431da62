//go:build linux

package sched

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
)

var (
	stockLine = regexp.MustCompile(`^SCHED \d+ms: gomaxprocs=2 idleprocs=\d+ threads=\d+ spinningthreads=\d+ needspinning=\d+ idlethreads=\d+ runqueue=\d+ \[ \d+ \d+ \] schedticks=\[ \d+ \d+ \]\n$`)
	stealLine = regexp.MustCompile(`^STEAL \d+ms: searches=\d+ probes=\d+ hits=\d+ persearch=\d+% perprobe=\d+% moved=\d+ lostraces=\d+ refused=\d+ rebalanced=\d+ searchtime=\d+us\n$`)
)

func TestStealLineFollowsTheUnchangedStockLine(t *testing.T) {
	for settings, cycle := range map[string][]*regexp.Regexp{"": {stockLine, stealLine}, "off": {stockLine}} {
		r := newRun(2, "each-syscall").with(settings).withGODEBUG("schedtrace=5")
		lines := slices.Collect(strings.Lines(r.runToExit(t).stderr))
		if len(lines) < 4 {
			t.Fatalf("%v printed only %q", r, lines)
		}
		for i, line := range lines[:len(lines)-1] { // the exit may cut the last one short
			if want := cycle[i%len(cycle)]; !want.MatchString(line) {
				t.Fatalf("%v: line %d is %q, want %v", r, i+1, line, want)
			}
		}
	}
}

func getMetricNames() (names []string) {
	for _, metric := range slices.Concat(counters.Table[:], counters.Others[:]) {
		names = append(names, metric.Name)
	}
	return names
}

// The fixture itself fails on a value whose kind is not the one described.
func TestEveryMetricHasAValueOfItsKind(t *testing.T) {
	var bounds []bound
	for _, name := range getMetricNames() {
		bounds = append(bounds, atLeast(name, 0))
	}
	assertWithin(t, newRun(2, "each-syscall"), bounds...)
}

func TestCountersStayZeroWhenOff(t *testing.T) {
	forEachName(t, "each-syscall tree deep-handlers requests-beside-hogs", func(t *testing.T, name string) {
		got := newRun(2, name).with("off").getResults(t)
		for _, metric := range getMetricNames() {
			if value, ok := got[metric]; !ok || value != 0 {
				t.Errorf("%s = %v, %v", metric, value, ok)
			}
		}
	})
}

func TestCrashOutputNamesMagpie(t *testing.T) {
	forEachName(t, "panic quit deadlock-at-once", func(t *testing.T, crash string) {
		for settings, note := range map[string]string{"": "\nScheduled by Magpie ", "off": "\nBuilt with Magpie "} {
			if end := newRun(2, crash).with(settings).runToExit(t); end.status.ExitStatus() != 2 || strings.Count(end.stderr, note) != 1 {
				t.Errorf("MAGPIE=%s: want status 2 and %q once, got %d:\n%s", settings, note, end.status.ExitStatus(), end.stderr)
			}
		}
	})
}

func TestDeadlockIsDetected(t *testing.T) {
	forEachName(t, "at-once after-timers after-network after-hogs after-syscalls after-hand-offs while-locked", func(t *testing.T, when string) {
		forEachProcCount(t, func(t *testing.T, procs int) {
			if end := newRun(procs, "deadlock-"+when).runToExit(t); !strings.HasPrefix(end.stderr, "fatal error: all goroutines are asleep - deadlock!") {
				t.Errorf("ended with:\n%s", end.stderr)
			}
		})
	})
}
