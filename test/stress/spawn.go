//go:build linux

package main

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
)

func spawnTree(random *rand.Rand) {
	var sum func(from, to int) int
	sum = func(from, to int) int {
		if to-from == 1 {
			return from
		}
		var left, right int
		middle := (from + to) / 2
		both(func() { left = sum(from, middle) }, func() { right = sum(middle, to) })
		return left + right
	}
	n := upTo(random, 1000)
	expect("sum of a tree", sum(0, n), sumBelow(n))
}

// spawnBurst overflows the run queues, at times with a lock held that every
// child needs: slowing the spawner down must never mean blocking it.
func spawnBurst(random *rand.Rand) {
	n, hold := upTo(random, 3000), random.IntN(2) == 0
	var mu sync.Mutex
	var wg sync.WaitGroup
	total := 0
	if hold {
		mu.Lock()
	}
	for i := range n {
		wg.Go(func() {
			mu.Lock()
			defer mu.Unlock()
			total += i
		})
	}
	if hold {
		mu.Unlock()
	}
	wg.Wait()
	expect("sum of a burst", total, sumBelow(n))
}

// growStacks keeps pointers into stacks that are moved, shrunk and reused.
func growStacks(random *rand.Rand) {
	depth := upTo(random, 600)
	together(upTo(random, 60), func(i int) {
		total := 0
		descend(depth+i, &total)
		expect("sum of frames", total, sumBelow(depth+i))
	})
}

func descend(depth int, total *int) {
	if depth == 0 {
		runtime.Gosched()
		return
	}
	var frame [16]int
	descend(depth-1, &frame[depth%len(frame)])
	*total += frame[depth%len(frame)] + depth - 1
}

// hogs spin with no calls until a sleeper stops them, which takes preemption.
// They check that their registers survive it.
func hogs(random *rand.Rand) {
	var stop atomic.Bool
	n, nap := upTo(random, 4), within(random, longestNap)
	both(func() {
		together(n, func(int) {
			whole, fraction := 0, 0.0
			for !stop.Load() {
				whole, fraction = whole+1, fraction+0.5
			}
			expect("a preempted loop's count", 2*fraction, float64(whole))
		})
	}, func() {
		sleepAtLeast(nap)
		stop.Store(true)
	})
}

// yieldInTurn ends only if Gosched lets every other goroutine run.
func yieldInTurn(random *rand.Rand) {
	n, rounds := upTo(random, 6), upTo(random, 4)
	var turn atomic.Int64
	together(n, func(i int) {
		for round := range rounds {
			for turn.Load() != int64(round*n+i) {
				runtime.Gosched()
			}
			turn.Add(1)
		}
	})
	expect("turns", turn.Load(), int64(n*rounds))
}
