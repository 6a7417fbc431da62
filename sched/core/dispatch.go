package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Invariant "progress": Suspended holds up the queues below it for at most
// maxRenewalCount quanta at a time, and chains or timers that keep renewing their
// time slice, as they can in stock Go, for one.
const maxRenewalCount = 3

// Pick returns the P's next goroutine, or zero if it has none, and whether that
// inherits the time slice.
func (p *P) Pick(t host.Thread) (g host.G, inheritsSlice bool) {
	p.refreshClock(t)
	if p.picked = p.continueSlice(t); p.picked != 0 {
		return p.picked, true
	}
	p.endSlice(t)
	for {
		g, source := p.choose(t)
		if g == 0 {
			p.becomeIdle(t)
			return 0, false
		}
		if task := getTask(t, g); !p.s.IsHolding(t) || !p.s.holdForQuota(t, g, task) {
			p.startSlice(t, task, source)
			p.picked = g
			return g, false
		}
	}
}

// IsInGroup reports whether the last run went untimed. The host may then call Pick
// without its own checks, such as of timers, which can wait for the end of the group.
func (p *P) IsInGroup() bool { return p.sampler.skipCount != 0 }

// InvalidateClock is called when the owner has spent time between runs, as on a timer.
func (p *P) InvalidateClock() { p.isStale = p.running == 0 }

func (p *P) becomeIdle(t host.Thread) {
	if p.samples[0].site|p.samples[1].site != 0 {
		p.finishWakeSamples(t)
	}
	p.isStale, p.needsWake = true, false
	p.sliceStart.StoreRelaxed(t, p.now&^classMask)
}

// continueSlice returns the goroutine in the next slot, if it inherits the slice.
func (p *P) continueSlice(t host.Thread) host.G {
	g, slice := p.next.Peek(t), &p.slice
	if g == 0 || p.hasFiredTimer || slice.class == noSlice || slice.class >= workerClass || p.now >= slice.end && (slice.isLimited || p.isOverdue()) {
		return 0
	}
	task := getTask(t, g)
	switch {
	case (task.level == Background) != (slice.class == backgroundClass), p.ShouldInvert():
		return 0
	case slice.class == shortClass:
	case p.hasShortWork(t), task.level == Tree && p.isChainDue():
		return 0
	}
	if !p.next.Take(t, g) {
		return 0
	}
	task.origin = counters.FromNext
	return g
}

func (p *P) hasShortWork(t host.Thread) bool {
	return p.getOccupied().has(Short) || p.s.hasUrgent.Load(t) != 0 && !p.isSaturated()
}

// choose takes the goroutine that is to start a time slice. A level may turn out
// to be empty, since thieves take from it.
func (p *P) choose(t host.Thread) (host.G, Level) {
	if p.hasShortWork(t) {
		if g := p.takeShort(t); g != 0 {
			return g, Short
		}
	}
	if p.spawning.drainUntil != 0 {
		if g := p.continueDrain(t); g != 0 {
			return g, Normal
		}
	}
	if p.getOccupied().has(Suspended) && p.now < p.resumeUntil {
		if g := p.take(t, Suspended); g != 0 {
			return g, Suspended
		}
	}
	p.resumeUntil, p.budget.suspendedOverruns = p.now+maxRenewalCount*p.s.quantum.Load(t), 0
	if p.isGlobalDue(t) {
		if g := p.pullGlobal(t); g != 0 {
			return g, getTask(t, g).level
		}
	}
	if p.backgroundLag >= backgroundLag {
		if g := p.takeIfOccupied(t, Background); g != 0 {
			return g, Background
		}
	}
	if p.isPromotionDue() {
		p.promoteFromTree(t)
	}
	if p.getOccupied().has(Normal) && !p.isTreeFirst(t) {
		if g := p.take(t, Normal); g != 0 {
			return g, Normal
		}
	}
	if p.getOccupied() == 0 && !p.s.isOn(settings.GlobalFirst) {
		return 0, Normal // the host goes on to the global queue, the poller and other Ps
	}
	var g host.G
	if !p.isTreeFirst(t) {
		g = p.pullGlobalBatch(t)
	}
	if g == 0 && p.getOccupied().has(Tree) {
		g, p.spawning.servedAt = p.take(t, Tree), p.now
	}
	if g == 0 {
		g = p.takeIfOccupied(t, Normal)
	}
	if g == 0 && p.getOccupied().has(Suspended) {
		if g = p.take(t, Suspended); g != 0 {
			return g, Suspended
		}
	}
	if g == 0 && p.getOccupied().has(Background) {
		g = p.takeBackgroundLast(t)
	}
	if g == 0 {
		return 0, Normal
	}
	return g, getTask(t, g).level
}

// takeBackgroundLast first looks where a P with no work would.
func (p *P) takeBackgroundLast(t host.Thread) host.G {
	if t.HasNetworkWaiters() {
		t.PollNetwork()
	}
	for _, level := range [...]Level{Short, Normal} {
		if g := p.takeIfOccupied(t, level); g != 0 {
			return g
		}
	}
	if g := p.stealForeground(t); g != 0 {
		return g
	}
	return p.take(t, Background)
}

func (p *P) takeIfOccupied(t host.Thread, level Level) host.G {
	if !p.getOccupied().has(level) {
		return 0
	}
	return p.take(t, level)
}

func (p *P) takeShort(t host.Thread) host.G {
	if !p.getOccupied().has(Short) && p.s.hasUrgent.Load(t) != 0 {
		p.pullUrgent(t)
	}
	g := p.takeIfOccupied(t, Short)
	for ; g != 0 && p.isSaturated(); g = p.take(t, Short) {
		p.Enqueue(t, g) // which now puts it in Normal
	}
	return g
}
