package main

import (
	"sync"
	"sync/atomic"

	"github.com/magpie-sched/magpie/bench/measure"
)

// tree sums a million leaves through a ten-way tree of goroutines.
func tree(measure.Result) {
	var sum func(out chan<- int, first, size int)
	sum = func(out chan<- int, first, size int) {
		if size == 1 {
			out <- first
			return
		}
		parts, total := make(chan int), 0
		for i := range 10 {
			go sum(parts, first+i*size/10, size/10)
		}
		for range 10 {
			total += <-parts
		}
		out <- total
	}
	out := make(chan int)
	go sum(out, 0, 1_000_000)
	measure.Expect(<-out, 499_999_500_000)
}

// forkJoin computes a Fibonacci number with a goroutine for each call.
func forkJoin(measure.Result) {
	var fib func(n int) int
	fib = func(n int) int {
		if n < 2 {
			return n
		}
		var left int
		var wg sync.WaitGroup
		wg.Go(func() { left = fib(n - 1) })
		right := fib(n - 2)
		wg.Wait()
		return left + right
	}
	measure.Expect(fib(29), 514_229)
}

// burst starts two million tiny goroutines from one loop.
func burst(measure.Result) {
	const n = 2_000_000
	done := make([]bool, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() { done[i] = true })
	}
	wg.Wait()
	for _, ok := range done {
		measure.Expect(ok, true)
	}
}

//go:noinline
func descend(depth int) int {
	var frame [200]byte
	frame[depth%len(frame)] = 1
	if depth == 0 {
		return 0
	}
	return descend(depth-1) + int(frame[depth%len(frame)])
}

// stacks starts short goroutines that each need about 25 KB of stack, as RPC handlers do.
func stacks(measure.Result) {
	var total atomic.Int64
	var wg sync.WaitGroup
	for range 2000 {
		for range 50 {
			wg.Go(func() { total.Add(int64(descend(100))) })
		}
		wg.Wait()
	}
	measure.Expect(total.Load(), 2000*50*100)
}
