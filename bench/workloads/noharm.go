package main

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

// compute is pure CPU work on four goroutines per P.
func compute(measure.Result) {
	var wg sync.WaitGroup
	for range 4 * procs() {
		wg.Go(func() { measure.Burn(200_000) })
	}
	wg.Wait()
}

// pipeline overlaps two stages only if a woken goroutine gets a second CPU promptly.
func pipeline(measure.Result) {
	items := make(chan struct{})
	var wg sync.WaitGroup
	wg.Go(func() {
		for range items {
			measure.Burn(300)
		}
	})
	for range 2000 {
		measure.Burn(300)
		items <- struct{}{}
	}
	close(items)
	wg.Wait()
}

func pingPong(measure.Result) { exchange(1_500_000, 0, func() {}) }

// mutex has 64 goroutines contend for one lock.
func mutex(measure.Result) {
	var mu sync.Mutex
	var wg sync.WaitGroup
	count := 0
	for range 64 {
		wg.Go(func() {
			for range 4000 {
				measure.Burn(2)
				mu.Lock()
				measure.Burn(1)
				count++
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	measure.Expect(count, 64*4000)
}

// saturate overloads a server with equal requests, where unfair queues show in the tail.
func saturate(r measure.Result) {
	measure.Serve(r, func(string) { measure.Burn(50) }, measure.Stream{Path: "/", Conns: 128})
}

// share overloads a server that also has batch work, which must keep a third of the CPU.
func share(r measure.Result) {
	var loaded atomic.Bool
	var batch, served atomic.Int64
	measure.Background(procs(), func() {
		measure.Burn(200)
		if loaded.Load() {
			batch.Add(1)
		}
	})
	measure.Serve(r, func(string) {
		loaded.Store(true)
		measure.Burn(200)
		served.Add(1)
	}, measure.Stream{Path: "/", Conns: 32})
	r["batch_share"] = float64(batch.Load()) / float64(batch.Load()+served.Load())
}

// timers has 1,000 staggered sleepers, whose wake-ups stock Go batches.
func timers(measure.Result) {
	var wg sync.WaitGroup
	for i := range 1000 {
		wg.Go(func() {
			time.Sleep(time.Duration(i) * 50 * time.Microsecond)
			for range 20 {
				time.Sleep(50 * time.Millisecond)
			}
		})
	}
	wg.Wait()
}

// idle wakes a hundred times a second and does nothing.
func idle(measure.Result) {
	for range 150 {
		time.Sleep(10 * time.Millisecond)
	}
}

// parked follows a burst of deep goroutines with shallow long-lived ones,
// which must not stay on the large stacks of the first.
func parked(r measure.Result) {
	const n = 10_000
	hold := func(depth int, release <-chan struct{}, exited *sync.WaitGroup) {
		var ready sync.WaitGroup
		ready.Add(n)
		for range n {
			exited.Go(func() {
				descend(depth)
				ready.Done()
				<-release
			})
		}
		ready.Wait()
	}
	var exited sync.WaitGroup
	release := make(chan struct{})
	hold(100, release, &exited)
	close(release)
	exited.Wait()
	runtime.GC()
	hold(0, nil, &exited)
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	r["stack_mb"] = float64(stats.StackInuse) / (1 << 20)
}
