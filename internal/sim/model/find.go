package model

import "github.com/magpie-sched/magpie/internal/sim/machine"

// findRunnable looks for work in Go's order, and sleeps until there is some.
func (m *m) findRunnable() (gp *g, inherits bool) {
	s := m.s
	for {
		if m.Keep(); s.stopping {
			m.stopForWorld()
			continue
		}
		if gp, inherits = m.findNearby(); gp != nil {
			return gp, inherits
		}
		m.nextTimer = m.p.timers.Next()
		if m.status == mSpinning || 2*s.spinning < len(s.ps)-len(s.idlePs) {
			m.spin()
			s.counts.Searches++
			found := s.sched.search(m)
			if found.g != nil {
				return found.g, found.inherits
			}
			if found.again {
				continue
			}
		}
		if gp = m.idleWorker(); gp == nil {
			gp = m.retire()
		}
		if gp != nil {
			return gp, false
		}
	}
}

// findNearby tries everything short of stealing.
func (m *m) findNearby() (gp *g, inherits bool) {
	s := m.s
	if m.runTimers(m.p); s.gc.marking {
		if gp, inherits = s.sched.aheadOfCollector(m); gp == nil {
			gp = m.scheduledWorker()
		}
	}
	if gp == nil && s.globalEvery != 0 && m.p.tick%s.globalEvery == 0 {
		gp = m.takeGlobal(1)
	}
	if gp == nil {
		gp, inherits = s.sched.take(m)
	}
	if gp == nil {
		gp = m.takeGlobal(ringSize / 2)
	}
	if gp == nil && s.pollable() && !s.polling {
		gp = m.injectRest(m.pollAlone())
	}
	return gp, inherits
}

func (m *m) spin() {
	if m.status != mSpinning {
		m.set(mSpinning)
		m.countSpinning(1)
		m.s.needSpinning = false
	}
	m.p.do(Searching, m.Now())
}

// retire gives up the P, unless there is a reason to go on. It returns with a P,
// and perhaps a goroutine.
func (m *m) retire() *g {
	s := m.s
	m.Hold(&s.lock, 1)
	switch {
	case s.stopping, s.global.Len() > 0, s.sched.queued(m.p) > 0:
		return m.takeGlobal(ringSize / 2)
	case m.status != mSpinning && s.needSpinning:
		m.spin()
		return nil
	}
	wasSpinning := m.status == mSpinning
	m.Write(&s.spinLine)
	if s.putIdle(m.release()); wasSpinning {
		m.Sync()
		if m.countSpinning(-1); m.lookAgain() {
			if p := m.takeIdleToSpin(); p != nil {
				m.acquire(p, false)
				m.spin()
				return nil
			}
		}
	}
	return m.rest(wasSpinning)
}

// lookAgain closes the race with a thread that queued work and woke no one,
// because this one was spinning. It also notes the earliest timer.
func (m *m) lookAgain() (work bool) {
	s := m.s
	m.Hold(&s.lock, 0)
	work = s.global.Len() > 0 || s.gc.hasWork() && s.sched.mayMark()
	for p := range s.busyPs() {
		if work {
			break
		}
		s.sched.readQueues(m, p)
		work = s.sched.stealable(p)
	}
	for i := 0; s.timers > 0 && i < len(s.ps); i++ {
		m.noteTimers(s.ps[i])
	}
	m.Spend(int64(len(s.ps)) * s.Price(machine.Probe))
	return work
}

func (m *m) putGlobal(list ...*g) {
	if len(list) > 0 {
		m.Hold(&m.s.lock, 1)
	}
	for _, gp := range list {
		m.s.global.PushBack(gp)
	}
}

// globalShare removes this P's share of the global queue, which is a linked list.
func (m *m) globalShare(most int) []*g {
	s := m.s
	if s.global.Len() == 0 {
		return nil
	}
	m.Hold(&s.lock, 1)
	m.loot = s.global.Take(m.loot[:0], min(most, s.global.Len()/len(s.ps)+1))
	m.walk(&s.lock, m.loot)
	return m.loot
}

// takeGlobal returns the first of that share, and queues the rest.
func (m *m) takeGlobal(most int) *g {
	share := m.globalShare(most)
	if len(share) == 0 {
		return nil
	}
	if len(share) > 1 {
		m.s.sched.receive(m, share[1:])
	}
	return share[0]
}
