//go:build linux && amd64

package main

import (
	"runtime"
	"time"

	"github.com/magpie-sched/magpie/test/guest/plan"
)

// procs follows GOMAXPROCS through a lull and then a rush.
func procs() plan.Figures {
	const patience = time.Minute
	start := runtime.GOMAXPROCS(0)
	for end := time.Now().Add(patience); runtime.GOMAXPROCS(0) > 2 && time.Now().Before(end); {
		time.Sleep(50 * time.Millisecond)
	}
	lull := runtime.GOMAXPROCS(0)
	end := time.Now().Add(patience)
	together(32, func(int) {
		for runtime.GOMAXPROCS(0) < start && time.Now().Before(end) {
			work(100_000)
		}
	})
	return plan.Figures{"start": float64(start), "lull": float64(lull), "rush": float64(runtime.GOMAXPROCS(0))}
}
