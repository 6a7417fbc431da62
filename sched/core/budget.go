package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A budget limits how far one P departs from stock Go's order.
//
// Invariant "budget": over time, short work takes at most 2/7 of the P ahead of
// other work, or 8/17 ahead of batch work alone. So every goroutine keeps 70% of
// its rate, and batch work half. The test is CPU demand and never waiting time,
// so one late preemption cannot start a saturation that sustains itself.
type budget struct {
	short           rateLimit
	overruns        rateLimit // event-driven bursts that outlast the short slice
	failureCount    int       // see scoreOutcome
	firstFailureAt  int64
	saturationShift int // of the last
	// What short work would have cost since a time, while the P is saturated.
	observedCost, observedSince int64
}

// What a nanosecond of short work costs, in eighths, by the work that it delays.
const (
	costDelayingNone  = 10 // a P that is 4/5 full of short work has nothing to gain
	costDelayingBatch = 17
	costDelayingOther = 28
)

const (
	// shortBurst admits 10 ms of short work at once, one time slice of stock Go.
	shortBurst = 25 * millisecond
	// Each saturation that follows another within repeatWindow lasts twice as long,
	// and leaves half the burst. So one storm of requests costs little, while work
	// that keeps saturating runs in stock Go's order 99% of the time.
	minSaturationTime  = 20 * millisecond
	maxSaturationShift = 5
	repeatWindow       = 100 * millisecond
	// preemptionCost is about what the monitor's wake-up and the signal take.
	preemptionCost = 20 * microsecond

	// Overruns keep their position while they take under 1/overrunCost of the P.
	overrunCost  = 4
	overrunBurst = 80 * millisecond
	// maxSuspendedOverruns bounds the jobs that are in progress only for their priority,
	// unless short slices between them serve events.
	maxSuspendedOverruns = 2
	// maxFailureCount is seldom reached by chance while every other slice serves an event.
	maxFailureCount = 16
)

func (p *P) isSaturated() bool { return p.saturatedUntil.LoadOwned() > p.now }

// chargeShort charges time that ran ahead of its turn.
func (p *P) chargeShort(t host.Thread, runTime int64) {
	p.budget.short.charge(p.now, runTime*p.getShortCost(t)/8, shortBurst)
	if p.budget.short.isExhausted(p.now) && !p.isSaturated() {
		p.saturate(t)
	}
}

func (p *P) getShortCost(t host.Thread) int64 {
	if t.GetMarkCycle() != 0 {
		return costDelayingOther
	}
	occupied := p.getOccupied()
	if occupied&foregroundLevels == 0 && t.GetGlobalLength() == 0 {
		return costDelayingNone
	}
	for _, g := range [...]host.G{p.suspended.Newest(t), p.peekOldest(t, Normal), p.peekOldest(t, Tree)} {
		if g != 0 && !getTask(t, g).isBatch() {
			return costDelayingOther
		}
	}
	return costDelayingBatch
}

// saturate returns the P to stock Go's order for a time, or keeps it there.
func (p *P) saturate(t host.Thread) {
	b, until := &p.budget, p.saturatedUntil.LoadOwned()
	if until <= p.now {
		p.Counts[counters.Saturations]++
		if b.saturationShift = min(b.saturationShift+1, maxSaturationShift); p.now-until > repeatWindow {
			b.saturationShift = 0
		}
	}
	until = max(until, p.now+minSaturationTime<<b.saturationShift)
	p.saturatedUntil.StoreRelaxed(t, until)
	b.short.opensAt, b.observedCost, b.observedSince = until-shortBurst>>b.saturationShift, 0, p.now
}

// observeSaturated is told of an event-driven burst that has run in stock Go's
// order. If such work would saturate the P again, there is no need to try.
func (p *P) observeSaturated(t host.Thread, burst int64) {
	b := &p.budget
	b.observedCost += min(burst, p.s.shortSlice) * p.getShortCost(t) / 8
	if elapsed := p.now - b.observedSince; elapsed >= minSaturationTime/2 && b.observedCost >= elapsed {
		p.saturate(t)
	}
	if burst < p.s.shortSlice {
		p.scoreOutcome(t, servedEvent)
	} else {
		p.scoreOutcome(t, joinedLongWork)
	}
}

func (p *P) chargeOverrun(runTime int64) {
	overruns := &p.budget.overruns
	overruns.charge(p.now, runTime*overrunCost, overrunBurst)
	overruns.opensAt = min(overruns.opensAt, p.now+overrunBurst)
}

// areOverrunsRare reports whether work that proves long may keep the position
// that it got as short work. It may hold a lock, or be about to finish.
func (p *P) areOverrunsRare() bool {
	return !p.budget.overruns.isExhausted(p.now) && p.s.isOn(settings.LockBoost)
}

// A sliceOutcome says whether its priority did a short slice any good.
type sliceOutcome uint8

const (
	undecided      sliceOutcome = iota
	servedEvent                 // it went back to the network, or did not come from there
	joinedLongWork              // it overran, or woke a goroutine of the work that it preempted
)

// scoreOutcome saturates the P if two short slices in three join long work, and they
// are many or long. Priority then only starts jobs early or breaks up batches.
func (p *P) scoreOutcome(t host.Thread, outcome sliceOutcome) {
	b := &p.budget
	switch outcome {
	case servedEvent:
		b.failureCount = max(0, b.failureCount-2)
	case joinedLongWork:
		if b.failureCount++; b.failureCount == 1 {
			b.firstFailureAt = p.now
		}
		if b.failureCount < maxFailureCount || !p.s.isOn(settings.Adaptive) {
			return
		}
		if b.failureCount = 0; p.now-b.firstFailureAt < repeatWindow/2 || !p.areOverrunsRare() {
			p.saturate(t)
		}
	}
}
