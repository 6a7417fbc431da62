//go:build linux

package sched

import (
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
)

var (
	preemptions = getMetricName(counters.Preemptions)
	signals     = getMetricName(counters.Signals)
)

// Unless it preempts, each event waits for the end of a time slice. Slices of
// 100 ms leave few that end by themselves meanwhile.
func TestShortWorkDoesNotWaitForTheEndOfASlice(t *testing.T) {
	few := atMost("expiries per event", 0.5)
	forEachName(t, "requests-beside-hogs sleeps-beside-hogs", func(t *testing.T, name string) {
		forEachProcCount(t, func(t *testing.T, procs int) { assertWithin(t, newRun(procs, name).with("maxslice=100ms"), few) })
		assertOutside(t, newRun(1, name).with("preempt=off"), few)
	})
}

func TestYieldingIsNotShortWork(t *testing.T) {
	assertWithin(t, newRun(1, "yields"), atMost("short slices", 2))
}

func TestSliceMetricIsMaxSliceWhileSaturated(t *testing.T) {
	assertWithin(t, newRun(1, "slice-while-saturated"), exactly("initial slice", 200*us), exactly("saturated slice", 20*ms))
}

// One of the runtime's own goroutines may wait now and then. Stock Go signals every 20 ms.
func TestNoSignalIsSentWhileNothingWaits(t *testing.T) {
	few := atMost("signals", 3)
	assertWithin(t, newRun(1, "lone-hog"), few)
	assertOutside(t, newRun(1, "lone-hog").with("off"), few)
}

// A job of 30 ms outlasts slice, and not maxslice.
func TestCrowdSettingShortensTheSlice(t *testing.T) {
	const slices = "slice=4ms,maxslice=1s"
	several := atLeast(getMetricName(counters.Demotions), 4)
	assertWithin(t, newRun(1, "eight-jobs").with(slices+",crowd=2"), several)
	assertOutside(t, newRun(1, "eight-jobs").with(slices+",crowd=8"), several)
}

func TestAsyncPreemptOffIsHonoured(t *testing.T) {
	r, none := newRun(1, "signals-for-requests"), exactly("signals", 0)
	assertWithin(t, r.withGODEBUG("asyncpreemptoff=1"), none, exactly(signals, 0), atLeast(preemptions, 1))
	assertOutside(t, r, none)
}

func TestMonitorSleepsInAnIdleProcess(t *testing.T) {
	few := atMost("scans", 10)
	assertWithin(t, newRun(2, "idle"), few)
	assertOutside(t, newRun(2, "idle").withGODEBUG("schedtrace=10"), few)
}

func TestCCodeSurvivesPreemptionSignals(t *testing.T) {
	forEachProcCount(t, func(t *testing.T, procs int) {
		assertWithin(t, newRun(procs, "c-under-preemption").withC(), exactly("callbacks per sleep", 2), atLeast(signals, 1), atMost("interrupted sleeps", 0.2))
	})
}

// A signal can reach a thread that is just entering C, so a few sleeps may be interrupted.
func TestSignalsForHogsSkipThreadsInC(t *testing.T) {
	assertWithin(t, newRun(1, "requests-beside-c").withC(), atLeast(signals, 20), atMost("interrupted sleeps", 5))
}
