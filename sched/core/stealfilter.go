package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Some settings make a thief leave work that it could take. A thread that has
// given up its P applies the same filter, or it would take a P again at once. It
// may then sleep beside runnable work, so the monitor forces a filter open for one
// fallback steal once it has stayed closed for fallbackDelay.

// A stealFilter is one P's state for the optional steal policies.
type stealFilter struct {
	isForcedOpen  host.Word // set by the monitor, and cleared by the thief that uses it
	isSearching   host.Word
	reservedCycle host.Word // the collection for which the gcreserve setting keeps the P
}

const (
	fallbackDelay = wakeBound / 3
	// sweepStealInterval is the least time between steals in the whole process
	// while the collector sweeps, under the gcbreaker setting.
	sweepStealInterval = microsecond / 2
	// noRefusal stands in for the counter of a refusal.
	noRefusal = counters.Count
)

func (s *Scheduler) hasStealFilter() bool {
	return s.isOn(settings.Window) || s.isOn(settings.Imbalance) || s.isOn(settings.GCBreaker) || s.isOn(settings.GCReserve)
}

func (p *P) passesFilter(t host.Thread) bool {
	return p.filter.isForcedOpen.Load(t) != 0 || p.findRefusal(t) == noRefusal
}

// findRefusal returns what keeps every thief from the P's work.
func (p *P) findRefusal(t host.Thread) counters.Key {
	switch threshold := p.s.settings.Of[settings.Imbalance]; {
	case p.s.isOn(settings.GCBreaker) && t.GetMarkCycle() != 0:
		return counters.RefusedMarking
	case p.isReservedForGC(t):
		return counters.RefusedReserve
	case p.getWindow() != 0 && !p.hasWorkInWindow(t):
		return counters.RefusedWindow
	case threshold != 0 && !p.s.isImbalanced(t, threshold):
		return counters.RefusedImbalance
	}
	return noRefusal
}

// applyFilter decides a probe. The refusals that are the thief's own do not outlast
// its search.
func (p *P) applyFilter(t host.Thread, victim *P) (isAllowed, isFallback bool) {
	refusal := victim.findRefusal(t)
	switch {
	case p.isReservedForGC(t):
		refusal = counters.RefusedReserve
	case refusal != noRefusal && victim.filter.isForcedOpen.Load(t) != 0:
		return true, true
	case refusal == noRefusal && p.s.isOn(settings.GCBreaker) && t.IsSweeping() && !p.s.takeSweepSteal(t):
		refusal = counters.RefusedSweeping
	}
	if refusal != noRefusal {
		p.Counts[refusal]++
	}
	return refusal == noRefusal, false
}

func (s *Scheduler) takeSweepSteal(t host.Thread) bool {
	last, now := s.lastSteal.Load(t), t.Now()
	return now-last >= sweepStealInterval && s.lastSteal.CompareAndSwap(t, last, now)
}

// hasWorkInWindow counts a LIFO level whole, since pushLIFO keeps it to the window.
func (p *P) hasWorkInWindow(t host.Thread) bool {
	return p.next.Peek(t) != 0 || p.tree.Len(t)+p.suspended.Len(t)+
		p.short.window.Len(t)+p.normal.window.Len(t)+p.background.window.Len(t) != 0
}

// isImbalanced reports whether the standard deviation of the Ps' queue lengths is
// at least threshold.
func (s *Scheduler) isImbalanced(t host.Thread, threshold int64) bool {
	const maxLength = 1 << 19 // keeps the sums within 64 bits for 4,096 Ps, and passes any threshold
	var count, sum, squares int64
	for p, procCount := s.GetFirstProc(t), t.GetProcCount(); p != nil && p.index < procCount; p = p.GetNextProc(t) {
		length := int64(min(p.CountRunnable(t), maxLength))
		count, sum, squares = count+1, sum+length, squares+length*length
	}
	return count*squares-sum*sum >= threshold*threshold*count*count
}

// visitFilter is the monitor's part. It returns when it needs the next visit.
func (p *P) visitFilter(t host.Thread, now int64) int64 {
	switch closedSince := &p.watch.filterClosedSince; {
	case !hasSpareProc(t) || !p.HasWork(t) || p.findRefusal(t) == noRefusal:
		*closedSince = 0
		p.filter.isForcedOpen.Store(t, 0)
		return now + wakeBound
	case *closedSince == 0:
		*closedSince = now
	case now-*closedSince >= fallbackDelay:
		p.filter.isForcedOpen.Store(t, 1)
	}
	return now + fallbackDelay
}

func (p *P) isReservedForGC(t host.Thread) bool {
	cycle := p.filter.reservedCycle.Load(t)
	return cycle != 0 && cycle == t.GetMarkCycle()
}

// reserveForGC keeps the P for the dedicated worker that it is about to run, if
// fewer than a quarter of the Ps are kept, and reports whether it is kept. It
// stays so until marking ends or it goes idle.
func (p *P) reserveForGC(t host.Thread) bool {
	if p.isReservedForGC(t) {
		return true
	}
	t.LockGlobal() // so that two Ps do not take the last slot
	freeCount := t.GetProcCount() / 4
	for other := p.s.GetFirstProc(t); other != nil; other = other.GetNextProc(t) {
		freeCount -= int(toInt64(other.isReservedForGC(t)))
	}
	if freeCount > 0 {
		p.filter.reservedCycle.Store(t, t.GetMarkCycle())
		p.Counts[counters.ReservedPs]++
	}
	t.UnlockGlobal()
	return freeCount > 0
}
