// Pools runs the same tasks with the go statement and with each setting of two
// goroutine pools. Its workloads are named TASK/go and TASK/LIBRARY/VARIANT/SIZE.
package main

import (
	"fmt"
	"runtime"
	"sync"

	"github.com/magpie-sched/magpie/bench/measure"
)

// A batch is a number of tasks that each compute for us microseconds.
type batch struct{ tasks, us int }

var batches = map[string]batch{
	"tiny": {tasks: 1_000_000},
	"10us": {tasks: 80_000, us: 10},
	"1ms":  {tasks: 800, us: 1000},
}

// A variant sets up one way to run task on size workers.
type variant func(size int, task func(int)) (submit func(int))

func main() {
	procs := runtime.GOMAXPROCS(0)
	workloads := map[string]func(measure.Result){}
	for name, b := range batches {
		workloads[name+"/go"] = b.runWith(goStatement, 0)
		for pool, v := range pools {
			for _, size := range []int{procs, 4 * procs, 32 * procs, 1024, 50_000} {
				workloads[fmt.Sprintf("%s/%s/%d", name, pool, size)] = b.runWith(v, size)
			}
		}
	}
	measure.Main(workloads)
}

func goStatement(_ int, task func(int)) func(int) {
	return func(i int) { go task(i) }
}

func (b batch) runWith(v variant, size int) func(measure.Result) {
	return func(measure.Result) {
		done := make([]bool, b.tasks)
		var wg sync.WaitGroup
		wg.Add(b.tasks)
		submit := v(size, func(i int) {
			measure.Burn(b.us)
			done[i] = true
			wg.Done()
		})
		for i := range b.tasks {
			submit(i)
		}
		wg.Wait()
		for _, ok := range done {
			measure.Expect(ok, true)
		}
	}
}
