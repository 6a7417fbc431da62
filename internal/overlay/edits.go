package overlay

import "slices"

const (
	procGo    = "runtime/proc.go"
	structsGo = "runtime/runtime2.go"
	stackGo   = "runtime/stack.go"
	heapGo    = "runtime/mheap.go"
	timeGo    = "runtime/time.go"
	epollGo   = "runtime/netpoll_epoll.go"
	metricsGo = "runtime/metrics.go"
)

// edits are all the changes that Magpie makes to Go's own files. With
// MAGPIE=off, each leaves the behaviour as it was.
var edits = slices.Concat(stateEdits, queueEdits, runEdits, wakeEdits, monitorEdits,
	syscallEdits, pollEdits, collectorEdits, memoryEdits, numaEdits, procsEdits, reportEdits)

var stateEdits = []Edit{
	{structsGo, "g", AddField, "", "magpie magpieG"},
	{structsGo, "m", AddField, "", "magpie magpieM"},
	{structsGo, "p", AddField, "", "magpie magpieP"},
	{"runtime/mcache.go", "mcache", AddField, "", "magpie magpieStackCache"},
	{procGo, "schedinit", Before, "gcinit()", "magpieInit()"},
	{procGo, "p.init", After, "pp.status = _Pgcstop", "magpieInitP(pp)"},
	{procGo, "p.destroy", After, "assertWorldStopped()", "magpieDestroyP(pp)"},
	{procGo, "newproc1", After, "newg.runningCleanups.Store(false)", "if magpieOn { magpieInitG(newg, callergp) }"},
	{procGo, "needm", After, "casgstatus(mp.curg, _Gdeadextra, _Gsyscall)", "magpieInitCallbackG(mp.curg)"},
}

// Go's tests make Ps of their own, which are never on and keep the stock queue.
var queueEdits = []Edit{
	{procGo, "runqput", Enter, "", "if pp.magpie.on { magpieEnqueue(pp, gp); return }"},
	{procGo, "runqputbatch", Enter, "", "if pp.magpie.on { magpieEnqueueAll(pp, q); return }"},
	{procGo, "runqget", Enter, "", "if pp.magpie.on { return magpiePick(pp) }"},
	{procGo, "runqempty", Enter, "", "if pp.magpie.on { return !pp.magpie.core.HasWork(magpieThread) }"},
	{procGo, "runqsteal", Enter, "", "if pp.magpie.on { return magpieSteal(pp, p2, stealRunNextG) }"},
	{procGo, "ready", Before, "runqput(mp.p.ptr(), gp, next)", "if magpieOn { magpieReady(mp, gp, next); releasem(mp); return }"},
	{procGo, "newproc", Before, "runqput(pp, newg, true)", "if magpieOn && mainStarted { magpieSpawn(pp, newg); return }"},
	{procGo, "goschedImpl", After, "dropg()", "if magpieOn { magpieRequeue(pp, gp, preempted); schedule() }"},
	{procGo, "goyield_m", After, "dropg()", "if magpieOn { pp.magpie.core.YieldToNext(magpieThread, magpieToHandle(gp)); schedule() }"},
	{procGo, "injectglist", Replace, "if pp == nil { >> globrunqputbatch(&q)", "magpieEnqueueGlobal(&q)"},
	{procGo, "schedule", Replace, "pp.runqhead != pp.runqtail", "!runqempty(pp)"},
	{procGo, "schedule", Replace, "findRunnable()", "magpieFindRunnable(pp)"},
	{procGo, "findRunnable", Replace, "pp.schedtick%61 == 0", "!magpieOn && pp.schedtick%61 == 0"},
	{procGo, "findRunnable", Replace, "stealWork(now)", "magpieSearch(pp, now)"},
	{procGo, "checkRunqsNoP", Replace, "!runqempty(p2)", "magpieIsStealable(p2)"},
	{procGo, "internal_sync_runtime_canSpin", Replace, "!runqempty(p)", "magpieHasLocalWork(p)"},
}

var runEdits = []Edit{
	{procGo, "execute", Enter, "", "if magpieOn { magpieExecute(gp) }"},
	{procGo, "dropg", Enter, "", "if magpieOn { magpieDrop(getg().m) }"},
	{procGo, "acquirepNoTrace", After, "wirep(pp)", "if magpieOn { magpieAcquireP(pp) }"},
	{procGo, "releasepNoTrace", Before, "gp.m.p = 0", "magpieReleaseP(pp, gp.m.curg)"},
	{"runtime/coro.go", "coroswitch_m", Before, "gogo(&gnext.sched)", "if magpieOn { magpieSwitchCoroutine(gp, gnext) }"},
}

