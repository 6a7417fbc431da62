package model

import (
	"iter"
	"math/bits"

	"github.com/magpie-sched/magpie/internal/sim/machine"
)

// A finding is the outcome of a search.
type finding struct {
	g        *g
	inherits bool
	again    bool // something has changed, so the thread is to start over
}

const (
	passes     = 4
	fewPs      = 8
	stealLines = 3 // the ends of the victim's ring, its slots and the thief's
)

// shuffledPs visits each P once, from a random one by a random stride.
func (s *sim) shuffledPs() iter.Seq[*p] {
	return func(yield func(*p) bool) {
		ps := s.ps
		at, stride := s.Random.Below(len(ps)), s.strides[s.Random.Below(len(s.strides))]
		for range ps {
			if at += stride; at >= len(ps) {
				at -= len(ps)
			}
			if !yield(ps[at]) {
				return
			}
		}
	}
}

// sweep passes over the other Ps. Only the last pass runs their timers, and
// takes the goroutine that one of them is to run next.
func (m *m) sweep() (found finding) {
	s := m.s
	for pass := range passes {
		last := pass == passes-1
		if len(s.ps) > fewPs && (!last || s.timers == 0) && !s.anyStealable() {
			if m.passInVain(); s.stopping {
				return finding{again: true}
			}
			continue
		}
		for victim := range s.shuffledPs() {
			if m.Pay(machine.Probe); victim == m.p {
				continue
			}
			if last && victim.timers.Len() > 0 {
				ran := m.runTimers(victim)
				if m.noteTimers(victim); ran {
					if found.g, found.inherits = s.sched.take(m); found.g != nil {
						return found
					}
					found.again = true
				}
			}
			if victim.status != pIdle {
				m.probe(victim)
				if found.g = s.sched.stealFrom(m, victim, last); found.g != nil {
					return found
				}
				m.Keep()
			}
		}
		if m.Keep(); s.stopping {
			return finding{again: true}
		}
	}
	return found
}

func (s *sim) anyStealable() bool {
	for p := range s.busyPs() {
		if s.sched.stealable(p) {
			return true
		}
	}
	return false
}

// passInVain pays for a pass when no P has anything, so that the order does not
// matter. On a big machine such passes are most of the simulator's work.
func (m *m) passInVain() {
	m.Spend(int64(len(m.s.ps)) * m.s.Price(machine.Probe))
	for victim := range m.s.busyPs() {
		if victim != m.p {
			m.probe(victim)
		}
	}
	m.Keep()
}

// busyPs visits, by id, the Ps in use that are not idle.
func (s *sim) busyPs() iter.Seq[*p] {
	return func(yield func(*p) bool) {
		for i, word := range s.busy {
			for ; word != 0; word &= word - 1 {
				if !yield(s.ps[64*i+bits.TrailingZeros64(word)]) {
					return
				}
			}
		}
	}
}

func (m *m) probe(victim *p) {
	m.s.counts.Probes++
	m.s.sched.readQueues(m, victim)
}

// noteHit counts a steal that ends a search.
func (m *m) noteHit(victim *p, loot ...*g) {
	m.s.counts.Hits++
	m.s.counts.Stolen += int64(len(loot))
	m.payForSteal(victim, loot...)
}

// payForSteal charges for the lines that a steal moves, unless its cost was measured.
func (m *m) payForSteal(victim *p, stolen ...*g) {
	if m.Write(&victim.line); !m.payMeasuredSteal(victim, stolen...) && victim.m != nil {
		m.Spend((stealLines - 1) * m.Transfer(victim.m.CPU()))
	}
}

// payMeasuredSteal reports whether the cost was measured. It then includes the
// misses that follow, so the goroutines do not pay for those again.
func (m *m) payMeasuredSteal(victim *p, stolen ...*g) bool {
	cost := machine.StealNear
	if victim.m != nil && victim.m.Socket() != m.Socket() {
		cost = machine.StealFar
		m.s.counts.FarSteals++
	}
	if m.s.Price(cost) == 0 {
		return false
	}
	m.Pay(cost)
	for _, gp := range stolen {
		gp.cpu = int16(m.CPU())
	}
	return true
}
