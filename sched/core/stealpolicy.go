package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
	"github.com/magpie-sched/magpie/sched/topology"
)

// The optional steal policies say which victim a thief tries first, how much it
// takes and, in stealfilter.go, when it takes nothing. The rest of the package
// reaches them only behind Scheduler.hasStealPolicy.

// The values of the steal and victim settings.
const (
	stealHalf, stealQuarter    = 0, 1
	victimInOrder, victimIsHot = 1, 2
)

// takeByPolicy fills the thief's batch from a FIFO level, and returns its length.
// Only a fallback steal reaches past the window.
func (p *P) takeByPolicy(t host.Thread, victim *P, level Level, isFallback bool) int {
	batch, q := p.storage.stolen[:], victim.getFIFO(level)
	if amount := p.s.settings.Of[settings.Steal]; amount != stealHalf {
		length, limit := victim.countLevel(t, level), 1
		if amount == stealQuarter {
			limit = max(1, (length+3)/4) // rounded up, so that a lone goroutine can be stolen
		}
		if limit < min(len(batch), (length+1)/2) {
			p.Counts[counters.CappedSteals]++
			batch = batch[:limit]
		}
	}
	window := p.getWindow()
	if window == 0 {
		return q.takeHalf(t, batch)
	}
	count := q.window.TakeHalf(t, batch)
	if count == 0 && isFallback {
		count = q.takeHalf(t, batch[:min(len(batch), window)])
	}
	return count
}

// stealPreferred tries the victims that the settings prefer, ahead of Go's random
// passes, which stay complete. It never takes a victim's next goroutine.
func (p *P) stealPreferred(t host.Thread) (g host.G) {
	storeChanged(t, &p.filter.isSearching, 1)
	if p.s.isNUMA {
		g = p.stealNearest(t, topology.SameCache, topology.OtherNode)
	}
	if g == 0 && p.thief.hint != 0 {
		g = p.stealHinted(t)
	}
	procCount := t.GetProcCount()
	switch order := p.s.settings.Of[settings.Victim]; {
	case g != 0:
	case order == victimInOrder:
		for step := 1; step < procCount && g == 0; step++ {
			g = p.tryVictim(t, (p.index+step)%procCount, counters.ChosenHits)
		}
	case order == victimIsHot:
		g = p.tryVictim(t, p.findHottest(t), counters.ChosenHits)
	}
	if g == 0 && p.s.isNUMA {
		g = p.stealNearest(t, topology.OtherNode, topology.Unreachable)
	}
	return g
}

// tryVictim probes one P, and counts a hit under key.
func (p *P) tryVictim(t host.Thread, index int, key counters.Key) host.G {
	if index == p.index {
		return 0
	}
	g := p.StealFrom(t, getProc(t, t.GetProcAt(index)), false)
	if g != 0 {
		p.Counts[key]++
	}
	return g
}

// findHottest returns the index of the P with the most work, or the thief's own.
// A P that is searching has only just got its work.
func (p *P) findHottest(t host.Thread) int {
	hottest, maxLength := p.index, 0
	for index := range t.GetProcCount() {
		victim := getProc(t, t.GetProcAt(index))
		if length := victim.CountQueued(t); length > maxLength && victim.filter.isSearching.Load(t) == 0 {
			hottest, maxLength = index, length
		}
	}
	return hottest
}

func (p *P) getDistance(t host.Thread, other *P) topology.Distance {
	return p.Location.GetDistance(other.Location, t.GetNodeDistance(p.Location.Node, other.Location.Node))
}

// stealNearest tries the Ps whose distance is at least from and below to, nearest first.
func (p *P) stealNearest(t host.Thread, from, to topology.Distance) host.G {
	procCount := t.GetProcCount()
	start := int(t.Random() % uint32(procCount))
	for current, next := from, to; current < to; current, next = next, to {
		for step := range procCount {
			index := (start + step) % procCount
			if distance := p.getDistance(t, getProc(t, t.GetProcAt(index))); distance > current {
				next = min(next, distance)
			} else if distance == current {
				if g := p.tryVictim(t, index, counters.NearestHits); g != 0 {
					return g
				}
			}
		}
	}
	return 0
}

// A stealHint names a P that had work: its index below, and the time above, in
// ticks of about a microsecond. Zero is no hint.
type stealHint uint64

const (
	hintTickShift = 10
	hintLifetime  = millisecond >> hintTickShift
)

func toHintTick(now int64) uint32 { return uint32(now>>hintTickShift) | 1 }

func (p *P) stealHinted(t host.Thread) host.G {
	index, age := int(uint32(p.thief.hint)), toHintTick(p.now)-uint32(p.thief.hint>>32)
	if p.thief.hint = 0; index >= t.GetProcCount() || age > hintLifetime {
		p.Counts[counters.StaleHints]++
		return 0
	}
	return p.tryVictim(t, index, counters.HintHits)
}

func (p *P) recordPolicySteal(t host.Thread, victim *P, isFallback bool) {
	if isFallback {
		p.Counts[counters.FallbackSteals]++
		victim.filter.isForcedOpen.Store(t, 0)
	}
	if p.s.isOn(settings.Hint) {
		p.thief.hint = stealHint(toHintTick(p.now))<<32 | stealHint(uint32(victim.index))
	}
	if !p.s.isNUMA {
		return
	}
	switch p.getDistance(t, victim) {
	case topology.SameCache:
		p.Counts[counters.CacheSteals]++
	case topology.SameNode:
		p.Counts[counters.NodeSteals]++
	default:
		p.Counts[counters.RemoteSteals]++
	}
}
