//go:build linux && amd64

package main

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/magpie-sched/magpie/test/guest/plan"
)

// moves counts goroutines by where they ran, against where they were started.
// It owes nothing to Magpie's counters, and so means the same with numa off.
type moves struct{ all, stolen, crossed atomic.Int64 }

func (m *moves) start(group *sync.WaitGroup, steps int) {
	born := here()
	group.Go(func() {
		m.all.Add(1)
		if at := here(); at.p != born.p {
			m.stolen.Add(1)
			if at.node != born.node {
				m.crossed.Add(1)
			}
		}
		work(steps)
	})
}

func (m *moves) figures() plan.Figures {
	return plan.Figures{"goroutines": float64(m.all.Load()), "stolen": float64(m.stolen.Load()), "crossed": float64(m.crossed.Load())}
}

// evenLoad has a producer for each P. Each starts a batch of random size and
// waits for it, so Ps keep running dry while the nodes are equally loaded.
func evenLoad() plan.Figures {
	awaitPinning()
	var m moves
	onEveryP(func() {
		for m.all.Load() < 20_000 {
			var batch sync.WaitGroup
			for range 1 + rand.IntN(32) {
				m.start(&batch, 1+rand.IntN(100_000))
			}
			batch.Wait()
		}
	})
	return m.figures()
}

// loneProducer starts all the work from one P.
func loneProducer() plan.Figures { return produce(20) }

func produce(batches int) plan.Figures {
	awaitPinning()
	var m moves
	for range batches {
		var batch sync.WaitGroup
		for range 12 * runtime.GOMAXPROCS(0) {
			m.start(&batch, 500_000)
		}
		batch.Wait()
	}
	return m.figures()
}

// crowdBesideHogs is loneProducer with no P idle, so only busy ones can help.
func crowdBesideHogs() plan.Figures {
	var done atomic.Bool
	defer done.Store(true)
	for range 2 * runtime.GOMAXPROCS(0) {
		go func() {
			for !done.Load() {
				work(10_000)
			}
		}()
	}
	return produce(6)
}
