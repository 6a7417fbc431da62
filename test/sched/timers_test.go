//go:build linux

package sched

import "testing"

// A busy machine only lowers the rate. The margin is for sleeps that are over
// before their thread has blocked.
func TestSleepLoopKeepsToTimerRate(t *testing.T) {
	const maxRate = 1200
	forEachProcCount(t, func(t *testing.T, procs int) {
		assertWithin(t, newRun(procs, "sleep-loop"), atMost("mean rate", maxRate))
	})
	assertOutside(t, newRun(1, "sleep-loop").with("timerrate=0"), atMost("peak rate", maxRate))
	assertWithin(t, newRun(1, "sleep-loop").with("timerrate=0,timers=off"), atMost("mean rate", maxRate))
}
