package model

import (
	"slices"

	"github.com/magpie-sched/magpie/internal/sim/container"
	"github.com/magpie-sched/magpie/internal/sim/machine"
)

// A poller knows when each connection that a goroutine waits for becomes ready.
type poller struct {
	arrivals  container.Queue[*g]
	waiter    *m    // the one thread that sleeps in it
	waitUntil int64 // the timer that it waits for
	watcher   *m    // Magpie's monitor, while it wakes for the network
	polledAt  int64 // when a thread last slept in it
	timers    int   // on all Ps
	polling   bool  // a P is polling
}

// neglect is how long the network may go unpolled before sysmon does it.
const neglect = 10e6

func (s *sim) expect(gp *g, when int64) {
	s.arrivals.Push(gp, when)
	for _, m := range []*m{s.waiter, s.watcher} {
		if m != nil {
			m.WakeBy(when)
		}
	}
}

// pollable reports whether goroutines wait for the network and no thread does.
func (s *sim) pollable() bool { return s.arrivals.Len() > 0 && s.waiter == nil }

// poll returns the goroutines whose connections are ready.
func (m *m) poll() (ready []*g) {
	s := m.s
	m.Pay(machine.Poll)
	for m.Sync(); s.arrivals.Next() <= m.Now() && len(ready) < s.pollBatch; {
		gp, _ := s.arrivals.Pop()
		ready = append(ready, gp)
	}
	if !s.pollsInTurn {
		slices.Reverse(ready)
	}
	return ready
}

// pollAlone is poll for a P. The others do not meanwhile.
func (m *m) pollAlone() []*g {
	m.s.polling = true
	ready := m.poll()
	m.s.polling = false
	return ready
}

func (m *m) pollIfNeglected() {
	if m.s.waiter != nil || m.Now()-m.s.polledAt <= neglect {
		return
	}
	m.s.polledAt = m.Now()
	m.inject(m.poll())
}

// inject makes goroutines runnable: one for each idle P by the global queue, and
// the rest on the caller's P if it has one.
func (m *m) inject(list []*g) {
	s := m.s
	for _, gp := range list {
		s.set(gp, gRunnable)
	}
	shared := len(list)
	if m.p != nil {
		shared = min(shared, len(s.idlePs))
		m.putGlobal(list[:shared]...)
	} else if shared > 0 {
		m.Hold(&s.lock, 1)
		for _, gp := range list {
			s.sched.enqueueGlobal(m, gp)
		}
	}
	for range shared {
		p := m.takeIdleToSpin()
		if p == nil {
			break
		}
		m.startM(p, false)
	}
	if m.p != nil && len(list) > 0 {
		s.sched.receive(m, list[shared:])
		s.sched.wakeP(m)
	}
}

// injectRest keeps the first goroutine for the caller.
func (m *m) injectRest(list []*g) *g {
	if len(list) == 0 {
		return nil
	}
	m.s.set(list[0], gRunnable)
	m.inject(list[1:])
	return list[0]
}

// rest sleeps without a P, in the poller if that needs a thread. It returns with
// a P, and perhaps a goroutine.
func (m *m) rest(wasSpinning bool) *g {
	s := m.s
	if s.waiter != nil || s.arrivals.Len() == 0 && m.nextTimer == never {
		m.rouseWaiter(m.nextTimer)
		m.stop()
		return nil
	}
	m.set(mPolling)
	s.waiter, s.waitUntil = m, m.nextTimer
	m.Park(min(s.sched.pollTimeout(m, m.nextTimer), s.arrivals.Next()))
	ready := m.poll()
	s.waiter, s.polledAt = nil, m.Now()
	m.set(mLoose)
	m.Hold(&s.lock, 1)
	p := m.takeIdle()
	if p == nil {
		m.inject(ready)
		m.stop()
		return nil
	}
	if m.acquire(p, false); len(ready) == 0 && wasSpinning {
		m.spin()
	}
	return m.injectRest(ready)
}

// rouseWaiter interrupts the poller if it would sleep past a timer.
func (m *m) rouseWaiter(when int64) {
	if s := m.s; s.waiter != nil && when < s.waitUntil {
		s.waitUntil = 0
		m.Wake(s.waiter.Thread)
	}
}

func (m *m) addTimer(gp *g, when int64) {
	m.s.timers++
	first := when < m.p.timers.Next()
	m.Write(&m.p.timerLine)
	if m.p.timers.Push(gp, when); first {
		m.announceTimer(when)
	}
}

// announceTimer sees that some thread will wake for a P's new first timer.
func (m *m) announceTimer(when int64) {
	switch s := m.s; {
	case s.sched.mindsTimer(m, when):
	case s.waiter != nil:
		m.rouseWaiter(when)
	default:
		s.sched.wakeP(m)
	}
}

func (m *m) noteTimers(p *p) {
	if p.timers.Len() > 0 {
		m.Read(&p.timerLine)
		m.nextTimer = min(m.nextTimer, p.timers.Next())
	}
}

// runTimers wakes, on the caller's P, the goroutines that are due on any.
func (m *m) runTimers(p *p) (ran bool) {
	if p.timers.Next() > m.Now() {
		return false
	}
	m.Sync()
	for now := m.Now(); p.timers.Next() <= now; ran = true {
		gp, _ := p.timers.Pop()
		m.s.timers--
		m.Write(&p.timerLine)
		m.Pay(machine.Timer)
		m.s.set(gp, gRunnable)
		m.s.sched.woken(m, gp, 0)
	}
	return ran
}
