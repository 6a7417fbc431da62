// Follow goes through the phases named as its arguments, and prints GOMAXPROCS
// at the start and after each. A phase ends when the number changes, or else
// after long enough for autoprocs to have changed it.
package main

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"time"
)

var patience = flag.Duration("patience", time.Minute, "the longest that a phase lasts")

func main() {
	flag.Parse()
	fmt.Print(runtime.GOMAXPROCS(0))
	for _, phase := range flag.Args() {
		switch phase {
		case "lull":
			untilChange(1, func() { time.Sleep(50 * time.Millisecond) })
		case "rush":
			untilChange(8, func() {})
		case "fix":
			runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		}
		fmt.Print(" ", runtime.GOMAXPROCS(0))
	}
	counts := []metrics.Sample{{Name: "/magpie/procs/lowered:events"}, {Name: "/magpie/procs/raised:events"}}
	metrics.Read(counts)
	fmt.Printf(", lowered %t, raised %t", counts[0].Value.Uint64() > 0, counts[1].Value.Uint64() > 0)
}

func untilChange(goroutines int, step func()) {
	before, end := runtime.GOMAXPROCS(0), time.Now().Add(*patience)
	var all sync.WaitGroup
	for range goroutines {
		all.Go(func() {
			for runtime.GOMAXPROCS(0) == before && time.Now().Before(end) {
				step()
			}
		})
	}
	all.Wait()
}
