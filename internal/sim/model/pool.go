package model

import (
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/sched/core"
)

// A pool is what a P keeps so as to start and end goroutines by itself.
type pool struct {
	free         []*g
	drawnOn      bool // since it last overflowed
	started, ids int
	unreported   int // stacks that the pacer's total does not have yet
}

const (
	poolSize    = 64
	idBatch     = 16
	stacksSlack = 4 // 8 KiB
)

// obtainG reuses a finished goroutine if it can.
func (m *m) obtainG() (gp *g) {
	s, free := m.s, &m.p.free
	if s.onePool {
		free = &s.free
	} else if m.countStart(); len(*free) == 0 && len(s.free) > 0 {
		m.Hold(&s.freeLock, 1)
		m.walk(&s.freeLock, shift(&s.free, free, poolSize/2))
	}
	if n := len(*free) - 1; n >= 0 {
		gp, *free = (*free)[n], (*free)[:n]
		m.fetch(gp)
		return gp
	}
	m.Pay(machine.NewG)
	gp = s.newG()
	gp.cpu = int16(m.CPU())
	return gp
}

func (m *m) countStart() {
	s, p := m.s, &m.p.pool
	if p.ids == 0 {
		if p.ids = idBatch; s.thrift && p.started >= core.IDBatchThreshold {
			p.ids = core.IDBatch
		}
		m.Hold(&s.lastID, 0)
	}
	p.started, p.ids, p.drawnOn = p.started+1, p.ids-1, true
	if p.unreported++; p.unreported >= stacksSlack {
		p.unreported = 0
		m.Hold(&s.stackTotal, 0)
	}
}

func (m *m) recycleG(gp *g) {
	s, p := m.s, &m.p.pool
	if s.onePool {
		s.free = append(s.free, gp)
		return
	}
	size, slack := poolSize, stacksSlack
	if s.thrift {
		if slack = 2 * core.SpawnBacklog; p.drawnOn {
			size *= int(core.GetPoolFactor(1 << firstStack))
		}
	}
	if p.unreported--; p.unreported <= -slack {
		p.unreported = 0
		m.Hold(&s.stackTotal, 0)
	}
	if p.free = append(p.free, gp); len(p.free) >= size {
		m.Hold(&s.freeLock, 1)
		shift(&p.free, &s.free, len(p.free)-size/2)
		p.drawnOn = false
	}
}

// shift moves up to n goroutines from the end of one list to another, and returns them.
func shift(from, to *[]*g, n int) []*g {
	keep := max(0, len(*from)-n)
	moved := (*from)[keep:]
	*from, *to = (*from)[:keep], append(*to, moved...)
	return moved
}
