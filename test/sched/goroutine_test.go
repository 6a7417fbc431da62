//go:build linux

package sched

import "testing"

// minorShare tells background work, at 1/32, from an equal competitor at 1/2.
var minorShare = between("share", 0.001, 0.2)

func TestBackgroundYieldsToOthers(t *testing.T) {
	forEachName(t, "background background-after-sleep background-after-inner-call", func(t *testing.T, name string) {
		assertWithin(t, newRun(1, name), minorShare)
	})
	assertOutside(t, newRun(1, "background").with("off"), minorShare)
}

func TestBackgroundIsInherited(t *testing.T) {
	forEachName(t, "child grandchild", func(t *testing.T, heir string) { assertWithin(t, newRun(1, "background-"+heir), minorShare) })
}

func TestBackgroundEndsWithTheCall(t *testing.T) {
	forEachName(t, "returned panicked", func(t *testing.T, how string) {
		assertWithin(t, newRun(1, "background-"+how), between("share", 0.2, 0.8))
	})
}

// ownWork is around the 20 ms that each scenario does. Others do at least 50 ms
// meanwhile, and a busy sibling CPU can double what the work costs.
var ownWork = between("CPU time", 10*ms, 60*ms)

func TestCPUTimeCountsOnlyTheCallersWork(t *testing.T) {
	forEachName(t, "across-preemption across-sleep across-syscall across-child of-puller of-iterator in-kernel", func(t *testing.T, name string) {
		forEachProcCount(t, func(t *testing.T, procs int) { assertWithin(t, newRun(procs, "cputime-"+name), ownWork) })
	})
	assertWithin(t, newRun(1, "cputime-in-kernel").with("off"), exactly("CPU time", 0))
}

func TestCPUTimeFollowsCgoCallbacks(t *testing.T) {
	forEachName(t, "across-callbacks on-c-thread", func(t *testing.T, name string) {
		forEachProcCount(t, func(t *testing.T, procs int) { assertWithin(t, newRun(procs, "cputime-"+name).withC(), ownWork) })
	})
}

func TestOnMagpieIsFalseWhenOff(t *testing.T) {
	assertWithin(t, newRun(1, "identity"), exactly("on Magpie", 1))
	assertWithin(t, newRun(1, "identity").with("off"), exactly("on Magpie", 0))
}
