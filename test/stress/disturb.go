//go:build linux

package main

import (
	"io"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/metrics"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

// resize sets GOMAXPROCS from 1 to 64, and favours the small values.
func resize(random *rand.Rand) {
	procs := 1 + random.IntN(1<<random.IntN(7))
	runtime.GOMAXPROCS(procs)
	expect("GOMAXPROCS", runtime.GOMAXPROCS(0), procs)
	time.Sleep(within(random, 200*time.Millisecond))
}

// collect waits for a cleanup, which takes a full cycle and a system goroutine.
func collect(random *rand.Rand) {
	for {
		cleaned := make(chan struct{})
		runtime.AddCleanup(new(cell), func(c chan struct{}) { close(c) }, cleaned)
		runtime.GC()
		select {
		case <-cleaned:
			time.Sleep(within(random, 300*time.Millisecond))
			return
		case <-time.After(100*time.Millisecond + within(random, time.Second)):
			// A preempted frame has kept it alive, or Go has left it on a P that
			// went out of use, as stock Go does too.
		}
	}
}

// recordTrace leaves gaps, as tracing changes the paths that the scheduler takes.
func recordTrace(random *rand.Rand) {
	out := io.Discard
	if *traceDir != "" {
		file := must(os.CreateTemp(*traceDir, "*.trace"))
		defer func() { check(file.Close()) }()
		out = file
	}
	check(trace.Start(out))
	time.Sleep(within(random, 300*time.Millisecond))
	trace.Stop()
	time.Sleep(within(random, 2*time.Second))
}

// profile interrupts with SIGPROF, then reads every stack and every metric.
func profile(random *rand.Rand) {
	rate := random.IntN(2) * 1000
	runtime.SetBlockProfileRate(rate)
	runtime.SetMutexProfileFraction(rate)
	check(pprof.StartCPUProfile(io.Discard))
	time.Sleep(within(random, 500*time.Millisecond))
	pprof.StopCPUProfile()
	check(pprof.Lookup("goroutine").WriteTo(io.Discard, random.IntN(3)))

	var samples []metrics.Sample
	for _, d := range metrics.All() {
		samples = append(samples, metrics.Sample{Name: d.Name})
	}
	metrics.Read(samples)
	for _, s := range samples {
		expect("a value for "+s.Name, s.Value.Kind() != metrics.KindBad, true)
	}
	time.Sleep(within(random, 500*time.Millisecond))
}
