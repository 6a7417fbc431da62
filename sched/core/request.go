package core

import (
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// The monitor cannot foresee a goroutine that starts as short work and runs on,
// or that blocks in a syscall, so a P asks for a visit as each time slice starts.
// Nearly always one is already due by then, and the request is one load.

const (
	// maxVisitInterval is stock Go's for a busy P: just over the 10 ms after which
	// sysmon polls the network.
	maxVisitInterval = 10100 * microsecond
	// An unnoticed overrun delays short work for up to one visit interval, so an
	// interval of 1/overrunRatio of the time between overruns keeps them out of the
	// 99th percentile.
	overrunRatio = 256
)

// requestVisit makes the monitor visit p by when. Any thread may call it.
//
// Invariant "visit": the monitor visits each P by its visitAt. It sets that to
// Never before it reads the P, so it either sees what the caller published before
// this call, or the caller sees Never and makes a new request.
func (p *P) requestVisit(t host.Thread, when int64) {
	if when < p.visitAt.Load(t) {
		p.submitRequest(t, when)
	}
}

func (p *P) submitRequest(t host.Thread, when int64) {
	if !p.advanceVisit(t, when) {
		return
	}
	for isOwner := p.isRequested.Swap(t, 1) == 0; isOwner; {
		head := p.s.requests.Load(t)
		p.nextRequest.StoreRelaxed(t, head)
		isOwner = !p.s.requests.CompareAndSwap(t, head, int64(p.handle))
	}
	p.s.alarm.advance(t, p.visitAt.Load(t)) // which another caller may have lowered before the push
}

// advanceVisit lowers visitAt to when, and reports whether it was later.
func (p *P) advanceVisit(t host.Thread, when int64) bool {
	for {
		if old := p.visitAt.Load(t); when >= old {
			return false
		} else if p.visitAt.CompareAndSwap(t, old, when) {
			return true
		}
	}
}

// isCovered reports whether the monitor would preempt the P for a network event.
func (p *P) isCovered(t host.Thread) bool {
	return p.isPreemptible.Load(t) != 0 && p.s.isCovering.Load(t) != 0
}

// getVisitInterval returns how soon a run that may prove long is to be visited.
func (p *P) getVisitInterval(t host.Thread, now int64) int64 {
	sinceOverrun := now - p.lastOverrun.Load(t)
	if !p.s.isOn(settings.Adaptive) {
		sinceOverrun = 0
	}
	return min(max(sinceOverrun/overrunRatio, 2*p.s.shortSlice), maxVisitInterval)
}

// planVisit requests the visit that the new time slice needs, if the periodic one
// will not do.
func (p *P) planVisit(t host.Thread, task *Task) {
	slice := &p.slice
	interval := p.getVisitInterval(t, p.now)
	if task.Burst >= p.s.shortSlice || task.overrunCount != 0 {
		interval = p.s.shortSlice
	}
	due := slice.end
	switch {
	case hasSpareProc(t):
		if due = Never; interval < maxVisitInterval && isPollerUnattended(t) {
			due = p.now + max(interval, wakeBound)
		}
	case !p.s.canPreempt || p.isSaturated():
	case interval < maxVisitInterval || p.isPreemptible.Load(t) != 0:
		if p.getOccupied().has(Short) || !p.isCovered(t) && t.HasNetworkWaiters() {
			due = min(due, p.now+interval)
		}
		if timer := t.GetNextTimer(p.handle); timer != 0 {
			due = min(due, max(timer, p.now+handOffTime, p.watch.timerOpensAt.Load(t)))
		}
	}
	p.requestVisit(t, due)
}
