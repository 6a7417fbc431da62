//go:build linux

package sched

import (
	"runtime"
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func getMetricName(key counters.Key) string { return counters.Table[key].Name }

// assertCountsOnlyWhenOn runs a load until a counter reaches goal, and expects
// the counter to stay zero under offSetting.
func assertCountsOnlyWhenOn(t *testing.T, load run, key counters.Key, goal int, offSetting string) {
	t.Helper()
	metric := getMetricName(key)
	assertWithin(t, load.until(metric, goal), atLeast(metric, float64(goal)))
	assertWithin(t, load.until(metric, 0).with(offSetting), exactly(metric, 0))
}

func TestSaturatingServerCountsSaturations(t *testing.T) {
	forEachProcCount(t, func(t *testing.T, procs int) {
		assertCountsOnlyWhenOn(t, newRun(procs, "saturating-server"), counters.Saturations, 3, "rank=off")
	})
}

func TestCollectorYieldsToShortWork(t *testing.T) {
	assertCountsOnlyWhenOn(t, newRun(1, "sleeps-beside-collector"), counters.GCYields, 10, "gcyield=off")
}

func TestHandOffDefersTheWakeup(t *testing.T) {
	assertCountsOnlyWhenOn(t, newRun(2, "ping-pong"), counters.HandOffs, 1000, "handoff=off")
}

func TestMonitorCancelsAMispredictedHandOff(t *testing.T) {
	assertCountsOnlyWhenOn(t, newRun(2, "mispredicted-hand-offs"), counters.LateHandOffs, 5, "handoff=off")
}

func TestLockedThreadSwitchesWithoutSleeping(t *testing.T) {
	if runtime.NumCPU() < 2 {
		rig.Unavailable(t, "needs 2 CPUs")
	}
	assertCountsOnlyWhenOn(t, newRun(2, "ping-pong-with-locked-thread"), counters.LockedSpins, 1, "lockedspin=off")
}

func TestBlockingSyscallReleasesItsP(t *testing.T) {
	assertCountsOnlyWhenOn(t, newRun(1, "blocking-syscalls"), counters.SyscallReleases, 500, "syscalls=0")
}

// The scenario fails unless it sees both changes.
func TestBlockingCallSiteIsLearnedAndUnlearned(t *testing.T) {
	assertWithin(t, newRun(1, "site-stops-blocking"), atLeast(getMetricName(counters.SyscallReleases), 100))
}

// Without a thread's CPU clock, every long call is taken for a blocking one. With
// it, only those are during which the kernel runs another thread, as on a busy machine.
func TestComputingSyscallIsNotReleasedEarly(t *testing.T) {
	r, few := newRun(1, "computing-syscalls").until(getMetricName(counters.SyscallReleases), 0), atMost("released share", 0.9)
	assertWithin(t, r, few)
	assertOutside(t, r.underFilter("clock_gettime", "EPERM"), few)
}
