package model

import (
	"unsafe"

	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	facade "github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A coreThread is the host of sched/core for one M. It charges the M for each
// cache line that has to move, and for each lock.
type coreThread struct {
	x *magpie
	m *m // nil for the observer
}

func (t *coreThread) Access(address *int64, isWrite bool) {
	if t.m == nil {
		return
	}
	line, isShared := t.x.findLine(address)
	if line == nil {
		return
	}
	t.touch(line, isWrite)
	if isShared && isWrite && t.m != t.x.monitor {
		t.x.sharing.SharedWrites++
	}
}

func (t *coreThread) touch(line *host.Line, isWrite bool) {
	if t.m == nil {
		return
	}
	before := t.m.Now()
	if isWrite {
		t.m.Write(line)
	} else {
		t.m.Read(line)
	}
	if t.m.Now() != before {
		t.x.sharing.LineTransfers++
	}
}

// Lock lets no time pass, so the section that it guards is atomic.
func (t *coreThread) Lock(mutex *facade.Mutex) {
	mutex.State.Store(t, 1)
	if t.m != nil {
		t.m.Pay(machine.Atomic)
		t.x.sharing.LeafLocks++
	}
}

func (t *coreThread) Unlock(mutex *facade.Mutex) { mutex.State.Store(t, 0) }

func (t *coreThread) GetTask(g facade.G) unsafe.Pointer { return unsafe.Pointer(&t.x.toG(g).task) }
func (t *coreThread) GetLink(g facade.G) *facade.G      { return &t.x.toG(g).link }
func (t *coreThread) Random() uint32                    { return uint32(t.x.Random.Uint64()) }
func (t *coreThread) ShouldShuffle() bool               { return false }
func (t *coreThread) Throw(message string)              { panic(violation(message)) }
func (t *coreThread) IsStopping() bool                  { return t.x.stopping }
func (t *coreThread) IsSweeping() bool                  { return t.x.gc.sweeping }

func (t *coreThread) GetMarkCycle() int64 {
	if !t.x.gc.marking {
		return 0
	}
	return t.x.gc.cycle
}

func (t *coreThread) Now() int64 {
	if t.m == nil {
		return t.x.Now()
	}
	return t.m.Now()
}

// GetCPUTime counts all of a thread's time but its blocking syscalls.
func (t *coreThread) GetCPUTime(p facade.P) int64 {
	t.m.Pay(machine.Call)
	owner := t.m
	if p != 0 {
		owner = t.toP(p).m
	}
	switch {
	case owner == nil:
		return 0
	case owner.blockedSince != 0:
		return owner.blockedSince - owner.blockedTime
	}
	return t.Now() - owner.blockedTime
}

func (t *coreThread) GetProcessCPUTime() int64 {
	t.m.Pay(machine.Call)
	return t.x.CPUTime()
}

func (t *coreThread) Sleep(duration int64) { t.m.Sleep(duration) }

func (t *coreThread) SpinOnce() bool {
	const spinTime = 250 // several real ones, to save events
	t.m.Compute(spinTime)
	return t.m.given != nil
}

func (t *coreThread) toP(p facade.P) *p                 { return t.x.allPs[p-1] }
func (t *coreThread) GetProc(p facade.P) unsafe.Pointer { return unsafe.Pointer(&t.x.procs[p-1]) }
func (t *coreThread) GetProcAt(index int) facade.P      { return facade.P(index + 1) }
func (t *coreThread) GetProcCount() int                 { return len(t.x.ps) }
func (t *coreThread) GetCPUCount() int                  { return t.x.config.Machine.CPUs() }
func (t *coreThread) GetNodeDistance(_, _ uint16) uint8 { return 0 } // all other nodes are as far
func (t *coreThread) GetBlockedThreadCount() int        { return t.x.callsWithoutP }
func (t *coreThread) IsSpinnerRequested() bool          { return t.x.needSpinning }
func (t *coreThread) GetSpinningCount() int             { return t.x.spinning }
func (t *coreThread) WakeProc()                         { t.x.wakeP(t.m) }

func (t *coreThread) GetIdleCount() int {
	t.touch(&t.x.spinLine, false)
	return len(t.x.idlePs)
}

func (t *coreThread) GetSyscallID(p facade.P) (id int64, isInSyscall bool) {
	return int64(t.toP(p).callTick), t.toP(p).status == pInCall
}

func (t *coreThread) LockGlobal() {
	t.m.Hold(&t.x.lock, 1)
	t.x.sharing.GlobalLocks++
}

func (t *coreThread) UnlockGlobal() {}

func (t *coreThread) GetGlobalLength() int {
	t.touch(&t.x.globalLine, false)
	return t.x.global.Len()
}

func (t *coreThread) PeekGlobal() facade.G { return t.x.toHandle(t.x.global.Front()) }

func (t *coreThread) PopGlobal() facade.G {
	gp := t.x.global.PopFront()
	if t.touch(&t.x.globalLine, true); gp != nil && t.m != nil {
		t.m.walk(&t.x.lock, []*g{gp})
	}
	return t.x.toHandle(gp)
}

func (t *coreThread) PushGlobal(g facade.G) {
	t.touch(&t.x.globalLine, true)
	gp := t.x.toG(g)
	gp.link, gp.aheadCount = 0, max(gp.aheadCount, int32(t.x.global.Len()))
	t.x.global.PushBack(gp)
}

func (t *coreThread) PushGlobalFront(g facade.G) {
	t.touch(&t.x.globalLine, true)
	t.x.toG(g).link = t.PeekGlobal()
	t.x.global.PushFront(t.x.toG(g))
}

func (t *coreThread) GetUnpolledSince() int64 {
	if t.x.waiter != nil {
		return 0
	}
	return max(1, t.x.polledAt)
}

func (t *coreThread) HasNetworkWaiters() bool { return t.x.arrivals.Len() > 0 }
func (t *coreThread) HasTimers() bool         { return t.x.timers > 0 }

func (t *coreThread) GetNextTimer(p facade.P) int64 {
	t.touch(&t.toP(p).timerLine, false)
	if when := t.toP(p).timers.Next(); when != never {
		return when
	}
	return 0
}

func (t *coreThread) HasMonitorTimer() bool { return t.x.isOn(settings.Monitor) }

func (t *coreThread) SetMonitorTimer(when int64) {
	t.m.Pay(machine.SetTimer)
	if t.x.monitorTimer = when; t.m != t.x.monitor {
		t.x.monitor.WakeBy(when)
	}
}

func (t *coreThread) WaitForMonitorTimer(watchNetwork bool) bool {
	x, until := t.x, t.x.monitorTimer
	if watchNetwork {
		x.watcher, until = t.m, min(until, x.arrivals.Next())
	}
	t.m.Pay(machine.Poll)
	t.m.Park(until)
	x.watcher = nil
	return watchNetwork && x.arrivals.Next() <= t.m.Now()
}

func (t *coreThread) ParkMonitor(timeout int64) {
	t.m.Pay(machine.Call)
	t.m.Park(t.m.Now() + timeout + host.Slack)
}

func (t *coreThread) UnparkMonitor() { t.m.Wake(t.x.monitor.Thread) }

func (t *coreThread) PollNetwork() {
	if t.x.waiter == nil {
		t.m.inject(t.m.poll())
	}
}

func (t *coreThread) RequestYield(handle facade.P, useSignal bool) (isRequested, isSignalled bool) {
	p := t.toP(handle)
	if t.m.Keep(); p.m == nil || p.m.g == nil {
		return false, false
	}
	t.m.preempt(p, useSignal)
	return true, useSignal && p.status != pInCall
}

func (t *coreThread) HasRuntimeWork(facade.P) bool { return t.x.gc.marking }

func (t *coreThread) RetakeProc(handle facade.P) (siteHash uintptr, isRetaken bool) {
	p := t.toP(handle)
	if t.m.Sync(); p.status != pInCall {
		return 0, false
	}
	siteHash = uintptr(p.m.callSite)
	t.x.counts.Retakes++
	t.x.handOff(t.m, t.m.retake(p))
	return siteHash, true
}

func (t *coreThread) ReadQuota() (quota, period int64) {
	return t.x.config.Machine.QuotaTime(), machine.Period
}

// SuspendDeadlockCheck has nothing to do: the model finds deadlock by its goroutines.
func (t *coreThread) SuspendDeadlockCheck(bool) {}
