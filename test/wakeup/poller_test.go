package wakeup

import "github.com/magpie-sched/magpie/sched/host"

// This file models Go's timers and its blocking poll. A time of 0 means none.

func getEarlier(a, b int64) int64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

// runTimer is timers.check. It returns when p's timer is due, if that is later.
func (m *machine) runTimer(p host.P) (when int64, hasRun bool) {
	if when = m.GetNextTimer(p); when == 0 || when > m.now {
		return when, false
	}
	if hasRun = m.getProc(p).timer.CompareAndSwap(m, when, 0); hasRun {
		m.getCore().InvalidateClock()
		m.summarizeEffect(func() { ready(m.getProc(p).sleeper)(m) })
	}
	return 0, hasRun
}

// wakePoller is wakeNetPoller.
func (m *machine) wakePoller(when int64) {
	switch {
	case m.getCore().DeferTimerWake(m, when):
	case m.GetUnpolledSince() == 0:
		m.breakPollAfter(when)
	default:
		m.WakeProc()
	}
}

func (m *machine) breakPollAfter(when int64) {
	if until := m.pollUntil.Load(m); until == 0 || until > when {
		m.pollBreak.Store(m, 1)
	}
}

// waitInPoller is the end of findRunnable. After a wait, the M takes a P if one is idle.
func (m *machine) waitInPoller(until int64) {
	if !m.HasNetworkWaiters() && until == 0 {
		return
	}
	if m.lastpoll.Swap(m, 0) == 0 {
		if until != 0 {
			m.breakPollAfter(until)
		}
		return
	}
	m.pollUntil.Store(m, until)
	m.Await(&m.pollBreak, func(value int64) bool { return value != 0 || until != 0 && until <= m.now })
	m.pollBreak.Store(m, 0)
	m.pollUntil.Store(m, 0)
	m.lastpoll.Store(m, m.now)
	m.acquireIdleProc()
}

func (m *machine) acquireIdleProc() {
	m.LockGlobal()
	p := m.takeIdleProc()
	if m.UnlockGlobal(); p != 0 {
		m.acquireProc(p)
	}
}
