package main

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

// bounded fans out uneven tasks under a semaphore, as errgroup.SetLimit does.
func bounded(measure.Result) {
	const n = 200_000
	slots := make(chan struct{}, 4*procs())
	var done atomic.Int64
	var wg sync.WaitGroup
	for i := range n {
		slots <- struct{}{}
		wg.Go(func() {
			measure.Burn(1 + i%8)
			done.Add(1)
			<-slots
		})
	}
	wg.Wait()
	measure.Expect(done.Load(), n)
}

// mergeSort forks down to small leaves, so the order of its work decides
// whether a merge finds its halves in the cache.
func mergeSort(measure.Result) {
	keys := make([]uint32, 8<<20)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range keys {
		keys[i] = random.Uint32()
	}
	sortInHalves(keys, make([]uint32, len(keys)))
	measure.Expect(slices.IsSorted(keys), true)
}

func sortInHalves(keys, spare []uint32) {
	if len(keys) <= 128 {
		slices.Sort(keys)
		return
	}
	half := len(keys) / 2
	var wg sync.WaitGroup
	wg.Go(func() { sortInHalves(keys[:half], spare[:half]) })
	wg.Go(func() { sortInHalves(keys[half:], spare[half:]) })
	wg.Wait()

	copy(spare, keys)
	left, right := spare[:half], spare[half:]
	for i := range keys {
		if len(right) == 0 || len(left) > 0 && left[0] <= right[0] {
			keys[i], left = left[0], left[1:]
		} else {
			keys[i], right = right[0], right[1:]
		}
	}
}

// stages streams records through buffered channels and stages of uneven cost
// and width, as a log shipper does.
func stages(measure.Result) {
	const n, buffer = 150_000, 64
	stage := func(in <-chan int, workers, us int) <-chan int {
		out := make(chan int, buffer)
		var wg sync.WaitGroup
		for range workers {
			wg.Go(func() {
				for record := range in {
					measure.Burn(us)
					out <- record
				}
			})
		}
		go func() {
			wg.Wait()
			close(out)
		}()
		return out
	}
	source := make(chan int, buffer)
	go func() {
		for i := range n {
			source <- i
		}
		close(source)
	}()
	parsed := stage(source, 1, 1)
	enriched := stage(parsed, 4, 5)
	total := 0
	for record := range stage(enriched, 2, 2) {
		total += record
	}
	measure.Expect(total, n*(n-1)/2)
}

// scatter serves requests that each ask 16 shards under a deadline, and cancel
// the two stragglers once the others have answered.
func scatter(r measure.Result) {
	const shards, quorum = 16, 14
	ask := func(ctx context.Context, shard int, answers chan<- error) {
		delay := time.Millisecond
		if shard >= quorum {
			delay = time.Minute
		}
		measure.Burn(3)
		select {
		case <-time.After(delay):
			measure.Burn(3)
		case <-ctx.Done():
		}
		answers <- ctx.Err()
	}
	measure.Serve(r, func(string) {
		ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
		defer cancel()
		answers := make(chan error, shards)
		for shard := range shards {
			go ask(ctx, shard, answers)
		}
		for range quorum {
			measure.Check(<-answers)
		}
	}, measure.Stream{Path: "/", Rate: 2000, Conns: 64})
}

// files reads cached pages from many goroutines, as a storage engine does.
// Its system calls return at once, so handing off the P would be waste.
func files(measure.Result) {
	const pages, pageSize = 256, 4096
	file := measure.Must(os.CreateTemp("", "bench"))
	measure.Check(os.Remove(file.Name()))
	for page := range pages {
		measure.Must(file.Write(bytes.Repeat([]byte{byte(page)}, pageSize)))
	}
	var wg sync.WaitGroup
	for reader := range 128 {
		wg.Go(func() {
			buffer := make([]byte, pageSize)
			for i := range 5000 {
				page := (reader + 7*i) % pages
				measure.Must(file.ReadAt(buffer, int64(page*pageSize)))
				measure.Expect(buffer[pageSize-1], byte(page))
				measure.Burn(1)
			}
		})
	}
	wg.Wait()
}

// yield meets at a barrier that is polled with Gosched, as lock-free libraries
// do. No round ends until every goroutine has had a turn.
func yield(measure.Result) {
	const parties, rounds = 32, 100_000
	var arrivals atomic.Int64
	var wg sync.WaitGroup
	for range parties {
		wg.Go(func() {
			for round := range int64(rounds) {
				arrivals.Add(1)
				for arrivals.Load() < (round+1)*parties {
					runtime.Gosched()
				}
			}
		})
	}
	wg.Wait()
	measure.Expect(arrivals.Load(), parties*rounds)
}
