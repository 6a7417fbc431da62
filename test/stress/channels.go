//go:build linux

package main

import (
	"iter"
	"math/rand/v2"
	"runtime"
)

func sendBelow(n int, out chan<- int) {
	for i := range n {
		out <- i
	}
	close(out)
}

// pipeline hands values along a chain, which must keep their order.
func pipeline(random *rand.Rand) {
	n := upTo(random, 300)
	links := make([]chan int, 1+upTo(random, 8))
	for i := range links {
		links[i] = make(chan int, random.IntN(2)*upTo(random, 32))
	}
	together(len(links)+1, func(stage int) {
		if stage == 0 {
			sendBelow(n, links[0])
			return
		}
		seen := 0
		for v := range links[stage-1] {
			expect("next in a pipeline", v, seen)
			seen++
			if stage < len(links) {
				links[stage] <- v
			}
		}
		expect("values through a stage", seen, n)
		if stage < len(links) {
			close(links[stage])
		}
	})
}

// selectMany has senders and receivers race for the same two channels.
func selectMany(random *rand.Rand) {
	n, parties := upTo(random, 100), upTo(random, 16)
	a, b := make(chan int), make(chan int, random.IntN(4))
	balance := make([]int, 2*parties)
	together(len(balance), func(party int) {
		for i := range n {
			if party < parties {
				select {
				case a <- i:
				case b <- i:
				}
				continue
			}
			select {
			case v := <-a:
				balance[party] += v
			case v := <-b:
				balance[party] += v
			}
		}
	})
	total := 0
	for _, received := range balance {
		total += received
	}
	expect("sum of selected values", total, parties*sumBelow(n))
}

// pullIterators switches between coroutines, which bypasses the run queues,
// while the iterator blocks and the caller changes goroutine or is locked.
func pullIterators(random *rand.Rand) {
	n := upTo(random, 100)
	together(upTo(random, 6), func(i int) {
		locked := i%3 == 2
		if locked {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
		}
		source := make(chan int)
		go sendBelow(n, source)
		next, stop := iter.Pull(func(yield func(int) bool) {
			for v := range source {
				yield(v)
			}
		})
		defer stop()
		for want := range n {
			pull := func(int) {
				got, _ := next()
				expect("pulled value", got, want)
			}
			if !locked && want%8 == 0 {
				together(1, pull)
			} else {
				pull(0)
			}
		}
	})
}