var wakeEdits = []Edit{
	{procGo, "wakep", Enter, "", "if magpieCanSkipWake() { return }"},
	{procGo, "resetspinning", Before, "wakep()", "if magpieOn && !magpieGetCore().NeedsSuccessor(magpieThread) { return }"},
	{procGo, "wakeNetPoller", Enter, "", "if magpieDeferTimerWake(when) { return }"},
	{procGo, "startlockedm", Before, "stopm()", "getg().m.magpie.expectsP = magpieOn"},
	{procGo, "stopm", Before, "mPark()", "if gp.m.magpie.expectsP { magpieSpinForP(gp.m) }"},
	{procGo, "stoplockedm", Before, "mPark()", "if magpieOn { magpieSpinForP(gp.m) }"},
}

var monitorEdits = []Edit{
	{procGo, "sysmon", Enter, "", "magpieStartMonitor()"},
	{procGo, "sysmon", Replace, "usleep(delay)", "magpieRunMonitor(delay)"},
	{procGo, "sysmon", Replace, "debug.schedtrace <= 0", "!magpieOn && debug.schedtrace <= 0"},
	{procGo, "sysmon", Replace, "retake(now) != 0", "!magpieOn && retake(now) != 0"},
}

var syscallEdits = []Edit{
	{procGo, "reentersyscall", Before, "if gp.bubble != nil || !gp.atomicstatus.CompareAndSwap(_Grunning, _Gsyscall) {",
		"if pp.magpie.core.SyscallCredit != 0 { systemstack(magpieEnterSyscall); save(pc, sp, bp) }"},
	{procGo, "exitsyscall", Before, "pp.syscalltick++", "if !pp.magpie.core.IsRunning() && magpieOn { systemstack(magpieExitSyscall) }"},
	{procGo, "exitsyscallNoP", Replace, "globrunqput(gp)", "magpieExitSyscallNoP(gp)"},
	{procGo, "syscallingThread.releaseP", Enter, "", "magpieReleaseP(s.pp, s.gp)"},
}

var pollEdits = []Edit{
	{"runtime/netpoll.go", "netpollGenericInit", After, "netpollinit()", "magpieOpenTimers()"},
	{epollGo, "netpollIsPollDescriptor", Enter, "", "if magpieIsTimerDescriptor(fd) { return true }"},
	{epollGo, "netpoll", Replace, "int32(len(events))", "magpieGetPollBatch(len(events))"},
	{epollGo, "netpoll", Before, "return toRun, delta", "toRun = magpieRecordPoll(toRun)"},
	{procGo, "findRunnable", Replace, "netpoll(delay)", "magpieWaitInPoller(delay, pollUntil)"},
	{timeGo, "timer.unlockAndRun", Enter, "", "magpieRunTimer()"},
}

var collectorEdits = []Edit{
	{procGo, "findRunnable", Before, "gp, tnow := gcController.findRunnableGCWorker(pp, now)",
		"if gp, inheritTime := magpiePickBeforeWorker(pp); gp != nil { return gp, inheritTime, false }"},
	{"runtime/mgc.go", "gcShouldScheduleWorker", Enter, "", "if magpieScheduler.IsHolding(magpieThread) { return false }"},
	{"runtime/mgc.go", "gcBgMarkWorker", Before, "if gp.preempt {", "if gp.preempt && magpieOn && pp.magpie.core.ShouldWorkerStop(magpieThread) { break }"},
}

const smallStack = "if n < fixedStack<<_NumStackOrders && n < _StackCacheSize {"

var memoryEdits = []Edit{
	{procGo, "newproc1", Replace, "isSystemGoroutine(newg, false)", "magpieIsSystem(newg)"},
	{procGo, "gdestroy", Replace, "isSystemGoroutine(gp, false)", "magpieIsSystem(gp)"},
	{procGo, "newproc1", Before, "if pp.goidcache == pp.goidcacheend {", "magpieReserveIDs(pp)"},
	{"runtime/mgcpacer.go", "gcControllerState.addScannableStack", Replace, "-maxStackScanSlack", "-magpieGetStackScanSlack(maxStackScanSlack)"},
	{procGo, "gfget", Enter, "", "if magpieOn { magpieCountPoolUse(pp) }"},
	{procGo, "gfput", Replace, "64", "magpieGetPoolSize(pp, 64)"},
	{procGo, "gfput", Replace, "32", "magpieGetPoolSize(pp, 32)"},
	{procGo, "gfput", Before, "lock(&sched.gFree.lock)", "pp.magpie.hasUsedPool = false"},
	{procGo, "execute", Before, "gogo(&gp.sched)", "if gp.magpie.stack.IsPending { magpiePreallocateStack(gp) }"},
	{stackGo, "shrinkstack", Enter, "", "gp.magpie.stack.Uncharge(magpieThread)"},
	{stackGo, "shrinkstack", Before, "copystack(gp, newsize)", "if magpieDeferShrink(gp) { return }"},
	{stackGo, "stackalloc", Replace, smallStack, "if base := magpieTakeStack(uintptr(n)); base != nil { v = base } else " + smallStack},
	{stackGo, "stackfree", Before, smallStack, "if magpieCacheStack(stk.lo, n) { return }"},
	{stackGo, "stackcache_clear", Enter, "", "magpieFreeStacks(&c.magpie)"},
}

