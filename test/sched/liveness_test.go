//go:build linux

package sched

import "testing"

// Changes to Go's own scheduler have broken each of these.

// https://go.dev/issue/45867
func TestNoPStaysIdleBesideQueuedWork(t *testing.T) {
	passed := exactly("passed", 1)
	forEachName(t, "spawn channel timer network", func(t *testing.T, waker string) {
		assertWithin(t, newRun(4, "barrier-by-"+waker, "10s").withGODEBUG("asyncpreemptoff=1"), passed)
	})
	assertOutside(t, newRun(3, "barrier-by-spawn", "200ms").withGODEBUG("asyncpreemptoff=1"), passed)
}

// https://go.dev/issue/44868
func TestAdvancedTimerFires(t *testing.T) {
	for _, procs := range []int{1, 2, 8} {
		assertWithin(t, newRun(procs, "advanced-timers"), atMost("longest lateness", livenessTimeout))
	}
}

// https://go.dev/issue/52934
func TestNewGoroutinesDoNotStarveOldOnes(t *testing.T) {
	forEachName(t, "chain tree flood", func(t *testing.T, supply string) {
		forEachProcCount(t, func(t *testing.T, procs int) {
			assertWithin(t, newRun(procs, "queued-behind-"+supply), atMost("longest wait", livenessTimeout))
		})
	})
}

func TestLargeTreeDoesNotStarveASmallRecursion(t *testing.T) {
	assertWithin(t, newRun(1, "recursion-queued-behind-tree"), atMost("longest wait", livenessTimeout))
}

// https://go.dev/issue/13546
func TestYieldingDoesNotStarveOtherPs(t *testing.T) {
	ran := exactly("ran", 1)
	assertWithin(t, newRun(2, "yielder-beside-held-p", "10s").withGODEBUG("asyncpreemptoff=1"), ran)
	assertOutside(t, newRun(2, "yielder-beside-held-p", "500ms").withGODEBUG("asyncpreemptoff=1").with("balance=off"), ran)
}

// Go looks for Ps in calls once, as a stop begins, and misses a goroutine that is
// just entering one. Chaos holds goroutines at that point.
func TestStopOfTheWorldDoesNotWaitForACall(t *testing.T) {
	for _, procs := range []int{2, 8} {
		assertWithin(t, newRun(procs, "stops-beside-calls").with("chaos=1"), atMost("longest stop", livenessTimeout))
	}
}
