package runtime

import (
	"internal/runtime/atomic"
	"unsafe"
)

var magpieMonitor struct {
	timer         magpieTimerFD
	futex         uint32
	maintenanceAt int64
}

func (magpieHostThread) HasMonitorTimer() bool      { return magpieMonitor.timer.isUsable() }
func (magpieHostThread) SetMonitorTimer(when int64) { magpieMonitor.timer.set(when) }

func (magpieHostThread) WaitForMonitorTimer(watchNetwork bool) bool {
	return magpieMonitor.timer.wait(watchNetwork)
}

func (magpieHostThread) ParkMonitor(timeout int64) {
	futexsleep(&magpieMonitor.futex, 0, timeout)
	atomic.Store(&magpieMonitor.futex, 0)
}

func (magpieHostThread) UnparkMonitor() {
	atomic.Store(&magpieMonitor.futex, 1)
	futexwakeup(&magpieMonitor.futex, 1)
}

func (magpieHostThread) SuspendDeadlockCheck(isSuspended bool) {
	incidlelocked(1 - 2*int32(bool2int(isSuspended)))
}

func (t magpieHostThread) PollNetwork() {
	if t.GetUnpolledSince() == 0 {
		return
	}
	ready, delta := netpoll(0)
	if ready.empty() {
		magpieClearPollBreak()
		return
	}
	t.SuspendDeadlockCheck(true) // they have no thread yet
	injectglist(&ready)
	t.SuspendDeadlockCheck(false)
	netpollAdjustWaiters(delta)
}

// magpieClearPollBreak consumes a wake-up that was meant for a poller which has
// since left, and would keep the descriptor readable. A poller that has come
// meanwhile may have been counting on it, and gets a new one.
func magpieClearPollBreak() {
	var count uint64
	if netpollWakeSig.Load() == 0 || read(int32(netpollEventFd), noescape(unsafe.Pointer(&count)), 8) != 8 {
		return
	}
	netpollWakeSig.Store(0)
	if sched.lastpoll.Load() == 0 {
		netpollBreak()
	}
}

func (magpieHostThread) RequestYield(p magpieHostP, useSignal bool) (isRequested, isSignalled bool) {
	gp := magpieGetRunning(p.ptr())
	if gp == nil {
		return false, false
	}
	magpieRequestYield(gp)
	return true, useSignal && preemptone(p.ptr()) && debug.asyncpreemptoff == 0 // Go sends nothing into a syscall
}

// magpieRequestYield makes gp yield at its next function call, if it safely can.
func magpieRequestYield(gp *g) { gp.preempt, gp.stackguard0 = true, stackPreempt }

// HasRuntimeWork includes a thread that has yet to start or stop sampling for the
// CPU profile, which it does only when it dispatches a goroutine.
func (magpieHostThread) HasRuntimeWork(p magpieHostP) bool {
	mp := p.ptr().m.ptr()
	return gcBlackenEnabled != 0 || fingStatus.Load()&(fingWait|fingWake) == fingWait|fingWake ||
		gcCleanups.needsWake() || traceEnabled() || traceShuttingDown() || mp != nil && mp.profilehz != sched.profilehz
}

func (t magpieHostThread) RetakeProc(p magpieHostP) (siteHash uintptr, isRetaken bool) {
	if freezing.Load() { // no user code is to resume during a fatal traceback
		return 0, false
	}
	// The caller could return and go idle before the P has a new thread.
	t.SuspendDeadlockCheck(true)
	thread, isRetaken := setBlockOnExitSyscall(p.ptr())
	if isRetaken {
		if thread.status == _Gsyscall {
			siteHash = magpieHashFrames(thread.gp, thread.gp.syscallbp)
		}
		thread.takeP()
		thread.resume()
		handoffp(p.ptr())
	}
	t.SuspendDeadlockCheck(false)
	return siteHash, isRetaken
}

// ReadQuota reads the CPU quota afresh. Only the monitor may call it.
func (magpieHostThread) ReadQuota() (quota, period int64) {
	return magpieGetMachine().Cgroup.ReadQuota(&magpieMachineState.system, &magpieMachineState.scratch)
}
