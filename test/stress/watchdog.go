//go:build linux

package main

import (
	"syscall"
	"time"
	"unsafe"
)

// A watchdog is a kernel timer that sends SIGQUIT, on which the runtime prints
// all stacks and exits. A goroutine could not bark with the scheduler stuck.
type watchdog int32

func newWatchdog() (dog watchdog) {
	const clockMonotonic = 1
	event := struct { // struct sigevent, with SIGEV_SIGNAL
		_      uintptr
		signal int32
		_      [56]byte
	}{signal: int32(syscall.SIGQUIT)}
	_, _, errno := syscall.Syscall(syscall.SYS_TIMER_CREATE, clockMonotonic, uintptr(unsafe.Pointer(&event)), uintptr(unsafe.Pointer(&dog)))
	expect("timer_create", errno, 0)
	return dog
}

// set makes the watchdog fire after d, or never if d is 0.
func (dog watchdog) set(d time.Duration) {
	spec := struct{ _, first syscall.Timespec }{first: syscall.NsecToTimespec(int64(d))}
	_, _, errno := syscall.Syscall6(syscall.SYS_TIMER_SETTIME, uintptr(dog), 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0)
	expect("timer_settime", errno, 0)
}
