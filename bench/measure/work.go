package measure

import (
	"sync/atomic"
	"syscall"
	"time"
)

// Burn does a fixed amount of arithmetic: about us microseconds at 2.6 GHz.
//
//go:noinline
func Burn(us int) uint64 {
	x := uint64(us) | 1
	for range us * 500 {
		x ^= x << 13
		x ^= x >> 7
		x ^= x << 17
	}
	return x
}

// Background runs step for ever on n goroutines. The function it returns
// gives the steps finished per second so far.
func Background(n int, step func()) (rate func() float64) {
	var steps atomic.Int64
	start := time.Now()
	for range n {
		go func() {
			for {
				step()
				steps.Add(1)
			}
		}()
	}
	return func() float64 { return float64(steps.Load()) / time.Since(start).Seconds() }
}

// Block holds the calling thread in a system call for d.
func Block(d time.Duration) {
	left := syscall.NsecToTimespec(int64(d))
	for syscall.Nanosleep(&left, &left) == syscall.EINTR {
		continue
	}
}
