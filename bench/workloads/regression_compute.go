package main

import (
	"compress/gzip"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/bench/measure"
)

// These regressions have no network: their goroutines compete only for CPU time.

// runSpawnStop has the form of a stress test: 300 workers compute until a flag
// is set, 100 ms after the last has been created.
func runSpawnStop(measure.Result) {
	var stop atomic.Bool
	var workers sync.WaitGroup
	for range 300 {
		workers.Go(func() {
			for !stop.Load() {
				measure.Burn(10)
			}
		})
	}
	time.Sleep(100 * time.Millisecond)
	stop.Store(true)
	workers.Wait()
}

// runGzipFanOut starts 800 compressions beside an idle 10 ms ticker. Each holds
// its compressor's tables until it ends, so memory follows how many are interleaved.
func runGzipFanOut(measure.Result) {
	ticks := time.Tick(10 * time.Millisecond)
	measure.Background(1, func() { <-ticks })
	text := make([]byte, 128<<10)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range text {
		text[i] = 'a' + byte(random.IntN(16))
	}
	time.Sleep(30 * time.Millisecond) // so that the ticker is established
	var compressions sync.WaitGroup
	for range 800 {
		compressions.Go(func() {
			compressor := gzip.NewWriter(io.Discard)
			measure.Must(compressor.Write(text))
			measure.Check(compressor.Close())
		})
	}
	compressions.Wait()
}

// runMutexRefresh measures lock-holder preemption. Twice a second, a writer
// computes for 8 ms under a mutex that a reader polls, beside 48 busy workers.
func runMutexRefresh(r measure.Result) {
	var mu sync.Mutex
	var longestHold atomicMax
	getBatchRate := measure.Background(48, func() {
		measure.Burn(5000)
		time.Sleep(2 * time.Millisecond)
	})
	measure.Background(1, func() {
		time.Sleep(500 * time.Millisecond)
		mu.Lock()
		acquired := time.Now()
		measure.Burn(8000)
		longestHold.observeSince(acquired)
		mu.Unlock()
	})
	repeatFor(runDuration, func() {
		time.Sleep(2 * time.Millisecond)
		mu.Lock()
		defer mu.Unlock()
	})
	r["longest_hold_ms"], r["batch_per_s"] = longestHold.loadMilliseconds(), getBatchRate()
}

// runBigRead checksums 1 MiB reads from the page cache on 32 goroutines. The
// system calls are long but CPU-bound, so handing off their Ps only adds threads.
func runBigRead(r measure.Result) {
	const readerCount, blockSize = 32, 1 << 20
	file := measure.Must(os.CreateTemp("", "bench"))
	measure.Check(os.Remove(file.Name()))
	measure.Must(file.Write(make([]byte, readerCount*blockSize)))
	expectedChecksum := crc32.ChecksumIEEE(make([]byte, blockSize))
	var getRates [readerCount]func() float64
	for i := range getRates {
		block := make([]byte, blockSize)
		getRates[i] = measure.Background(1, func() {
			measure.Must(file.ReadAt(block, int64(i*blockSize)))
			measure.Expect(crc32.ChecksumIEEE(block), expectedChecksum)
		})
	}
	time.Sleep(time.Second)
	for _, getRate := range getRates {
		r["blocks_per_s"] += getRate()
	}
}

// runPipeCopy measures a producer and a consumer that compute for 300 µs a chunk
// and meet in an io.Pipe, beside repeated fan-outs of 100 jobs of 1 ms.
func runPipeCopy(r measure.Result) {
	measure.Background(1, func() {
		var jobs sync.WaitGroup
		for range 100 {
			jobs.Go(func() { measure.Burn(1000) })
		}
		jobs.Wait()
	})
	time.Sleep(50 * time.Millisecond) // so that a fan-out is in progress
	source, sink := io.Pipe()
	start := time.Now()
	go func() {
		repeatFor(runDuration, func() {
			measure.Burn(300)
			measure.Must(sink.Write([]byte{1}))
		})
		measure.Check(sink.Close())
	}()
	chunkCount := measure.Must(io.Copy(burningWriter{us: 300}, source))
	r["chunks_per_s"] = float64(chunkCount) / time.Since(start).Seconds()
}

// A burningWriter computes for us microseconds in each Write.
type burningWriter struct{ us int }

func (w burningWriter) Write(chunk []byte) (int, error) {
	measure.Burn(w.us)
	return len(chunk), nil
}

// runRespawn measures starvation among 32 spawn chains, in which each goroutine
// computes for 20 µs and then creates its successor.
func runRespawn(r measure.Result) {
	const chainCount = 32
	deadline := time.Now().Add(2500 * time.Millisecond)
	var longestWait atomicMax
	var chains sync.WaitGroup
	var runLink func(created time.Time)
	runLink = func(created time.Time) {
		longestWait.observeSince(created)
		if time.Now().Before(deadline) {
			measure.Burn(20)
			go runLink(time.Now())
		} else {
			chains.Done()
		}
	}
	chains.Add(chainCount)
	for range chainCount {
		go runLink(time.Now())
	}
	chains.Wait()
	r["longest_wait_ms"] = longestWait.loadMilliseconds()
}

// runYieldLoop times a channel exchange while a Gosched loop is runnable for each P.
func runYieldLoop(measure.Result) {
	measure.Background(procs(), runtime.Gosched)
	exchange(100_000, 2, func() {})
}

// runSleepLoop measures the CPU time of polling with 50 µs sleeps. Stock Go
// rounds each up to about 1 ms, so precise timers multiply the wake-ups.
func runSleepLoop(measure.Result) {
	repeatFor(runDuration, func() { time.Sleep(50 * time.Microsecond) })
}
