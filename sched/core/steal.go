package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A thief is what a P keeps for its own stealing.
type thief struct {
	isAwoken    bool // its thread was woken to search, and has found nothing yet
	searchStart int64
	hint        stealHint
}

const (
	// nextGraceTime is how long a thief lets a P get to its next goroutine itself.
	// The kernel adds its timer slack, as it does for stock Go.
	nextGraceTime = 3 * microsecond
	// foregroundProbeCount is how many Ps one with only background work tries first.
	foregroundProbeCount = 4
)

// BeginSearch is called before the host's passes over the other Ps. It returns
// a goroutine if a victim that the settings prefer had one.
func (p *P) BeginSearch(t host.Thread) host.G {
	p.now = t.Now()
	p.thief.searchStart = p.now
	if p.s.hasStealPolicy {
		return p.stealPreferred(t)
	}
	return 0
}

// EndSearch follows each BeginSearch, and returns the time.
func (p *P) EndSearch(t host.Thread, hasFound bool) int64 {
	now := t.Now()
	elapsed := uint64(now - p.thief.searchStart)
	p.Counts[counters.Searches]++
	p.Counts[counters.SearchTime] += elapsed
	if p.now, p.isStale, p.sampler = now, !hasFound, (clockSampler{}); !hasFound {
		p.Counts[counters.SpinTime] += elapsed
	}
	if p.s.hasStealPolicy {
		storeChanged(t, &p.filter.isSearching, 0)
	}
	return now
}

// IsStealable reports whether a thief would get anything. It is the one test for
// both halves of Go's search: with a P, and after giving it up. Any thread may
// call it.
func (p *P) IsStealable(t host.Thread) bool {
	return p.HasWork(t) && p.reservedAt.Load(t) == 0 && (!p.s.hasStealPolicy || p.passesFilter(t))
}

// StealFrom takes from the victim's most urgent level, and with canTakeNext, as a
// last resort, the goroutine that the victim would run next.
func (p *P) StealFrom(t host.Thread, victim *P, canTakeNext bool) host.G {
	p.Counts[counters.Probes]++
	if !victim.HasWork(t) {
		return 0
	}
	if victim.reservedAt.Load(t) != 0 {
		p.Counts[counters.RefusedReserved]++
		return 0
	}
	isFallback := false
	if p.s.hasStealPolicy {
		var isAllowed bool
		if isAllowed, isFallback = p.applyFilter(t, victim); !isAllowed {
			return 0
		}
	}
	g, count := p.stealLevels(t, victim, victim.findWaiting(t), isFallback)
	if g == 0 && canTakeNext {
		g, count = p.stealNext(t, victim), 1
	}
	if g == 0 {
		return 0
	}
	p.Counts[counters.Hits]++
	p.Counts[counters.Moved] += uint64(count)
	p.recordSteal(t, victim, count, isFallback)
	return g
}

func (p *P) recordSteal(t host.Thread, victim *P, count int, isFallback bool) {
	p.StealSizes.Record(t, count)
	if !isFallback && t.GetMarkCycle() != 0 {
		p.Counts[counters.MarkingSteals]++
	}
	if p.s.hasStealPolicy {
		p.recordPolicySteal(t, victim, isFallback)
	}
}

// stealLevels takes half of the first of the levels that yields anything, or of a
// LIFO level the oldest, which in a tree stands for most of the work. It returns
// the oldest goroutine that it took, and queues the others.
func (p *P) stealLevels(t host.Thread, victim *P, levels levelSet, isFallback bool) (oldest host.G, count int) {
	level, batch := Short, p.storage.stolen[:]
	for ; count == 0 && levels>>level != 0; level++ {
		if !levels.has(level) {
			continue
		}
		switch q := victim.getFIFO(level); {
		case q == nil:
			batch[0] = victim.stealOldest(t, level)
			count = int(toInt64(batch[0] != 0))
		case p.s.hasStealPolicy:
			count = p.takeByPolicy(t, victim, level, isFallback)
		default:
			count = q.takeHalf(t, batch)
		}
		if count == 0 {
			p.Counts[counters.LostRaces]++
		}
	}
	if count == 0 {
		return 0, 0
	}
	for i, g := range batch[:count] {
		if getTask(t, g).origin = counters.FromSteal; i != 0 {
			p.Enqueue(t, g)
		}
	}
	return batch[0], count
}

// stealOldest removes the oldest goroutine of a level. Any thread may call it.
func (p *P) stealOldest(t host.Thread, level Level) host.G {
	q := p.getFIFO(level)
	if q == nil {
		return p.getDeque(level).TakeOldest(t)
	}
	var batch [1]host.G
	if q.takeHalf(t, batch[:]) == 0 {
		return q.window.TakeOldest(t)
	}
	return batch[0]
}

func (p *P) stealNext(t host.Thread, victim *P) host.G {
	g := victim.next.Peek(t)
	if g == 0 {
		return 0
	}
	if _, isInSyscall := t.GetSyscallID(victim.handle); !isInSyscall {
		t.Sleep(nextGraceTime)
	}
	if !victim.next.Take(t, g) {
		p.Counts[counters.LostRaces]++
		return 0
	}
	getTask(t, g).origin = counters.FromSteal
	return g
}

// stealForeground finds other work for a P that has only background work.
func (p *P) stealForeground(t host.Thread) host.G {
	if !p.s.isOn(settings.Balance) {
		return 0
	}
	procCount := t.GetProcCount()
	start := int(t.Random() % uint32(procCount))
	for i := range min(procCount, foregroundProbeCount) {
		victim := getProc(t, t.GetProcAt((start+i)%procCount))
		if victim == p || !victim.IsStealable(t) {
			continue
		}
		if g, count := p.stealLevels(t, victim, victim.findWaiting(t)&^Background.toSet(), false); g != 0 {
			p.Counts[counters.Rebalanced] += uint64(count)
			p.recordSteal(t, victim, count, false)
			p.assignLevel(t, getTask(t, g))
			return g
		}
	}
	return 0
}
