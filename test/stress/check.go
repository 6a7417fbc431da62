//go:build linux

package main

import (
	"log"
	"math/rand/v2"
	"sync"
	"time"
)

func expect[T comparable](what string, got, want T) {
	if got != want {
		log.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// together runs f(0) to f(n-1) on a goroutine each, and checks that each ran
// exactly once. The counts are plain, so -race checks the ordering too.
func together(n int, f func(i int)) {
	runs := make([]int, n)
	var wg sync.WaitGroup
	for i := range n {
		wg.Go(func() {
			runs[i]++
			f(i)
		})
	}
	wg.Wait()
	for _, count := range runs {
		expect("runs of one goroutine", count, 1)
	}
}

// both runs f and g on a goroutine each.
func both(f, g func()) {
	together(2, func(i int) { [...]func(){f, g}[i]() })
}

// upTo returns a number from 1 to n. Small ones are as well covered as large.
func upTo(random *rand.Rand, n int) int { return 1 + random.IntN(1+random.IntN(n)) }

// within returns a duration from 1 ns to d.
func within(random *rand.Rand, d time.Duration) time.Duration {
	return time.Duration(upTo(random, int(d)))
}

// sumBelow returns 0 + 1 + ... + n-1.
func sumBelow(n int) int { return n * (n - 1) / 2 }
