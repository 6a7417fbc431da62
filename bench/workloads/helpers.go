package main

import (
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

// runDuration is the length of a workload that has neither a client nor a fixed amount of work.
const runDuration = 1500 * time.Millisecond

func repeatFor(duration time.Duration, step func()) {
	for start := time.Now(); time.Since(start) < duration; {
		step()
	}
}

// startHogs starts two CPU-bound goroutines per P. getRate counts their 100 µs steps.
func startHogs() (getRate func() float64) {
	return measure.Background(2*procs(), func() { measure.Burn(100) })
}

// An atomicMax holds the largest value that any goroutine has observed.
type atomicMax struct{ atomic.Int64 }

func (m *atomicMax) observeValue(value int64) {
	for {
		if current := m.Load(); value <= current || m.CompareAndSwap(current, value) {
			return
		}
	}
}

func (m *atomicMax) observeSince(start time.Time) { m.observeValue(int64(time.Since(start))) }

func (m *atomicMax) loadMilliseconds() float64 { return time.Duration(m.Load()).Seconds() * 1e3 }
