//go:build linux && amd64

package main

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/magpie-sched/magpie/test/guest/plan"
)

var sink atomic.Uint64

// work takes a fixed number of steps, as the guest's clock runs on while the
// host runs something else.
func work(steps int) {
	x := uint64(1)
	for range steps {
		x = x*6364136223846793005 + 1
	}
	sink.Store(x)
}

func together(n int, f func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { f(i) })
	}
	all.Wait()
}

// onEveryP runs f on as many goroutines as there are Ps, once each P has run one.
func onEveryP(f func()) {
	n := runtime.GOMAXPROCS(0)
	seen := make([]atomic.Bool, n)
	var count atomic.Int32
	together(n, func(int) {
		for int(count.Load()) < n {
			if !seen[here().p].Swap(true) {
				count.Add(1)
			}
		}
		f()
	})
}

// A tally counts events by name, from any goroutine.
type tally struct {
	sync.Mutex
	plan.Figures
}

func newTally() *tally { return &tally{Figures: plan.Figures{}} }

// add counts an event under name, and under "name: yes" too if so.
func (t *tally) add(name string, yes bool) {
	t.Lock()
	defer t.Unlock()
	t.Figures[name]++
	if yes {
		t.Figures[name+": yes"]++
	}
}
