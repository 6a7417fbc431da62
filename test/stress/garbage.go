//go:build linux

package main

import (
	"math/rand/v2"
	"runtime"
)

type cell struct {
	next  *cell
	value int
	_     [14]int
}

// makeGarbage builds lists that only a goroutine's stack refers to, and walks
// them after a switch. A stack that the collector missed shows as a wrong sum.
func makeGarbage(random *rand.Rand) {
	n := upTo(random, 3000)
	together(upTo(random, 8), func(int) {
		var list *cell
		for i := range n {
			list = &cell{next: list, value: i}
		}
		runtime.Gosched()
		total := 0
		for ; list != nil; list = list.next {
			total += list.value
		}
		expect("sum of a list", total, sumBelow(n))
	})
}
