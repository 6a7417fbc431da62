//go:build linux

package main

import (
	"math/rand/v2"
	"runtime"
	"sync"
)

// contendMutex sometimes gives up the CPU with the lock held.
func contendMutex(random *rand.Rand) {
	n, rounds := upTo(random, 32), upTo(random, 100)
	var mu sync.Mutex
	count := 0
	together(n, func(int) {
		for range rounds {
			mu.Lock()
			seen := count
			if seen%256 == 0 {
				runtime.Gosched()
			}
			count = seen + 1
			mu.Unlock()
		}
	})
	expect("count under a mutex", count, n*rounds)
}

func contendRWMutex(random *rand.Rand) {
	writers, rounds := upTo(random, 4), upTo(random, 100)
	var mu sync.RWMutex
	credit, debit := 0, 0
	together(writers+upTo(random, 16), func(i int) {
		for range rounds {
			if i < writers {
				mu.Lock()
				credit++
				debit--
				mu.Unlock()
			} else {
				mu.RLock()
				expect("balance under a read lock", credit+debit, 0)
				mu.RUnlock()
			}
		}
	})
	expect("writes", credit, writers*rounds)
}

// broadcast wakes a herd at a barrier, several times.
func broadcast(random *rand.Rand) {
	n, rounds := upTo(random, 600), upTo(random, 4)
	cond := sync.NewCond(new(sync.Mutex))
	arrivals := 0
	together(n, func(int) {
		cond.L.Lock()
		defer cond.L.Unlock()
		for round := 1; round <= rounds; round++ {
			if arrivals++; arrivals == round*n {
				cond.Broadcast()
			}
			for arrivals < round*n {
				cond.Wait()
			}
		}
	})
	expect("arrivals at a barrier", arrivals, n*rounds)
}
