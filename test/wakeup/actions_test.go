package wakeup

import (
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/host"
)

// An action is a call into the runtime, by a goroutine or by a thread without a P.
type action func(*machine)

const (
	// entryHash is every goroutine's, so each that is spawned is part of a tree.
	entryHash = 1
	// wakeSiteHash equals core's timerSiteHash, so one training serves both.
	wakeSiteHash = 1
)

// runAction runs the goroutine's next action, and reports whether it had one.
func (m *machine) runAction() bool {
	index, actions := &m.goroutines[m.g].actionIndex, m.search.actions[m.g]
	if *index == len(actions) {
		return false
	}
	*index++
	actions[*index-1](m)
	return true
}

func ready(g host.G) action {
	return func(m *machine) {
		m.changeStatus(g, waiting, runnable)
		m.getCore().Ready(m, g, wakeSiteHash, true)
	}
}

func spawn(g host.G) action {
	return func(m *machine) {
		m.goroutines[g].task.Init(&m.goroutines[m.g].task, entryHash, false)
		m.changeStatus(g, waiting, runnable)
		m.getCore().Spawn(m, g, wakeSiteHash, true)
	}
}

func (m *machine) endRun(reason core.StopReason, status goroutineStatus) host.G {
	g := m.g
	m.summarizeEffect(func() { m.getCore().EndRun(m, g, reason) })
	m.changeStatus(g, running, status)
	m.g = 0
	return g
}

func block(m *machine)     { m.endRun(core.Blocked, waiting) }
func yield(m *machine)     { m.getCore().Requeue(m, m.endRun(core.NotStopped, runnable), false) }
func preempted(m *machine) { m.getCore().Requeue(m, m.endRun(core.NotStopped, runnable), true) }

func markBackground(m *machine) { m.getCore().SetBackground(m, m.g, true) }

func blockWithoutSpinning(m *machine) {
	m.isSpinBound = true
	block(m)
}

// startTimer sets the P's timer to wake g after delay.
func startTimer(g host.G, delay int64) action {
	return func(m *machine) {
		p := m.getProc(m.p)
		p.sleeper = g
		p.timer.Store(m, m.now+delay)
		m.wakePoller(m.now + delay)
	}
}

// requestVisit asks for a visit to the first P, the only busy one, after delay. Any
// thread may do that through DeferTimerWake.
func requestVisit(delay int64) action {
	return func(m *machine) {
		p := &m.procs[0]
		m.Yield() // so that the deadline can be set after a visit
		p.visit = visitDeadline{m.now, min(p.visit.dueAt, m.now+max(delay, wakeBound))}
		if !p.core.DeferTimerWake(m, m.now+delay) {
			panic("DeferTimerWake did not request a visit")
		}
	}
}

// returnFromSyscall is exitsyscallNoP.
func returnFromSyscall(g host.G) action {
	return func(m *machine) {
		m.changeStatus(g, waiting, runnable)
		m.LockGlobal()
		p := m.takeIdleProc()
		if p == 0 {
			m.scheduler.EnqueueGlobal(m, g)
		}
		if m.UnlockGlobal(); p != 0 {
			m.acquireProc(p)
			m.execute(g)
		}
	}
}

// enqueueAndWake adds to the global queue with one wake-up, as the monitor does.
func enqueueAndWake(goroutines ...host.G) action {
	return func(m *machine) {
		m.enqueueGlobal(goroutines)
		m.WakeProc()
	}
}

func (m *machine) enqueueGlobal(goroutines []host.G) {
	m.LockGlobal()
	for _, g := range goroutines {
		m.changeStatus(g, waiting, runnable)
		m.scheduler.EnqueueGlobal(m, g)
	}
	m.UnlockGlobal()
}

// injectGoroutines is injectglist in a thread without a P.
func injectGoroutines(goroutines ...host.G) action {
	return func(m *machine) {
		m.enqueueGlobal(goroutines)
		for range goroutines {
			m.LockGlobal()
			p := m.takeIdleProcOrRequestSpinner()
			if m.UnlockGlobal(); p == 0 {
				return
			}
			m.startMachine(int64(p))
		}
	}
}
