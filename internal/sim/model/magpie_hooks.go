package model

import (
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

// These are the hooks of sched/_runtime, called at the same points of the protocol.

func (x *magpie) spawned(m *m, gp *g, step *program.Step) {
	p, t := x.getCore(m)
	parent, entryHash := m.g, uintptr(gp.kind)
	gp.task.Init(&parent.task, entryHash, false)
	if x.core.MayGrowStack(t, entryHash) {
		x.core.PredictStack(t, &gp.coreStack, uintptr(step.Site))
	}
	if p.Spawn(t, x.toHandle(gp), uintptr(step.Site), parent.thread == nil) {
		parent.preempt = true
	}
}

func (x *magpie) woken(m *m, gp *g, site uint16) {
	p, t := x.getCore(m)
	p.InvalidateClock()
	p.Ready(t, x.toHandle(gp), uintptr(site), true)
}

func (x *magpie) requeue(m *m, gp *g, isPreempted bool) {
	p, t := x.getCore(m)
	p.Requeue(t, x.toHandle(gp), isPreempted)
}

func (x *magpie) yieldToNext(m *m, gp *g) {
	p, t := x.getCore(m)
	p.YieldToNext(t, x.toHandle(gp))
}

func (x *magpie) receive(m *m, list []*g) {
	p, t := x.getCore(m)
	for _, gp := range list {
		p.Enqueue(t, x.toHandle(gp))
	}
}

func (x *magpie) enqueueGlobal(m *m, gp *g) { x.core.EnqueueGlobal(x.getThread(m), x.toHandle(gp)) }

func (x *magpie) take(m *m) (gp *g, inherits bool) {
	p, t := x.getCore(m)
	handle, inherits := p.Pick(t)
	return x.toG(handle), inherits
}

func (x *magpie) search(m *m) (found finding) {
	p, t := x.getCore(m)
	x.followNode(m)
	m.Pay(machine.Clock)
	moved := p.Counts[counters.Moved]
	if found.g = x.toG(p.BeginSearch(t)); found.g != nil {
		x.counts.Hits++
		x.counts.Stolen += int64(p.Counts[counters.Moved] - moved)
	} else {
		found = m.sweep()
	}
	m.Pay(machine.Clock)
	p.EndSearch(t, found.g != nil)
	return found
}

func (x *magpie) stealFrom(m *m, victim *p, lastResort bool) *g {
	if !x.procs[victim.id].HasWork(x.observer) {
		return nil
	}
	m.Sync()
	p, t := x.getCore(m)
	moved := p.Counts[counters.Moved]
	gp := x.toG(p.StealFrom(t, &x.procs[victim.id], lastResort))
	if gp != nil {
		x.counts.Hits++
		x.counts.Stolen += int64(p.Counts[counters.Moved] - moved)
		m.payMeasuredSteal(victim, gp)
	}
	return gp
}

func (x *magpie) readQueues(m *m, p *p) { x.procs[p.id].HasWork(x.getThread(m)) }
func (x *magpie) queued(p *p) int       { return x.procs[p.id].CountRunnable(x.observer) }
func (x *magpie) stealable(p *p) bool   { return x.procs[p.id].IsStealable(x.observer) }
func (x *magpie) hasBriefWork(p *p) bool {
	return x.procs[p.id].HasLocalWork(x.observer)
}

// drain is called only by the monitor, for a P that goes out of use.
func (x *magpie) drain(p *p) []*g {
	x.procs[p.id].MigrateAll(x.getThread(x.monitor))
	return nil
}

var workerModes = [...]core.WorkerMode{dedicatedMode: core.DedicatedWorker, fractionalMode: core.FractionalWorker, idleMode: core.IdleWorker}

func (x *magpie) began(m *m, gp *g) {
	p, t := x.getCore(m)
	if x.followNode(m); gp.kind == worker {
		gp.task.Init(nil, 0, true)
		p.PickWorker(t, x.toHandle(gp), workerModes[m.p.mode])
	}
	if p.BeginRun(t, x.toHandle(gp)); gp.coreStack.IsPending {
		x.preallocateStack(m, gp)
	}
}

func (x *magpie) ended(m *m, gp *g) {
	if m.p == nil {
		x.core.FinishSyscall(x.getThread(m), &m.syscall)
		return
	}
	p, t := x.getCore(m)
	reason := core.NotStopped
	switch {
	case gp.status == gDead:
		reason = core.Exited
		x.core.LearnStack(t, &gp.coreStack, uintptr(gp.kind), gp.stack, gp.stack > firstStack)
	case gp.status != gWaiting:
	case gp.waits == forNetwork:
		reason = core.BlockedOnNetwork
	case gp.waits == forMutex:
		reason = core.BlockedOnMutex
	default:
		reason = core.Blocked
	}
	p.EndRun(t, x.toHandle(gp), reason)
}

func (x *magpie) toBackground(m *m, gp *g) {
	p, t := x.getCore(m)
	p.SetBackground(t, x.toHandle(gp), true)
}

func (x *magpie) acquired(m *m) {
	p, t := x.getCore(m)
	p.Acquire(t, m.status == mSpinning)
}

func (x *magpie) losing(m *m, p *p) { x.procs[p.id].Release(x.getThread(m), x.toHandle(p.m.g)) }

func (x *magpie) wakeP(m *m) {
	if !core.CanSkipWake(x.getThread(m)) {
		m.wakeSpinner()
	}
}

func (x *magpie) needsSuccessor(m *m) bool {
	p, t := x.getCore(m)
	return p.NeedsSuccessor(t)
}

func (x *magpie) spinForP(m *m) { x.core.SpinForProc(x.getThread(m), &m.spinBackoff) }

func (x *magpie) enteredCall(m *m) {
	if p, t := x.getCore(m); p.SyscallCredit != 0 && p.EnterSyscall(t, &m.syscall, uintptr(m.callSite)) {
		x.handOff(m, m.retake(m.p))
		m.syscall.Start(t)
	}
}

func (x *magpie) returned(m *m, gp *g) {
	x.core.FinishSyscall(x.getThread(m), &m.syscall)
	x.began(m, gp)
}

func (x *magpie) mindsTimer(m *m, when int64) bool {
	return m.p != nil && m.p.timers.Next() == when && x.procs[m.p.id].DeferTimerWake(x.getThread(m), when)
}

func (x *magpie) pollTimeout(m *m, until int64) int64 {
	if !x.isOn(settings.Timers) || until <= m.Now() || until == never {
		return x.stock.pollTimeout(m, until)
	}
	wakeAt, isExact := x.core.PlanPollerWake(m.Now(), until)
	if !isExact {
		return x.stock.pollTimeout(m, wakeAt)
	}
	if wakeAt != x.pollerTimer {
		x.pollerTimer = wakeAt
		m.Pay(machine.SetTimer)
	}
	return wakeAt
}

func (x *magpie) aheadOfCollector(m *m) (gp *g, inherits bool) {
	p, t := x.getCore(m)
	handle, inherits := p.PickBeforeWorker(t)
	return x.toG(handle), inherits
}

func (x *magpie) mayMark() bool { return !x.core.IsHolding(x.observer) }

func (x *magpie) workerStops(m *m) bool {
	p, t := x.getCore(m)
	return p.ShouldWorkerStop(t)
}

func (x *magpie) sumCounters() (totals [counters.Count]uint64) {
	for key := range counters.Count {
		totals[key] = x.core.SumCount(x.observer, key)
	}
	return totals
}
