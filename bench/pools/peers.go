package main

import (
	"github.com/alitto/pond/v2"
	"github.com/panjf2000/ants/v2"

	"github.com/magpie-sched/magpie/bench/measure"
)

// pools holds each library's ways to run a task that has no result.
var pools = map[string]variant{
	"ants/closure": func(size int, task func(int)) func(int) {
		return closures(measure.Must(ants.NewPool(size)).Submit, task)
	},
	"ants/func": func(size int, task func(int)) func(int) {
		return checked(measure.Must(ants.NewPoolWithFuncGeneric(size, task)).Invoke)
	},
	"ants/prealloc": func(size int, task func(int)) func(int) {
		options := ants.Options{PreAlloc: true, DisablePurge: true}
		return checked(measure.Must(ants.NewPoolWithFuncGeneric(size, task, ants.WithOptions(options))).Invoke)
	},
	"ants/multi": func(size int, task func(int)) func(int) {
		const shards = 4
		return checked(measure.Must(ants.NewMultiPoolWithFuncGeneric(shards, max(size/shards, 1), task, ants.RoundRobin)).Invoke)
	},
	"pond/unbounded": pondWithQueue(pond.Unbounded),
	"pond/queue":     pondWithQueue(1024),
	"pond/direct":    pondWithQueue(0),
}

func pondWithQueue(length int) variant {
	return func(size int, task func(int)) func(int) {
		return closures(pond.NewPool(size, pond.WithQueueSize(length), pond.WithoutPanicRecovery()).Go, task)
	}
}

func closures(submit func(func()) error, task func(int)) func(int) {
	return func(i int) { measure.Check(submit(func() { task(i) })) }
}

func checked(invoke func(int) error) func(int) {
	return func(i int) { measure.Check(invoke(i)) }
}
