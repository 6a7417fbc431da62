package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Under the quota setting, long work is throttled when the CPU quota is about to
// run out. The Ps then really go idle, and wait for the network as usual.

// pacing is the monitor's, but for held, which the global lock guards.
type pacing struct {
	held      taskList
	pacer     pacer
	nextCheck int64
	readAt    int64 // when to read the quota again, as it can be changed
	heldSince int64
	// A P sets this when short work blocks on a mutex during a hold.
	isMutexAwaited host.Word
}

// IsHolding reports whether long work, the collector's included, is to wait.
func (s *Scheduler) IsHolding(t host.Thread) bool { return s.isHolding.Load(t) != 0 }

// GetHeldCount returns the number of runnable goroutines that wait for quota.
func (s *Scheduler) GetHeldCount() int { return s.pacing.held.length }

// holdForQuota sets g aside if it must wait for quota.
func (s *Scheduler) holdForQuota(t host.Thread, g host.G, task *Task) (isHeld bool) {
	if task.Burst < s.getLimitedSlice() {
		return false
	}
	t.LockGlobal()
	if isHeld = s.IsHolding(t); isHeld {
		task.origin = counters.FromGlobal
		s.pacing.held.pushBack(t, g)
	}
	t.UnlockGlobal()
	return isHeld
}

// pace starts or ends a hold.
func (s *Scheduler) pace(t host.Thread, now int64) {
	if !s.isOn(settings.Quota) {
		return
	}
	state := &s.pacing
	if now >= state.readAt {
		state.pacer.quota, state.pacer.period = t.ReadQuota()
		state.nextCheck, state.readAt = now, now+second
	}
	if state.nextCheck != Never {
		state.nextCheck = state.pacer.observe(now, t.GetProcessCPUTime(), t.GetProcCount())
	}
	switch isHolding := state.pacer.isHolding; {
	case isHolding && state.heldSince == 0:
		s.startHold(t, now)
	case !isHolding && state.heldSince != 0:
		s.endHold(t, now)
	case state.isMutexAwaited.Swap(t, 0) != 0:
		s.releaseHeld(t)
	}
	if state.pacer.isHolding || t.GetIdleCount() != t.GetProcCount() {
		s.ScanBy(state.nextCheck)
	}
}

func (s *Scheduler) startHold(t host.Thread, now int64) {
	s.pacing.heldSince = now
	s.AddCount(t, counters.QuotaHolds, 1)
	t.SuspendDeadlockCheck(true)
	t.LockGlobal()
	s.isHolding.Store(t, 1)
	t.UnlockGlobal()
	for p := s.GetFirstProc(t); p != nil; p = p.GetNextProc(t) {
		p.visit(t, now, false)
	}
}

func (s *Scheduler) endHold(t host.Thread, now int64) {
	s.AddCount(t, counters.QuotaHeldTime, now-s.pacing.heldSince)
	s.pacing.heldSince = 0
	t.LockGlobal()
	s.isHolding.Store(t, 0)
	t.UnlockGlobal()
	s.releaseHeld(t)
	t.SuspendDeadlockCheck(false)
}

// releaseHeld requeues the held goroutines. If the hold goes on, each may run for one
// limited slice, in which it can unlock a mutex that short work waits for.
func (s *Scheduler) releaseHeld(t host.Thread) {
	t.LockGlobal()
	for g := s.pacing.held.pop(t); g != 0; g = s.pacing.held.pop(t) {
		if s.IsHolding(t) {
			getTask(t, g).Burst = 0
		}
		t.PushGlobal(g)
	}
	t.UnlockGlobal()
	t.WakeProc()
}
