package wakeup

import (
	"fmt"
	"math/bits"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/host"
)

// This file models Go's proc.go, with the edits of internal/overlay.

// A note holds parkedNote, or the P that an M has been given and whether to spin.
const (
	parkedNote   = -1
	spinningFlag = 1 << 8
)

func (m *machine) getCore() *core.P { return &m.getProc(m.p).core }

func (m *machine) iterateProcs(yield func(host.P) bool) {
	for index := range m.GetProcCount() {
		if !yield(m.GetProcAt(index)) {
			return
		}
	}
}

func (m *machine) isIdle(p host.P) bool { return m.idleMask.Load(m)&getProcBit(p) != 0 }

// takeIdleProc is pidleget. It needs the lock.
func (m *machine) takeIdleProc() host.P {
	mask := m.idleMask.LoadOwned()
	if m.Observe(uint64(mask)); mask == 0 {
		return 0
	}
	m.idleMask.Store(m, mask&(mask-1))
	return m.GetProcAt(bits.TrailingZeros64(uint64(mask)))
}

// takeIdleProcOrRequestSpinner is pidlegetSpinning. It needs the lock.
func (m *machine) takeIdleProcOrRequestSpinner() host.P {
	p := m.takeIdleProc()
	if p == 0 {
		m.needspinning.Store(m, 1)
	}
	return p
}

func (m *machine) acquireProc(p host.P) {
	m.p, m.getProc(p).visit = p, visitDeadline{m.now, m.now + maxVisitInterval}
	m.summarizeEffect(func() { m.getCore().Acquire(m, m.isSpinning) })
}

// releaseProc is releasep and pidleput. It needs the lock.
func (m *machine) releaseProc() {
	p := m.p
	m.getCore().Release(m, 0)
	m.assertNoWork("an idle P")
	m.p, m.getProc(p).visit = 0, visitDeadline{}
	m.idleMask.Add(m, getProcBit(p))
}

func (m *machine) assertNoWork(subject string) {
	if m.getCore().HasWork(m.search.inspector) {
		panic(fmt.Errorf("%w: %s has work", errGoAssertion, subject))
	}
}

// WakeProc is wakep.
func (m *machine) WakeProc() {
	explore.Summarize(m.Thread, func() bool {
		if m.search.isWakeDisabled || core.CanSkipWake(m) || !m.nmspinning.CompareAndSwap(m, 0, 1) {
			return false
		}
		m.LockGlobal()
		p := m.takeIdleProcOrRequestSpinner()
		if p == 0 {
			m.nmspinning.Add(m, -1)
		}
		if m.UnlockGlobal(); p != 0 {
			m.startMachine(int64(p) | spinningFlag)
		}
		return false
	})
}

func (m *machine) startMachine(note int64) {
	for i := range m.machines {
		if m.machines[i].note.CompareAndSwap(m, parkedNote, note) {
			return
		}
	}
	panic("the scenario needs a larger spareMachineCount")
}

func (m *machine) becomeSpinning() {
	m.isSpinning = true
	m.nmspinning.Add(m, 1)
	m.needspinning.Store(m, 0)
}

func (m *machine) stopSpinning() {
	m.isSpinning = false
	m.nmspinning.Add(m, -1)
}

// runLoop returns when a goroutine has finished its actions, and keeps the M for ever.
func (m *machine) runLoop() {
	for isRunning := true; isRunning; {
		m.ResetHistory()
		switch m.observeOwnedState(); {
		case m.p == 0:
			note := m.Await(&m.note, func(note int64) bool { return note != parkedNote })
			m.isSpinning = note&spinningFlag != 0
			m.acquireProc(host.P(note &^ spinningFlag))
		case m.g == 0:
			m.schedule()
		default:
			isRunning = m.runAction()
		}
	}
}

// schedule makes one attempt to start a goroutine. The M may lose its P.
func (m *machine) schedule() {
	if m.isSpinning {
		m.assertNoWork("the P of a spinning thread")
	}
	g := summarize(m, m.findRunnable)
	if g == 0 {
		return
	}
	if m.isSpinning {
		m.stopSpinning()
		if summarize(m, func() bool { return m.getCore().NeedsSuccessor(m) }) {
			m.WakeProc()
		}
	}
	m.execute(g)
}

func (m *machine) execute(g host.G) {
	m.changeStatus(g, runnable, running)
	m.g = g
	m.getCore().BeginRun(m, g)
}

