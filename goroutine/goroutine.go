// Package goroutine lets a program tell the Magpie scheduler about its work,
// and ask about it. Programs that use it build and run under stock Go as well.
package goroutine

import (
	"time"
	_ "unsafe" // for linkname
)

// Magpie's runtime gives these their values. Under stock Go they are nil.

//go:linkname isOn
var isOn func() bool

//go:linkname setBackground
var setBackground func(background bool) (was bool)

//go:linkname cpuTime
var cpuTime func() (nanoseconds int64, ok bool)

// OnMagpie reports whether Magpie is scheduling this program. It is false under
// stock Go, and under MAGPIE=off.
func OnMagpie() bool { return isOn != nil && isOn() }

// Background calls f as background work, which runs when nothing else wants the
// CPU but is never starved: together it gets about 1/32 of a busy CPU.
// Goroutines that f starts are background work for their whole lives, as are
// those that they start. The caller is as it was once f returns or panics.
//
// Under stock Go, Background just calls f.
func Background(f func()) {
	if OnMagpie() {
		defer setBackground(setBackground(true))
	}
	f()
}

// CPUTime returns the CPU time that the calling goroutine has used, in its
// system and cgo calls too. It reports false under stock Go.
//
// The difference between two calls comes from the kernel's clock for the thread.
// The time before a goroutine's first call is the scheduler's estimate, which
// includes any time that the thread was held up while running it. After that
// call, each switch to or from the goroutine costs a system call.
func CPUTime() (used time.Duration, ok bool) {
	if !OnMagpie() {
		return 0, false
	}
	if nanoseconds, ok := cpuTime(); ok {
		return time.Duration(nanoseconds), true
	}
	return 0, false
}