var numaEdits = []Edit{
	{procGo, "pidleget", Enter, "", "if magpieNUMA { magpiePreferIdleP() }"},
	{procGo, "startm", Before, "nmp := mget()", "if magpieNUMA { magpiePreferIdleThread(pp) }"},
	{procGo, "LockOSThread", After, "dolockOSThread()", "if magpieNUMA { magpieUnpin() }"},
	{procGo, "syscall_runtime_BeforeFork", After, "gp.m.locks++", "if magpieNUMA { magpieUnpin() }"},
	{procGo, "syscall_runtime_BeforeExec", After, "execLock.lock()", "if magpieNUMA { magpieUnpin() }"},
	{"runtime/os_linux.go", "getCPUCount", Replace, "sched_getaffinity(0, unsafe.Sizeof(buf), &buf[0])",
		"sched_getaffinity(magpieGetUnpinnedThread(), unsafe.Sizeof(buf), &buf[0])"},
	{heapGo, "heapArena", AddField, "", "magpie magpieArena"},
	{heapGo, "mheap.allocSpan", Before, "bytesToScavenge := uintptr(0)",
		"if scav != 0 && magpiePlacesMemory.Load() { magpiePlaceSpan(base, npages*pageSize) }"},
}

var procsEdits = []Edit{
	{procGo, "schedinit", Replace, "defaultGOMAXPROCS(numCPUStartup)", "magpieGetDefaultProcs(defaultGOMAXPROCS(numCPUStartup))"},
	{"runtime/debug.go", "SetDefaultGOMAXPROCS", Replace, "defaultGOMAXPROCS(0)", "magpieGetDefaultProcs(defaultGOMAXPROCS(0))"},
	{procGo, "sysmonUpdateGOMAXPROCS", Replace, "defaultGOMAXPROCS(0)", "magpieChooseProcs(curr, defaultGOMAXPROCS(0))"},
}

var reportEdits = []Edit{
	{metricsGo, "initMetrics", Before, "metricsInit = true", "magpieRegisterMetrics()"},
	{metricsGo, "schedStatsAggregate.compute", After, "a.gCreated += p.goroutinesCreated", "a.gRunnable += uint64(p.magpie.core.CountRunnable(magpieThread))"},
	{metricsGo, "schedStatsAggregate.compute", After, "a.gRunnable += uint64(sched.runq.size)", "a.gRunnable += uint64(magpieScheduler.GetHeldCount())"},
	{procGo, "newproc1", Replace, "newg.trackingSeq%gTrackingPeriod", "newg.trackingSeq&(magpieSampling-1)"},
	{procGo, "casgstatus", Replace, "gp.trackingSeq%gTrackingPeriod", "gp.trackingSeq&(magpieSampling-1)"},
	{procGo, "casgstatus", Replace, "(now - gp.trackingStamp) * gTrackingPeriod", "(now - gp.trackingStamp) * int64(magpieSampling)"},
	{procGo, "schedtrace", After, "t := atomic.Load(&pp.runqtail)", "t += uint32(pp.magpie.core.CountQueued(magpieThread))"},
	{procGo, "sysmon", After, "schedtrace(debug.scheddetail > 0)", "if magpieOn { magpiePrintSteals(now) }"},
	{"runtime/panic.go", "dopanic_m", Before, "unlock(&paniclk)", "if level > 0 { magpiePrintCrashNote() }"},
	{"runtime/signal_unix.go", "sighandler", After, "dumpregs(c)", "magpiePrintCrashNote()"},
}

// reliedOn names, by file, the functions that are not edited but whose
// behaviour the glue depends on. Edited functions are checked as well.
var reliedOn = map[string][]string{
	procGo: {
		"addGSyscallNoP", "checkdead", "entersyscallHandleGCWait", "entersyscallblock", "exitsyscallTryGetP",
		"forEachPInternal", "freezetheworld", "globrunqget", "globrunqgetbatch", "globrunqputhead", "handoffp",
		"incidlelocked", "m.becomeSpinning", "mPark", "mget", "park_m", "pidlegetSpinning", "pidleput",
		"preemptPark", "preemptone", "procresize", "retake", "setBlockOnExitSyscall", "stealWork",
		"stopTheWorldWithSema", "syscallingThread.takeP",
	},
	stackGo:                  {"copystack", "newstack"},
	epollGo:                  {"netpollBreak", "netpollopen"},
	timeGo:                   {"timers.check", "timers.wakeTime"},
	"runtime/cgocall.go":     {"cgocall"},
	"runtime/mgcmark.go":     {"gcDrain"},
	"runtime/synctest.go":    {"synctestRun"},
	"runtime/list_manual.go": {"listHeadManual.push", "listHeadManual.remove"},
	"runtime/mcache.go":      {"freemcache", "mcache.prepareForSweep"},
	"runtime/mgcpacer.go":    {"gcControllerState.findRunnableGCWorker", "gcControllerState.releaseNextGCMarkWorker"},
	"runtime/preempt.go":     {"resumeG"},
	"runtime/traceback.go":   {"isSystemGoroutine"},
}