func (m *machine) pick() host.G {
	return summarize(m, func() host.G { g, _ := m.getCore().Pick(m); return g })
}

// findRunnable returns zero where Go's goes to the top, or parks.
func (m *machine) findRunnable() host.G {
	pollUntil, _ := m.runTimer(m.p)
	if g := m.pick(); g != 0 {
		return g
	}
	if m.GetGlobalLength() != 0 {
		m.LockGlobal()
		if g := m.takeGlobalBatchAndUnlock(m.p); g != 0 {
			return g
		}
	}
	if !m.isSpinning && !m.isSpinBound && 2*m.GetSpinningCount() < m.GetProcCount()-m.GetIdleCount() {
		m.becomeSpinning()
	}
	if m.isSpinning {
		result := summarize(m, m.stealWork)
		if result.g != 0 || result.hasRunTimer {
			return result.g
		}
		pollUntil = getEarlier(pollUntil, result.pollUntil)
	}

	m.LockGlobal()
	if m.PeekGlobal() != 0 {
		return m.takeGlobalBatchAndUnlock(m.p)
	}
	if !m.isSpinning && m.IsSpinnerRequested() {
		m.becomeSpinning()
		m.UnlockGlobal()
		return 0
	}
	m.releaseProc()
	m.UnlockGlobal()

	wasSpinning := m.isSpinning
	m.ResetHistory()
	m.Observe(uint64(pollUntil))
	if m.observeOwnedState(); wasSpinning {
		m.stopSpinning()
		if g := summarize(m, m.checkQueuesAgain); m.p != 0 {
			return g
		}
		for p := range m.iterateProcs {
			pollUntil = getEarlier(pollUntil, m.GetNextTimer(p))
		}
	}
	if m.waitInPoller(pollUntil); m.p == 0 {
		m.note.Store(m, parkedNote)
	} else if wasSpinning {
		m.becomeSpinning()
	}
	return 0
}

// takeGlobalBatchAndUnlock is globrunqgetbatch and runqputbatch.
func (m *machine) takeGlobalBatchAndUnlock(p host.P) host.G {
	length := m.GetGlobalLength()
	batch := make([]host.G, min(length, length/m.GetProcCount()+1))
	for i := range batch {
		batch[i] = m.PopGlobal()
	}
	if m.UnlockGlobal(); len(batch) == 0 {
		return 0
	}
	for _, g := range batch[1:] {
		m.getProc(p).core.Enqueue(m, g)
	}
	return batch[0]
}

type searchResult struct {
	g           host.G
	pollUntil   int64
	hasRunTimer bool
}

func (m *machine) stealWork() (result searchResult) {
	thief := m.getCore()
	result.g = thief.BeginSearch(m)
	for victim := range m.iterateProcs {
		if victim == m.p || result.g != 0 {
			continue
		}
		when, hasRun := m.runTimer(victim)
		if result.pollUntil = getEarlier(result.pollUntil, when); hasRun {
			result.g, result.hasRunTimer = m.pick(), true
		}
		if result.g == 0 {
			result.g = summarize(m, func() host.G {
				if m.isIdle(victim) {
					return 0
				}
				return thief.StealFrom(m, &m.getProc(victim).core, true)
			})
		}
	}
	thief.EndSearch(m, result.g != 0)
	return result
}

// checkQueuesAgain is the last check of a thread that has stopped spinning. If it
// finds work it takes a P, spins again, and may return a goroutine.
func (m *machine) checkQueuesAgain() (g host.G) {
	var p host.P
	if m.LockGlobal(); m.PeekGlobal() != 0 {
		p = m.takeIdleProcOrRequestSpinner()
	}
	if p != 0 {
		g = m.takeGlobalBatchAndUnlock(p)
	} else if m.UnlockGlobal(); summarize(m, m.isAnyProcStealable) {
		m.LockGlobal()
		p = m.takeIdleProcOrRequestSpinner()
		m.UnlockGlobal()
	}
	if p != 0 {
		m.acquireProc(p)
		m.becomeSpinning()
	}
	return g
}

func (m *machine) isAnyProcStealable() bool {
	for p := range m.iterateProcs {
		if summarize(m, func() bool { return !m.isIdle(p) && m.getProc(p).core.IsStealable(m) }) {
			return true
		}
	}
	return false
}
