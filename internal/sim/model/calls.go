package model

import (
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// call takes the thread out of Go. It keeps its P unless someone takes that.
func (m *m) call(gp *g, step *program.Step) {
	s := m.s
	m.Pay(machine.Call)
	m.Sync()
	s.set(gp, gInCall)
	m.set(mInCall)
	m.p.set(pInCall)
	m.p.callTick++
	m.callSite = step.Site
	m.p.do(InCall, m.Now())
	if m.wakeSysmon(); s.stopping {
		m.surrender(m.retake(m.p))
	} else {
		s.sched.enteredCall(m)
	}
	switch {
	case step.Op == program.Cgo:
		m.Spend(gp.left)
	case gp.left > 0:
		m.blockedSince = m.Now()
		m.Sleep(gp.left)
		m.blockedTime, m.blockedSince = m.blockedTime+m.Now()-m.blockedSince, 0
	}
	if m.Sync(); m.p != nil {
		m.p.set(pRunning)
		m.set(mWorking)
	} else if !m.regainP(gp) {
		return
	}
	s.set(gp, gRunning)
	m.p.do(Activity(gp.kind), m.Now())
}

// regainP finds a P for a goroutine that has lost its own. Failing that, it
// queues the goroutine and sleeps until the thread is needed.
func (m *m) regainP(gp *g) bool {
	s := m.s
	m.set(mLoose)
	s.callsWithoutP--
	m.Hold(&s.lock, 1)
	if p := m.takeIdle(); p != nil {
		m.acquire(p, false)
		m.wakeSysmon()
		s.sched.returned(m, gp)
		return true
	}
	gp.readyAt = m.Now()
	m.drop(gp, gRunnable)
	if s.sched.enqueueGlobal(m, gp); m.locked == nil {
		m.stop()
	}
	return false
}
