//go:build linux

package main

import (
	"errors"
	"math/rand/v2"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

const longestNap = 3 * time.Millisecond

func sleepAtLeast(d time.Duration) {
	start := time.Now()
	time.Sleep(d)
	expect("time by which a sleep was short", max(d-time.Since(start), 0), 0)
}

func sleep(random *rand.Rand) {
	longest := within(random, longestNap)
	together(upTo(random, 100), func(i int) { sleepAtLeast(longest / time.Duration(i+1)) })
}

// raceTimers stops timers, or brings them forward from far away, just as they
// fire. Each must either fire once or be stopped.
func raceTimers(random *rand.Rand) {
	n, delay := upTo(random, 100), within(random, longestNap)
	var pending sync.WaitGroup
	var settled atomic.Int64
	settle := func() {
		settled.Add(1)
		pending.Done()
	}
	pending.Add(2 * n)
	together(n, func(i int) {
		near, far := time.AfterFunc(delay, settle), time.AfterFunc(time.Hour, settle)
		time.Sleep(2 * delay * time.Duration(i) / time.Duration(n))
		if near.Stop() {
			settle()
		}
		expect("a distant timer is pending", far.Reset(delay/8), true)
	})
	pending.Wait()
	expect("timers fired or stopped", settled.Load(), int64(2*n))
}

// readDeadline has a timer wake a goroutine that waits in the poller.
func readDeadline(random *rand.Rand) {
	reader, writer, err := os.Pipe()
	check(err)
	check(reader.SetReadDeadline(time.Now().Add(within(random, longestNap))))
	_, err = reader.Read(make([]byte, 1))
	expect("a silent pipe times out", errors.Is(err, os.ErrDeadlineExceeded), true)
	check(errors.Join(reader.Close(), writer.Close()))
}
