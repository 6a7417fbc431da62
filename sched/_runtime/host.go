package runtime

import (
	"internal/cpu"
	"internal/runtime/atomic"
	"unsafe"
)

// These stand in for package host, which documents them.

type (
	magpieHostG            uintptr
	magpieHostP            uintptr
	magpieHostThread       struct{}
	magpieHostMutex        = mutex
	magpieHostCacheLinePad = cpu.CacheLinePad
	magpieHostWord         struct{ value int64 }
)

func (w *magpieHostWord) Load(magpieHostThread) int64              { return atomic.Loadint64(&w.value) }
func (w *magpieHostWord) LoadOwned() int64                         { return w.value }
func (w *magpieHostWord) Store(_ magpieHostThread, value int64)    { atomic.Storeint64(&w.value, value) }
func (w *magpieHostWord) StoreRelaxed(_ magpieHostThread, v int64) { w.value = v }
func (w *magpieHostWord) Swap(_ magpieHostThread, value int64) int64 {
	return atomic.Xchgint64(&w.value, value)
}
func (w *magpieHostWord) Add(_ magpieHostThread, delta int64) int64 {
	return atomic.Xaddint64(&w.value, delta)
}

func (w *magpieHostWord) CompareAndSwap(_ magpieHostThread, old, value int64) bool {
	return atomic.Casint64(&w.value, old, value)
}

func (magpieHostThread) Lock(l *mutex)   { lock(l) }
func (magpieHostThread) Unlock(l *mutex) { unlock(l) }

func (magpieHostThread) GetTask(g magpieHostG) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(g.ptr()), unsafe.Offsetof(g.ptr().magpie)) // with no check for nil
}

func (magpieHostThread) GetLink(g magpieHostG) *magpieHostG {
	return (*magpieHostG)(unsafe.Pointer(&g.ptr().schedlink))
}

func (magpieHostThread) Random() uint32       { return cheaprand() }
func (magpieHostThread) ShouldShuffle() bool  { return randomizeScheduler && cheaprandn(2) == 0 }
func (magpieHostThread) Throw(message string) { throw(message) }
func (magpieHostThread) IsStopping() bool     { return sched.gcwaiting.Load() }
func (magpieHostThread) IsSweeping() bool     { return !isSweepDone() }

func (magpieHostThread) GetMarkCycle() int64 {
	if gcBlackenEnabled == 0 {
		return 0
	}
	return int64(work.cycles.Load())
}

func (magpieHostThread) Now() int64           { return nanotime() }
func (magpieHostThread) Sleep(duration int64) { usleep(uint32(duration / 1000)) }

func (magpieHostThread) GetProcessCPUTime() int64 { return magpieReadCPUClock(magpieProcessClock) }

func (magpieHostThread) GetCPUTime(p magpieHostP) int64 {
	if p == 0 {
		return magpieReadThreadClock()
	} else if mp := p.ptr().m.ptr(); mp != nil {
		return magpieReadCPUClock(magpieGetClockOf(mp.procid))
	}
	return 0
}

func (magpieHostThread) SpinOnce() bool {
	procyield(2)
	return atomic.Load(key32(&getg().m.park.key)) != 0
}

func (magpieHostThread) GetProc(p magpieHostP) unsafe.Pointer {
	return unsafe.Pointer(&p.ptr().magpie.core)
}
func (magpieHostThread) GetProcAt(index int) magpieHostP {
	return magpieHostP(unsafe.Pointer(allp[index]))
}
func (magpieHostThread) GetProcCount() int          { return int(gomaxprocs) }
func (magpieHostThread) GetIdleCount() int          { return int(sched.npidle.Load()) }
func (magpieHostThread) GetSpinningCount() int      { return int(sched.nmspinning.Load()) }
func (magpieHostThread) IsSpinnerRequested() bool   { return sched.needspinning.Load() != 0 }
func (magpieHostThread) GetCPUCount() int           { return int(numCPUStartup) }
func (magpieHostThread) GetBlockedThreadCount() int { return int(sched.nGsyscallNoP.Load()) }

func (magpieHostThread) GetNodeDistance(from, to uint16) uint8 {
	return magpieGetMachine().Nodes()[from].Distance[to]
}

func (t magpieHostThread) WakeProc() {
	if getg().m.p != 0 {
		wakep()
		return
	}
	t.SuspendDeadlockCheck(true) // the P is for a moment no thread's
	wakep()
	t.SuspendDeadlockCheck(false)
}

func (magpieHostThread) GetSyscallID(p magpieHostP) (id int64, isInSyscall bool) {
	gp := magpieGetRunning(p.ptr())
	return int64(p.ptr().syscalltick), gp != nil && magpieIsInSyscall(gp)
}

// magpieGetRunning returns the goroutine that pp was running a moment ago, if any.
func magpieGetRunning(pp *p) *g {
	if mp := pp.m.ptr(); mp != nil {
		return mp.curg
	}
	return nil
}

func magpieIsInSyscall(gp *g) bool {
	status := readgstatus(gp) &^ _Gscan
	return status == _Gsyscall || status == _Gdeadextra // a C thread may leave with a P
}

func (magpieHostThread) LockGlobal()                   { lock(&sched.lock) }
func (magpieHostThread) UnlockGlobal()                 { unlock(&sched.lock) }
func (magpieHostThread) GetGlobalLength() int          { return int(sched.runq.size) }
func (magpieHostThread) PeekGlobal() magpieHostG       { return magpieHostG(sched.runq.head) }
func (magpieHostThread) PopGlobal() magpieHostG        { return magpieToHandle(globrunqget()) }
func (magpieHostThread) PushGlobal(g magpieHostG)      { globrunqput(g.ptr()) }
func (magpieHostThread) PushGlobalFront(g magpieHostG) { globrunqputhead(g.ptr()) }

func (magpieHostThread) GetUnpolledSince() int64 {
	if !netpollinited() {
		return 0
	}
	return sched.lastpoll.Load()
}

func (magpieHostThread) HasNetworkWaiters() bool          { return netpollAnyWaiters() }
func (magpieHostThread) GetNextTimer(p magpieHostP) int64 { return p.ptr().timers.wakeTime() }

// HasTimers errs towards true, as an exact answer would read a line of each P.
func (magpieHostThread) HasTimers() bool { return magpieHasSetTimer.Load() }
