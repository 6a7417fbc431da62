package main

import (
	"math"
	"math/rand/v2"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

func oneProducer(r measure.Result)   { stealHeavy(r, 1) }
func manyProducers(r measure.Result) { stealHeavy(r, 8*procs()) }

// stealHeavy starts a million goroutines that live from 1 to 50 µs, evenly spread
// on a log scale, and times how long a sample of them wait to start.
func stealHeavy(r measure.Result, producers int) {
	const n, sampling = 1_000_000, 64
	var lives [1021]int
	random := rand.New(rand.NewPCG(1, 2))
	for i := range lives {
		lives[i] = int(math.Round(math.Pow(50, random.Float64())))
	}
	waits := make([]time.Duration, n/sampling)
	var wg sync.WaitGroup
	for producer := range producers {
		wg.Go(func() {
			for i := producer * n / producers; i < (producer+1)*n/producers; i++ {
				if i%sampling != 0 {
					wg.Go(func() { measure.Burn(lives[i%len(lives)]) })
					continue
				}
				made := time.Now()
				wg.Go(func() {
					waits[i/sampling] = time.Since(made)
					measure.Burn(lives[i%len(lives)])
				})
			}
		})
	}
	wg.Wait()
	r.Percentiles("", waits)

	steals := []metrics.Sample{{Name: "/magpie/steal/hits:events"}, {Name: "/magpie/steal/searches:events"}}
	if metrics.Read(steals); steals[0].Value.Kind() == metrics.KindUint64 {
		r["steal_share"] = float64(steals[0].Value.Uint64()) / float64(max(1, steals[1].Value.Uint64()))
	}
}
