package runtime

import (
	"internal/runtime/atomic"
	"internal/runtime/syscall/linux"
	"unsafe"
)

// These are the system calls that Magpie adds, with those in kernel_numa_linux.go,
// export_linux.go and machine.go.

// A magpieTimerFD is a kernel timer that can be polled. The zero value is
// unusable, as is one for which the kernel has refused any call.
type magpieTimerFD struct {
	fd        uintptr
	isOpen    atomic.Bool
	isRefused atomic.Bool
}

func (t *magpieTimerFD) open() {
	const clockMonotonic = 1 // the clock of nanotime
	fd, _, errno := linux.Syscall6(magpieSysTimerfdCreate, clockMonotonic, _O_CLOEXEC|_O_NONBLOCK, 0, 0, 0, 0)
	t.fd = fd
	t.isOpen.Store(errno == 0)
}

func (t *magpieTimerFD) isUsable() bool { return t.isOpen.Load() && !t.isRefused.Load() }

func (t *magpieTimerFD) hasDescriptor(fd uintptr) bool { return t.isOpen.Load() && t.fd == fd }

// set makes the timer readable from when on, and not before.
func (t *magpieTimerFD) set(when int64) {
	if !t.isUsable() {
		return
	}
	const absolute = 1
	var spec itimerspec
	spec.it_value.setNsec(max(1, when)) // zero would disarm it
	if _, _, errno := linux.Syscall6(magpieSysTimerfdSettime, t.fd, absolute, uintptr(unsafe.Pointer(&spec)), 0, 0, 0); errno != 0 {
		t.isRefused.Store(true)
	}
}

// wait sleeps until the timer is readable or, if asked, the poller has events.
// It reports whether the poller has, and takes none of them.
func (t *magpieTimerFD) wait(watchNetwork bool) (hasNetworkEvent bool) {
	const pollIn = 1
	fds := [2]struct {
		fd               int32
		events, returned int16
	}{{fd: int32(t.fd), events: pollIn}, {fd: -1, events: pollIn}}
	if watchNetwork {
		fds[1].fd = epfd
	}
	var timeout timespec
	timeout.setNsec(200e6) // in case the timer is never set
	_, _, errno := linux.Syscall6(magpieSysPpoll, uintptr(unsafe.Pointer(&fds)), uintptr(len(fds)), uintptr(unsafe.Pointer(&timeout)), 0, 0, 0)
	if errno != 0 && errno != _EINTR || fds[0].returned&^pollIn != 0 {
		t.isRefused.Store(true)
	}
	return fds[1].returned != 0
}

// magpieRequestShortSlice asks Linux for the shortest time slice, for the
// calling thread alone. Since 6.12 that lets it run as soon as it wakes; else
// it can wait until the next tick for a CPU that another thread has just taken.
// Its share of the CPU stays the same, and older kernels ignore the request.
func magpieRequestShortSlice(despiteSeccomp bool) {
	const (
		normalPolicy = 0
		resetOnFork  = 1
	)
	// Hardened services often have a filter that kills on sched_setattr.
	if !despiteSeccomp && magpieIsUnderSeccomp() {
		return
	}
	var attr struct {
		size, policy              uint32
		flags                     uint64
		nice, priority            int32
		runtime, deadline, period uint64
	}
	_, _, errno := linux.Syscall6(magpieSysSchedGetattr, 0, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0, 0, 0)
	// Threads that this one starts must not inherit the slice, and the flag for
	// that would also take a raised priority from them.
	if errno == 0 && attr.policy == normalPolicy && attr.nice >= 0 {
		attr.flags, attr.runtime = resetOnFork, 100e3
		_, _, _ = linux.Syscall6(magpieSysSchedSetattr, 0, uintptr(unsafe.Pointer(&attr)), 0, 0, 0, 0) // a refusal costs only latency
	}
}

// magpieIsUnderSeccomp reports whether a filter may be in force.
func magpieIsUnderSeccomp() bool {
	const getSeccomp = 21
	mode, _, errno := linux.Syscall6(linux.SYS_PRCTL, getSeccomp, 0, 0, 0, 0, 0)
	return mode != 0 || errno != 0
}

const magpieProcessClock = 2 // CLOCK_PROCESS_CPUTIME_ID

// magpieGetClockOf returns the CPU clock of a thread, as pthread_getcpuclockid does.
func magpieGetClockOf(thread uint64) uintptr { return ^uintptr(thread)<<3 | 6 }

// magpieReadThreadClock returns the CPU time of the calling thread.
func magpieReadThreadClock() int64 {
	cpuTime := magpieReadCPUClock(_CLOCK_THREAD_CPUTIME_ID)
	if cpuTime == 0 {
		magpieIsClockRefused.Store(true)
	}
	return cpuTime
}

// magpieReadCPUClock returns zero if the kernel refuses to read the clock.
func magpieReadCPUClock(clock uintptr) int64 {
	var now timespec
	_, _, _ = linux.Syscall6(magpieSysClockGettime, clock, uintptr(unsafe.Pointer(&now)), 0, 0, 0, 0)
	return now.tv_sec*1e9 + now.tv_nsec
}

var magpieIsClockRefused atomic.Bool
