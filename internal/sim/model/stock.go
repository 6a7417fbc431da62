package model

import (
	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/sched/counters"
)

// stock is the scheduler of Go 1.26 and 1.27.
type stock struct{ *sim }

const (
	ringSize  = 256
	nextGrace = 3e3 // a thief sleeps this long, and the kernel's slack, before it takes runnext
)

func newStock(s *sim) *stock {
	s.traits = traits{
		switchCost: machine.Switch, scheduleCost: machine.Schedule, spawnCost: machine.Spawn,
		preempts: true, signals: true, globalEvery: 61, pollBatch: 128,
	}
	return &stock{s}
}

func (s *stock) boot() {
	s.makePs(s.config.Machine.Procs)
	s.bootPs(len(s.allPs))
	s.startHelper((*m).sysmon)
}

func (s *stock) spawned(m *m, gp *g, step *program.Step) { s.sched.woken(m, gp, step.Site) }

func (s *stock) woken(m *m, gp *g, _ uint16) {
	s.putNext(m, gp)
	s.sched.wakeP(m)
}

func (s *stock) putNext(m *m, gp *g) {
	m.Write(&m.p.line)
	if gp, m.p.next = m.p.next, gp; gp != nil {
		s.putLast(m, gp)
	}
}

// putLast sends the older half of a full ring to the global queue.
func (s *stock) putLast(m *m, gp *g) {
	if m.p.queue.Len() < ringSize {
		m.p.queue.PushBack(gp)
		return
	}
	m.putGlobal(append(m.p.queue.Take(nil, ringSize/2), gp)...)
}

func (s *stock) requeue(m *m, gp *g, preempted bool) {
	if preempted && s.stopping {
		s.putNext(m, gp)
	} else {
		m.putGlobal(gp)
	}
	s.sched.wakeP(m)
}

func (s *stock) yieldToNext(m *m, gp *g) { s.putLast(m, gp) }

func (s *stock) receive(m *m, list []*g) {
	m.Write(&m.p.line)
	room := min(len(list), max(0, ringSize-m.p.queue.Len()))
	for _, gp := range list[:room] {
		m.p.queue.PushBack(gp)
	}
	m.putGlobal(list[room:]...)
}

func (s *stock) find(m *m) (*g, bool) { return m.findRunnable() }

func (s *stock) take(m *m) (gp *g, inherits bool) {
	if gp, m.p.next = m.p.next, nil; gp == nil {
		gp = m.p.queue.PopFront()
	} else {
		inherits = true
	}
	if gp != nil {
		m.Write(&m.p.line)
	}
	return gp, inherits
}

func (s *stock) search(m *m) finding { return m.sweep() }

func (s *stock) stealFrom(m *m, victim *p, lastResort bool) *g {
	for victim.queue.Len() > 0 || lastResort && victim.next != nil {
		if m.Sync(); victim.queue.Len() > 0 {
			return s.stealHalf(m, victim)
		}
		if gp := victim.next; gp != nil && lastResort {
			if victim.status == pRunning {
				m.Sleep(nextGrace)
			}
			if victim.next == gp {
				victim.next = nil
				m.noteHit(victim, gp)
				return gp
			}
		}
	}
	return nil
}

func (s *stock) stealHalf(m *m, victim *p) *g {
	m.loot = victim.queue.Take(m.loot[:0], (victim.queue.Len()+1)/2)
	m.noteHit(victim, m.loot...)
	m.Write(&m.p.line)
	for _, gp := range m.loot {
		m.p.queue.PushBack(gp)
	}
	return m.p.queue.PopBack()
}

func (s *stock) queued(p *p) int {
	if p.next != nil {
		return p.queue.Len() + 1
	}
	return p.queue.Len()
}

func (s *stock) stealable(p *p) bool    { return s.queued(p) > 0 }
func (s *stock) hasBriefWork(p *p) bool { return s.queued(p) > 0 }

func (s *stock) drain(p *p) (all []*g) {
	if p.next != nil {
		all, p.next = append(all, p.next), nil
	}
	return p.queue.Take(all, p.queue.Len())
}

func (s *stock) await(m *m, gp *g, when int64) {
	if gp.waits == forNetwork {
		s.expect(gp, when)
	} else {
		m.addTimer(gp, when)
	}
}

// pollTimeout rounds to the whole milliseconds that epoll takes.
func (s *stock) pollTimeout(m *m, until int64) int64 {
	const unit = 1e6
	now := m.Now()
	if until <= now || until == never {
		return until
	}
	return now + max(unit, (until-now)/unit*unit) + host.Slack
}

// workerStops passes a dedicated worker's queue on, and lets it mark to the end.
func (s *stock) workerStops(m *m) bool {
	m.putGlobal(s.sched.drain(m.p)...)
	return false
}

func (s *stock) enqueueGlobal(_ *m, gp *g) { s.global.PushBack(gp) }
func (s *stock) readQueues(m *m, p *p)     { m.Read(&p.line) }
func (s *stock) wakeP(m *m)                { m.wakeSpinner() }
func (s *stock) handOff(m *m, p *p)        { m.passOn(p) }

func (s *stock) chooseIdleP(*m) int { return len(s.idlePs) - 1 }
func (s *stock) chooseIdleM(*p) int { return len(s.idleMs) - 1 }

// Stock Go has no use for these.

func (*stock) began(*m, *g)                               {}
func (*stock) ended(*m, *g)                               {}
func (*stock) toBackground(*m, *g)                        {}
func (*stock) acquired(*m)                                {}
func (*stock) losing(*m, *p)                              {}
func (*stock) spinForP(*m)                                {}
func (*stock) enteredCall(*m)                             {}
func (*stock) returned(*m, *g)                            {}
func (*stock) needsSuccessor(*m) bool                     { return true }
func (*stock) mindsTimer(*m, int64) bool                  { return false }
func (*stock) aheadOfCollector(*m) (*g, bool)             { return nil, false }
func (*stock) sumCounters() (none [counters.Count]uint64) { return none }
func (*stock) mayMark() bool                              { return true }
func (*stock) cachesStack(*m, uint8, int) bool            { return false }
