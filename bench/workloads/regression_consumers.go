package main

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

// In these regressions, many request handlers depend on one consumer goroutine,
// which must not lose its CPU time to them.

// runBottleneck has each request add an item to an unbounded queue, whose
// consumer needs 60 µs an item.
func runBottleneck(r measure.Result) {
	var mu sync.Mutex
	nonEmpty := sync.NewCond(&mu)
	var producedCount, consumedCount int
	measure.Background(1, func() {
		mu.Lock()
		for consumedCount == producedCount {
			nonEmpty.Wait()
		}
		consumedCount++
		mu.Unlock()
		measure.Burn(60)
	})
	measure.Serve(r, func(string) {
		mu.Lock()
		producedCount++
		mu.Unlock()
		nonEmpty.Signal()
	}, measure.Stream{Path: "/", Conns: 32})
	mu.Lock()
	defer mu.Unlock()
	r["consumed_share"] = float64(consumedCount) / float64(producedCount)
}

type handle struct{ buffer []byte }

var unreleasedCount atomic.Int64

func releaseHandle() {
	measure.Burn(5)
	unreleasedCount.Add(-1)
}

func runFinalizers(r measure.Result) {
	serveHandles(r, func(h *handle) { runtime.SetFinalizer(h, func(*handle) { releaseHandle() }) })
}

func runAddCleanup(r measure.Result) {
	serveHandles(r, func(h *handle) { runtime.AddCleanup(h, func(int) { releaseHandle() }, 0) })
}

// serveHandles saturates a server whose requests each allocate 10 handles of
// 1 KiB. The consumer is the runtime's goroutine that runs what registerRelease registers.
func serveHandles(r measure.Result, registerRelease func(*handle)) {
	const handleCount = 10
	var peakCount atomicMax
	measure.Serve(r, func(string) {
		for range handleCount {
			registerRelease(&handle{buffer: make([]byte, 1<<10)})
		}
		peakCount.observeValue(unreleasedCount.Add(handleCount))
	}, measure.Stream{Path: "/", Conns: 64})
	r["peak_unreleased_count"] = float64(peakCount.Load())
}

var (
	raftWrites = measure.Stream{Path: "/write", Prefix: "write_", Conns: 32}
	raftReads  = measure.Stream{Path: "/read", Prefix: "read_", Conns: 32}
)

// runRaftLoop has the apply loop compete with saturating reads of 50 µs.
func runRaftLoop(r measure.Result) { serveRaft(r, raftWrites, raftReads) }

// runRaftLoopWithHogs has it compete with two CPU-bound goroutines per P.
func runRaftLoopWithHogs(r measure.Result) {
	startHogs()
	serveRaft(r, raftWrites)
}

// serveRaft has one event loop, as in etcd, apply each write for 400 µs and send a
// heartbeat every 10 ms. Reads bypass the loop.
func serveRaft(r measure.Result, streams ...measure.Stream) {
	writes, finalGaps := make(chan chan<- struct{}, 256), make(chan []time.Duration)
	go func() {
		var gaps []time.Duration
		heartbeats, lastHeartbeat := time.Tick(10*time.Millisecond), time.Now()
		for {
			select {
			case done, open := <-writes:
				if !open {
					finalGaps <- gaps
					return
				}
				measure.Burn(400)
				close(done)
			case <-heartbeats:
				now := time.Now()
				gaps, lastHeartbeat = append(gaps, now.Sub(lastHeartbeat)), now
			}
		}
	}()
	measure.Serve(r, func(path string) {
		if path == raftWrites.Path {
			done := make(chan struct{})
			writes <- done
			<-done
		} else {
			measure.Burn(50)
		}
	}, streams...)
	close(writes)
	r.Percentiles("heartbeat_gap_", <-finalGaps)
}

// runGroupCommit is a write-ahead log. Each of 200 writers waits for a committer
// that blocks in a system call for 300 µs a batch, so small batches cost throughput.
func runGroupCommit(r measure.Result) {
	var mu sync.Mutex
	nonEmpty := sync.NewCond(&mu)
	var pending []*sync.WaitGroup
	measure.Background(1, func() {
		mu.Lock()
		for pending == nil {
			nonEmpty.Wait()
		}
		committing := pending
		pending = nil
		mu.Unlock()
		measure.Block(300 * time.Microsecond)
		for _, commit := range committing {
			commit.Done()
		}
	})
	latencies := make([][]time.Duration, 200) // by writer
	var writers sync.WaitGroup
	start := time.Now()
	for i := range latencies {
		writers.Go(func() {
			for issued := time.Since(start); issued < runDuration; {
				measure.Burn(15)
				commit := new(sync.WaitGroup)
				commit.Add(1)
				mu.Lock()
				measure.Burn(1)
				pending = append(pending, commit)
				mu.Unlock()
				nonEmpty.Signal()
				commit.Wait()
				committed := time.Since(start)
				latencies[i], issued = append(latencies[i], committed-issued), committed
			}
		})
	}
	writers.Wait()
	elapsed, samples := time.Since(start), slices.Concat(latencies...)
	r["ops_per_s"] = float64(len(samples)) / elapsed.Seconds()
	r.Percentiles("", samples)
}

// runKafkaProducer has the pipeline of the sarama client: 4 producers, a
// dispatcher, a topic, 8 partitions, a batcher, and a sender with one request in flight.
func runKafkaProducer(r measure.Result) {
	const producerCount, partitionCount, bufferSize = 4, 8, 256
	input, topic, partitioned, batchSizes := make(chan int), make(chan int, bufferSize), make(chan int), make(chan int)
	routeKeys := func(in <-chan int, outs ...chan int) {
		for key := range in {
			outs[key%len(outs)] <- key
		}
	}
	var partitions [partitionCount]chan int
	for i := range partitions {
		partitions[i] = make(chan int, bufferSize)
		go routeKeys(partitions[i], partitioned)
	}
	go routeKeys(input, topic)
	go routeKeys(topic, partitions[:]...)
	go collectBatches(partitioned, batchSizes)

	exchangeWithBroker := measure.StartEchoPeer()
	var ackedCount atomic.Int64
	measure.Background(1, func() {
		size := <-batchSizes
		measure.Burn(10 + size/2)
		exchangeWithBroker()
		ackedCount.Add(int64(size))
	})
	start := time.Now()
	for range producerCount {
		go func() {
			for key := 0; ; key++ {
				input <- key
			}
		}()
	}
	time.Sleep(runDuration)
	r["acked_per_s"] = float64(ackedCount.Load()) / time.Since(start).Seconds()
}

// collectBatches counts keys, and sends the count as soon as sizes has a receiver.
func collectBatches(keys <-chan int, sizes chan<- int) {
	for range keys {
		for size := 1; size > 0; {
			select {
			case <-keys:
				size++
			case sizes <- size:
				size = 0
			}
		}
	}
}
