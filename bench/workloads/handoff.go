package main

import (
	"runtime"
	"sync"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

// exchange passes a token back and forth, with us of work on each side.
func exchange(rounds, us int, prepare func()) {
	there, back := make(chan int), make(chan int)
	go func() {
		prepare()
		for v := range there {
			measure.Burn(us)
			back <- v
		}
	}()
	for i := range rounds {
		measure.Burn(us)
		there <- i
		measure.Expect(<-back, i)
	}
}

// relay has no parallelism to find, so each thread that it wakes is waste.
func relay(measure.Result) { exchange(40_000, 4, func() {}) }

// locked talks to a goroutine tied to its thread, as GUI and cgo programs do.
func locked(measure.Result) { exchange(40_000, 0, runtime.LockOSThread) }

// trickle is a lightly loaded server whose requests cross three goroutines.
func trickle(r measure.Result) {
	stage := func(in <-chan chan struct{}, next func(chan struct{})) {
		for done := range in {
			measure.Burn(2)
			next(done)
		}
	}
	first, second := make(chan chan struct{}), make(chan chan struct{})
	go stage(first, func(done chan struct{}) { second <- done })
	go stage(second, func(done chan struct{}) { close(done) })
	measure.Serve(r, func(string) {
		done := make(chan struct{})
		first <- done
		<-done
	}, measure.Stream{Path: "/", Rate: 2000, Conns: 32})
}

// syscalls blocks 64 goroutines in short system calls, as disk reads and cgo calls do.
func syscalls(measure.Result) {
	var wg sync.WaitGroup
	for range 64 {
		wg.Go(func() {
			for range 300 {
				measure.Block(200 * time.Microsecond)
				measure.Burn(2)
			}
		})
	}
	wg.Wait()
}
