// Package host is the facade between the scheduler and its environment.
//
// The simulator, the model checker and the unit tests implement [Thread]. In a
// user's binary this package is left out: sched/_runtime declares each name with
// the prefix magpieHost, and there Thread is an empty struct, so every call is
// direct.
//
// Go keeps its own protocol for spinning threads, idle Ps and stopping the
// world. Times are in nanoseconds.
package host

import "unsafe"

// A G is the handle of a goroutine. Zero means none.
type G uintptr

// A P is the handle of a processor. Zero means none.
type P uintptr

// A Thread is the calling thread's view of the runtime.
type Thread interface {
	Memory
	Clock
	Procs
	GlobalQueue
	Poller
	Monitor

	// GetTask returns the *core.Task of g.
	GetTask(g G) unsafe.Pointer
	// GetLink returns the field by which g joins one list at a time.
	GetLink(g G) *G
	// Random returns a pseudo-random number.
	Random() uint32
	// ShouldShuffle reports whether to disturb the order of goroutines this time,
	// as Go does under the race detector.
	ShouldShuffle() bool
	// Throw ends the process because an invariant does not hold.
	Throw(message string)

	// IsStopping reports whether a stop of the world has begun.
	IsStopping() bool
	// GetMarkCycle returns the number of the collection that is marking, or 0.
	GetMarkCycle() int64
	// IsSweeping reports whether the collector has spans left to sweep.
	IsSweeping() bool
}

// A Clock reads and passes time.
type Clock interface {
	// Now returns the monotonic time, which is above zero.
	Now() int64
	// GetCPUTime returns the CPU time of the thread that holds p, or with p 0 of
	// the calling thread. It returns 0 if the kernel refuses.
	GetCPUTime(p P) int64
	// GetProcessCPUTime is GetCPUTime for all threads together.
	GetProcessCPUTime() int64
	// Sleep blocks the calling thread for at least duration.
	Sleep(duration int64)
	// SpinOnce pauses the CPU, and reports whether the thread has been given a P.
	SpinOnce() bool
}

// Procs describes and wakes Ps.
type Procs interface {
	// GetProc returns the *core.P of p.
	GetProc(p P) unsafe.Pointer
	// GetProcAt returns the P of an index below GetProcCount. The caller holds a P.
	GetProcAt(index int) P
	// GetProcCount returns GOMAXPROCS.
	GetProcCount() int
	// GetIdleCount returns the number of Ps on the idle list.
	GetIdleCount() int
	// GetSpinningCount returns the number of threads that search for work.
	GetSpinningCount() int
	// IsSpinnerRequested reports whether the next thread to run out of work must spin.
	IsSpinnerRequested() bool
	// GetCPUCount returns the number of CPUs that the process may use.
	GetCPUCount() int
	// GetNodeDistance returns the distance between two NUMA nodes.
	GetNodeDistance(from, to uint16) uint8
	// WakeProc is Go's wakep. The caller holds no lock.
	WakeProc()
	// GetSyscallID identifies the system or cgo call that p's goroutine is in.
	GetSyscallID(p P) (id int64, isInSyscall bool)
	// GetBlockedThreadCount returns the number of threads in a syscall without a P.
	GetBlockedThreadCount() int
}

// A GlobalQueue is Go's global run queue. All but GetGlobalLength need the lock.
type GlobalQueue interface {
	LockGlobal()
	UnlockGlobal()
	GetGlobalLength() int
	PeekGlobal() G
	PopGlobal() G
	PushGlobal(g G)
	PushGlobalFront(g G)
}

// A Poller describes the network poller and the timers.
type Poller interface {
	// GetUnpolledSince returns when a thread last waited in the poller, or 0 if one
	// waits there now or the program has no poller.
	GetUnpolledSince() int64
	// PollNetwork passes each goroutine whose descriptor is ready to Enqueue, or for
	// a thread without a P to EnqueueGlobal.
	PollNetwork()
	// HasNetworkWaiters reports whether a goroutine waits for a descriptor.
	HasNetworkWaiters() bool
	// HasTimers reports whether any P may have a timer.
	HasTimers() bool
	// GetNextTimer returns when p's first timer is due, or 0 if it has none.
	GetNextTimer(p P) int64
}

// A Monitor holds the operations of the monitor thread, and those that wake it.
type Monitor interface {
	// HasMonitorTimer reports whether SetMonitorTimer and WaitForMonitorTimer work.
	HasMonitorTimer() bool
	// SetMonitorTimer makes WaitForMonitorTimer return from when on. It wakes no thread.
	SetMonitorTimer(when int64)
	// WaitForMonitorTimer sleeps until the timer or, with watchNetwork, a network
	// event. It reports whether there is such an event, and consumes none.
	WaitForMonitorTimer(watchNetwork bool) bool
	// ParkMonitor sleeps for timeout, or until an UnparkMonitor since its last return.
	ParkMonitor(timeout int64)
	UnparkMonitor()

	// RequestYield asks p's goroutine to yield at its next function call, and with
	// useSignal sooner. It reports whether there was one, and whether it sent a signal.
	RequestYield(p P, useSignal bool) (isRequested, isSignalled bool)
	// HasRuntimeWork reports whether the collector, a finalizer, the tracer or the
	// profiler needs p to pass through the scheduler.
	HasRuntimeWork(p P) bool
	// RetakeProc hands p to another thread if its own is still in a syscall, and
	// returns a hash of that call's site.
	RetakeProc(p P) (siteHash uintptr, isRetaken bool)
	// ReadQuota returns the cgroup's CPU quota for each period, or 0 if it has none.
	ReadQuota() (quota, period int64)
	// SuspendDeadlockCheck says whether all threads may sleep beside runnable goroutines.
	SuspendDeadlockCheck(isSuspended bool)
}
