package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Go runs a mark worker ahead of every queue. Short work goes ahead of the worker
// in turn, so by invariant "budget" the worker keeps 5/7 of its P. Allocating
// goroutines assist for the rest as they always do, so the heap goal stands.

// A WorkerMode says why the collector runs a mark worker.
type WorkerMode uint8

// The modes.
const (
	DedicatedWorker WorkerMode = iota
	FractionalWorker
	IdleWorker
)

func (p *P) canWorkerYield(t host.Thread) bool {
	return p.s.isOn(settings.GCYield) && (!p.s.hasStealPolicy || !p.isReservedForGC(t))
}

// PickBeforeWorker is Pick for short work alone, while the collector marks.
func (p *P) PickBeforeWorker(t host.Thread) (g host.G, inheritsSlice bool) {
	if !p.canWorkerYield(t) {
		return 0, false
	}
	p.refreshClock(t)
	if p.slice.class == shortClass {
		if p.picked = p.continueSlice(t); p.picked != 0 {
			return p.picked, true
		}
		p.endSlice(t)
	}
	if !p.hasShortWork(t) {
		return 0, false
	}
	p.endSlice(t)
	if g = p.takeShort(t); g != 0 {
		p.Counts[counters.GCYields]++
		p.startSlice(t, getTask(t, g), Short)
		p.picked = g
	}
	return g, false
}

// PickWorker starts a time slice for the mark worker g, before BeginRun.
func (p *P) PickWorker(t host.Thread, g host.G, mode WorkerMode) {
	task := getTask(t, g)
	p.refreshClock(t)
	p.endSlice(t)
	task.wake()
	task.origin, task.Burst, p.picked = counters.FromGlobal, p.s.shortSlice, g
	p.slice = timeSlice{start: p.now, end: p.now + p.s.getMaxSlice(), class: workerClass, source: Normal}
	isReserved := mode == DedicatedWorker && p.s.isOn(settings.GCReserve) && p.reserveForGC(t)
	if mode != IdleWorker && !p.canWorkerYield(t) {
		p.slice.class = pinnedClass
	}
	p.publishSlice(t)
	p.planVisit(t, task)
	// The P marks until the cycle ends, so work that has waited is better off elsewhere.
	if isReserved || mode == DedicatedWorker && p.GetLongestWait(t, p.now) >= p.s.getMaxSlice() {
		p.migrateAndWake(t)
	}
}

// ShouldWorkerStop reports whether a dedicated worker that has been asked to yield
// returns to the scheduler. If not, it marks to the end of the cycle as in stock
// Go, and the P's goroutines move to the global queue.
func (p *P) ShouldWorkerStop(t host.Thread) bool {
	if p.canWorkerYield(t) {
		return true
	}
	p.migrateAndWake(t)
	return false
}
