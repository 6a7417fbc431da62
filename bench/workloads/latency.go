package main

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

var light = measure.Stream{Path: "/", Rate: 1000, Conns: 100}

func procs() int { return runtime.GOMAXPROCS(0) }

func nothing(string) {}

// hogs serves trivial requests beside two CPU-bound goroutines per P.
func hogs(r measure.Result) {
	rate := startHogs()
	measure.Serve(r, nothing, light)
	r["batch_per_s"] = rate()
}

// mixed serves trivial requests while 20 ms ones use half of the CPU.
func mixed(r measure.Result) {
	heavy := measure.Stream{Path: "/heavy", Prefix: "heavy_", Rate: float64(25 * procs()), Conns: 16}
	measure.Serve(r, func(path string) {
		if path == heavy.Path {
			measure.Burn(20_000)
		}
	}, light, heavy)
}

// ticker measures how late a 2 ms heartbeat is beside CPU-bound goroutines.
func ticker(r measure.Result) {
	startHogs()
	recordSleepDelay(r, 400, 2*time.Millisecond, 0)
}

// sleep measures how late an isolated short sleep ends in an idle process.
func sleep(r measure.Result) { recordSleepDelay(r, 200, 100*time.Microsecond, 5*time.Millisecond) }

// recordSleepDelay times count sleeps of duration, each after an untimed sleep of gap.
func recordSleepDelay(r measure.Result, count int, duration, gap time.Duration) {
	var late []time.Duration
	for range count {
		time.Sleep(gap)
		start := time.Now()
		time.Sleep(duration)
		late = append(late, time.Since(start)-duration)
	}
	r.Percentiles("", late)
}

// herd serves requests while 10,000 goroutines wake together five times a second.
func herd(r measure.Result) {
	cond := sync.NewCond(new(sync.Mutex))
	var woken atomic.Int64
	for range 10_000 {
		go func() {
			for {
				cond.L.Lock()
				cond.Wait()
				cond.L.Unlock()
				measure.Burn(3)
				woken.Add(1)
			}
		}()
	}
	measure.Background(1, func() {
		time.Sleep(200 * time.Millisecond)
		cond.Broadcast()
	})
	start := time.Now()
	measure.Serve(r, nothing, light)
	r["woken_per_s"] = float64(woken.Load()) / time.Since(start).Seconds()
}

type node struct {
	left, right *node
	_           [4]int
}

func grow(depth int) *node {
	if depth == 0 {
		return new(node)
	}
	return &node{left: grow(depth - 1), right: grow(depth - 1)}
}

// collecting serves allocating requests while a 200 MB heap is marked again and again.
func collecting(r measure.Result) {
	live := grow(21)
	rate := measure.Background(1, func() {
		runtime.GC()
		time.Sleep(100 * time.Millisecond)
	})
	measure.Serve(r, func(string) { runtime.KeepAlive(grow(5)) }, light)
	r["gc_per_s"] = rate()
	runtime.KeepAlive(live)
}
