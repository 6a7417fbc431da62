package runtime

import (
	"internal/goarch"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/core"
)

// magpieHashWakeSite tells wake-ups apart by where the two goroutines started and
// how deep the waker's stack is. Following frames would cost a tenth of a switch.
func magpieHashWakeSite(waker, woken *g) uintptr {
	if waker == nil {
		return 0
	}
	return 5*waker.startpc + (waker.stack.hi-waker.sched.sp)<<24 + woken.startpc
}

// magpieHashFrames hashes the return addresses from frame pointer fp upwards. The
// stack of gp must not be able to move. A stale fp is harmless, because nothing
// outside that stack is read.
func magpieHashFrames(gp *g, fp uintptr) (hash uintptr) {
	const depth = 8 // reaches the caller of os.File.Read
	lo, span := gp.stack.lo, gp.stack.hi-gp.stack.lo-2*goarch.PtrSize
	for i := 0; i < depth && fp-lo <= span; i++ {
		frame := (*[2]uintptr)(unsafe.Add(nil, fp))
		fp, hash = frame[0], hash*5+frame[1]
	}
	return hash
}

//go:nowritebarrierrec
func magpieReady(mp *m, gp *g, isNext bool) {
	mp.p.ptr().magpie.core.Ready(magpieThread, magpieToHandle(gp), magpieHashWakeSite(mp.curg, gp), isNext)
}

// magpieSpawn queues a new goroutine. Back-pressure is a request to preempt, which Go
// honours only where that is safe. The main goroutine is locked during init.
//
//go:nowritebarrierrec
func magpieSpawn(pp *p, gp *g) {
	spawner := getg().m.curg
	magpiePredictStack(gp, spawner)
	canYield := spawner != nil && spawner.lockedm == 0
	if pp.magpie.core.Spawn(magpieThread, magpieToHandle(gp), magpieHashWakeSite(spawner, gp), canYield) {
		magpieRequestYield(spawner)
	}
}

// magpieEnqueue stands in for runqput for the main goroutine, and that of a
// synctest bubble. The caller wakes a thread.
//
//go:nowritebarrierrec
func magpieEnqueue(pp *p, gp *g) { pp.magpie.core.Enqueue(magpieThread, magpieToHandle(gp)) }

// magpieEnqueueAll stands in for runqputbatch.
//
//go:nowritebarrierrec
func magpieEnqueueAll(pp *p, q *gQueue) {
	for gp := q.pop(); gp != nil; gp = q.pop() {
		if !q.empty() && magpieThread.ShouldShuffle() {
			q.pushBack(gp)
		} else {
			magpieEnqueue(pp, gp)
		}
	}
}

// magpieEnqueueGlobal stands in for globrunqputbatch in a thread without a P.
//
//go:nowritebarrierrec
func magpieEnqueueGlobal(q *gQueue) {
	for magpieOn && !q.empty() {
		magpieScheduler.EnqueueGlobal(magpieThread, magpieToHandle(q.pop()))
	}
	globrunqputbatch(q)
}

//go:nowritebarrierrec
func magpieRequeue(pp *p, gp *g, isPreempted bool) {
	// The runtime answers some requests to preempt with Gosched.
	pp.magpie.core.Requeue(magpieThread, magpieToHandle(gp), isPreempted || gp.preempt)
}

// magpieFindRunnable stands in for findRunnable, which it bypasses in a group of
// runs under a microsecond, unless the collector or a stopping world needs the P.
func magpieFindRunnable(pp *p) (gp *g, inheritTime, tryWakeP bool) {
	if p := &pp.magpie.core; p.IsInGroup() && gcBlackenEnabled == 0 && pp.runSafePointFn == 0 && !sched.gcwaiting.Load() {
		if handle, inheritTime := p.Pick(magpieThread); handle != 0 {
			return handle.ptr(), inheritTime, false
		}
	}
	return findRunnable()
}

// magpiePick stands in for runqget.
//
//go:nowritebarrierrec
func magpiePick(pp *p) (*g, bool) {
	handle, inheritTime := pp.magpie.core.Pick(magpieThread)
	return handle.ptr(), inheritTime
}

// magpiePickBeforeWorker leaves a P that is already labelled as marking to its worker.
//
//go:nowritebarrierrec
func magpiePickBeforeWorker(pp *p) (*g, bool) {
	if !magpieOn || pp.nextGCMarkWorker != nil {
		return nil, false
	}
	handle, inheritTime := pp.magpie.core.PickBeforeWorker(magpieThread)
	return handle.ptr(), inheritTime
}

// magpieSearch stands in for stealWork, which it times.
func magpieSearch(pp *p, now int64) (gp *g, inheritTime bool, rnow, pollUntil int64, newWork bool) {
	if !magpieOn {
		return stealWork(now)
	}
	if magpieNUMA {
		magpieFollowNode(pp)
		magpieUpdateCache(pp)
	}
	p := &pp.magpie.core
	if gp = p.BeginSearch(magpieThread).ptr(); gp == nil {
		gp, inheritTime, _, pollUntil, newWork = stealWork(p.GetClock())
	}
	return gp, inheritTime, p.EndSearch(magpieThread, gp != nil), pollUntil, newWork
}

// magpieSteal stands in for runqsteal.
//
//go:nowritebarrierrec
func magpieSteal(thief, victim *p, canTakeNext bool) *g {
	return thief.magpie.core.StealFrom(magpieThread, &victim.magpie.core, canTakeNext).ptr()
}

// magpieIsStealable stands in for !runqempty in a thread's last check for work.
//
//go:nowritebarrierrec
func magpieIsStealable(pp *p) bool {
	if !magpieOn {
		return !runqempty(pp)
	}
	return pp.magpie.core.IsStealable(magpieThread)
}

// magpieHasLocalWork stands in for !runqempty where a mutex decides whether to spin.
//
//go:nowritebarrierrec
func magpieHasLocalWork(pp *p) bool {
	if !magpieOn {
		return !runqempty(pp)
	}
	return pp.magpie.core.HasLocalWork(magpieThread)
}

//go:nowritebarrierrec
func magpieCanSkipWake() bool { return magpieOn && core.CanSkipWake(magpieThread) }

//go:nowritebarrierrec
func magpieSpinForP(mp *m) {
	mp.magpie.expectsP = false
	magpieScheduler.SpinForProc(magpieThread, &mp.magpie.spin)
}
