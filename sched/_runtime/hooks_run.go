package runtime

import "github.com/magpie-sched/magpie/sched/core"

// magpieExecute starts the run of a goroutine.
//
//go:nowritebarrierrec
func magpieExecute(gp *g) {
	pp := getg().m.p.ptr()
	if magpieNUMA {
		magpieFollowNode(pp)
	}
	p := &pp.magpie.core
	if gp.waitreason == waitReasonGCWorkerIdle && pp.gcMarkWorkerMode != gcMarkWorkerNotWorker {
		p.PickWorker(magpieThread, magpieToHandle(gp), magpieGetWorkerMode(pp))
	}
	p.BeginRun(magpieThread, magpieToHandle(gp))
	if gp.tracking && p.IsRunShort() {
		pp.magpie.shortLatency.record(max(0, p.GetClock()-gp.trackingStamp))
	}
	if gp.magpie.task.HasExactTime() {
		gp.magpie.task.RunTime -= magpieReadThreadClock()
	}
}

func magpieGetWorkerMode(pp *p) core.WorkerMode {
	switch pp.gcMarkWorkerMode {
	case gcMarkWorkerDedicatedMode:
		return core.DedicatedWorker
	case gcMarkWorkerFractionalMode:
		return core.FractionalWorker
	}
	return core.IdleWorker
}

// magpieDrop ends the run of a goroutine that is leaving its thread. Its new status says why.
//
//go:nowritebarrierrec
func magpieDrop(mp *m) {
	gp, reason := mp.curg, core.NotStopped
	switch readgstatus(gp) &^ _Gscan {
	case _Gdead:
		reason = core.Exited
		magpieLearnStack(gp)
	case _Gwaiting:
		if reason = core.Blocked; gp.waitreason == waitReasonIOWait {
			reason = core.BlockedOnNetwork
		} else if gp.waitreason.isMutexWait() {
			reason = core.BlockedOnMutex
		}
	}
	if gp.magpie.task.HasExactTime() {
		gp.magpie.task.RunTime += magpieReadThreadClock()
	}
	if mp.p == 0 {
		magpieScheduler.FinishSyscall(magpieThread, &mp.magpie.syscall)
		return
	}
	mp.p.ptr().magpie.core.EndRun(magpieThread, magpieToHandle(gp), reason)
}

// magpieSwitchCoroutine follows iter.Pull. If from is nil, it has exited.
//
//go:nowritebarrierrec
func magpieSwitchCoroutine(from, to *g) {
	magpieGetCore().SwitchCoroutine(magpieThread, magpieToHandle(to))
	if from != nil && from.magpie.task.HasExactTime() {
		from.magpie.task.RunTime += magpieReadThreadClock()
	}
	if to.magpie.task.HasExactTime() {
		to.magpie.task.RunTime -= magpieReadThreadClock()
	}
}

//go:nowritebarrierrec
func magpieAcquireP(pp *p) { pp.magpie.core.Acquire(magpieThread, getg().m.spinning) }

//go:nowritebarrierrec
func magpieReleaseP(pp *p, gp *g) {
	if magpieOn {
		pp.magpie.core.Release(magpieThread, magpieToHandle(gp))
	}
}

// magpieEnterSyscall hands the P off if the call is predicted to block. It runs on
// the system stack, in the state that entersyscallblock hands off from.
//
//go:nowritebarrierrec
func magpieEnterSyscall() {
	mp := getg().m
	pp := mp.p.ptr()
	if pp == nil || mp.ncgo != 0 || mp.isextra { // given to a stopping world, or returning from a callback
		return
	}
	if pp.magpie.core.ShouldInvert() { // a world that starts to stop now sees neither a call nor a P to preempt
		usleep(50)
	}
	if pp.magpie.core.EnterSyscall(magpieThread, &mp.magpie.syscall, magpieHashFrames(mp.curg, mp.curg.syscallbp)) {
		pp.syscalltick++
		addGSyscallNoP(mp)
		handoffp(releasep())
		mp.magpie.syscall.Start(magpieThread)
	}
}

// magpieExitSyscall starts a run for a goroutine that lost its P in a call and has
// found another. It runs on the system stack.
//
//go:nowritebarrierrec
func magpieExitSyscall() {
	mp := getg().m
	magpieScheduler.FinishSyscall(magpieThread, &mp.magpie.syscall)
	if magpieNUMA {
		magpieFollowNode(mp.p.ptr())
	}
	magpieGetCore().BeginRun(magpieThread, magpieToHandle(mp.curg))
}

// magpieExitSyscallNoP stands in for globrunqput for one that has found none.
//
//go:nowritebarrierrec
func magpieExitSyscallNoP(gp *g) {
	if magpieOn {
		magpieScheduler.EnqueueGlobal(magpieThread, magpieToHandle(gp))
	} else {
		globrunqput(gp)
	}
}
