// Planted is a program with a known reason for its goroutines to wait.
//
//	planted [-for DURATION] [-trace FILE] [-snapshot FILE] [-profiles DIR] SHAPE
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"time"
)

func main() {
	length := flag.Duration("for", 600*time.Millisecond, "how long to run")
	traceFile := flag.String("trace", "", "write an execution trace to this file")
	snapshot := flag.String("snapshot", "", "write a flight recorder's snapshot to this file")
	profiles := flag.String("profiles", "", "write CPU, block and mutex profiles to this folder")
	flag.Parse()
	start := shapes[flag.Arg(0)]
	if start == nil {
		log.Fatalf("no shape %q", flag.Arg(0))
	}
	if *profiles != "" { // A lock that is already contended would not be sampled.
		runtime.SetBlockProfileRate(1)
		runtime.SetMutexProfileFraction(1)
	}
	start()
	time.Sleep(50 * time.Millisecond) // past the start, which is a burst in every shape

	if *profiles != "" {
		check(pprof.StartCPUProfile(create(filepath.Join(*profiles, "cpu"))))
		defer func() {
			pprof.StopCPUProfile()
			for _, name := range []string{"block", "mutex", "heap"} {
				check(pprof.Lookup(name).WriteTo(create(filepath.Join(*profiles, name)), 0))
			}
		}()
	}
	if *traceFile != "" {
		check(trace.Start(create(*traceFile)))
		defer trace.Stop()
	}
	if *snapshot != "" {
		recorder := trace.NewFlightRecorder(trace.FlightRecorderConfig{MinAge: time.Second})
		check(recorder.Start())
		defer func() {
			_, err := recorder.WriteTo(create(*snapshot))
			check(err)
		}()
	}
	time.Sleep(*length)
}

func create(path string) *os.File {
	f, err := os.Create(path)
	check(err)
	return f
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
