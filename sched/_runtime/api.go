package runtime

import _ "unsafe" // for linkname

// Package goroutine declares these variables without values, so under stock Go
// they are nil. Programs pin a version of that package, so their names and
// types must never change.

//go:linkname magpieIsOnHook github.com/magpie-sched/magpie/goroutine.isOn
var magpieIsOnHook = magpieIsOn

//go:linkname magpieSetBackgroundHook github.com/magpie-sched/magpie/goroutine.setBackground
var magpieSetBackgroundHook = magpieSetBackground

//go:linkname magpieCPUTimeHook github.com/magpie-sched/magpie/goroutine.cpuTime
var magpieCPUTimeHook = magpieGetCPUTime

func magpieIsOn() bool { return magpieOn }

// magpieSetBackground marks the calling goroutine, and returns the old mark.
func magpieSetBackground(isMarked bool) (wasMarked bool) {
	systemstack(func() {
		wasMarked = magpieGetCore().SetBackground(magpieThread, magpieToHandle(getg().m.curg), isMarked)
	})
	return wasMarked
}

// magpieGetCPUTime returns the calling goroutine's CPU time. Up to its first call
// that is its time on a P. From then on the thread's CPU clock is read at each
// switch, and RunTime is offset by the reading at the start of the current run.
func magpieGetCPUTime() (nanoseconds int64, ok bool) {
	mp := acquirem()
	state, threadTime := &mp.curg.magpie, magpieReadThreadClock()
	if !state.task.HasExactTime() {
		runTime, _ := magpieGetCore().GetRunTime(nanotime())
		state.task.RunTime += runTime - threadTime
		state.task.UseExactTime()
	}
	nanoseconds = state.task.RunTime + threadTime
	releasem(mp)
	return nanoseconds, !magpieIsClockRefused.Load()
}
