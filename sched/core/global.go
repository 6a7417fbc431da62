package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// The global queue holds what it does in stock Go: goroutines that have used up
// their time slice or yielded, and those from threads without a P. Short work from
// such threads is urgent, and waits at its front.

const (
	// globalInterval is stock Go's number of time slices between pulls.
	globalInterval = 61
	// maxGlobalDelay is the most quanta between them, so a P's own work keeps 3/4 of it.
	maxGlobalDelay = 4
	// urgentBatch is how many urgent goroutines one P takes at a time.
	urgentBatch = 4
	// globalFirstBatch is how many a P takes under the globalfirst setting.
	globalFirstBatch = 4
)

func (task *Task) isUrgent() bool {
	switch task.state {
	case BlockedOnNetwork:
		return !task.has(isSystem | isBackground)
	case BlockedInSyscall:
		return task.boostCount != 0
	}
	return task.level == Short && task.state == NotStopped
}

// EnqueueGlobal adds g to the global queue for a thread that has no P, and holds
// the global lock.
func (s *Scheduler) EnqueueGlobal(t host.Thread, g host.G) {
	if !s.canBoost || !getTask(t, g).isUrgent() || s.isCovering.Load(t) == 0 {
		t.PushGlobal(g)
		return
	}
	var newestFirst taskList
	for s.hasUrgent.LoadOwned() != 0 && isUrgent(t, t.PeekGlobal()) {
		newestFirst.pushFront(t, t.PopGlobal())
	}
	t.PushGlobalFront(g)
	newestFirst.moveToGlobalFront(t)
	storeChanged(t, &s.hasUrgent, 1)
	s.alarm.advance(t, 0)
}

func isUrgent(t host.Thread, g host.G) bool { return g != 0 && getTask(t, g).isUrgent() }

// pullUrgent moves urgent goroutines to the P, unless it is saturated.
func (p *P) pullUrgent(t host.Thread) {
	if p.isSaturated() {
		return
	}
	var batch taskList
	t.LockGlobal()
	for batch.length < urgentBatch && isUrgent(t, t.PeekGlobal()) {
		batch.pushBack(t, t.PopGlobal())
	}
	p.s.unlockGlobalAfterPop(t)
	for g := batch.pop(t); g != 0; g = batch.pop(t) {
		task := getTask(t, g)
		if p.assignLevel(t, task); task.level == Short {
			p.Enqueue(t, g)
		} else { // it goes where stock Go's monitor puts it
			p.s.pushGlobal(t, g)
			p.needsWake = true
		}
	}
}

func (s *Scheduler) unlockGlobalAfterPop(t host.Thread) {
	if s.hasUrgent.LoadOwned()|s.hasPromoted.LoadOwned() != 0 {
		if first := t.PeekGlobal(); !isUrgent(t, first) {
			storeChanged(t, &s.hasUrgent, 0)
			storeChanged(t, &s.hasPromoted, toInt64(first != 0 && getTask(t, first).level == Global))
		}
	}
	t.UnlockGlobal()
}

func (s *Scheduler) pushGlobal(t host.Thread, g host.G) {
	getTask(t, g).origin = counters.FromGlobal
	t.LockGlobal()
	t.PushGlobal(g)
	t.UnlockGlobal()
}

// yieldToGlobal puts g behind all other work.
func (p *P) yieldToGlobal(t host.Thread, g host.G, task *Task, isCPUBound bool) {
	task.level, task.origin = Normal, counters.FromLocal
	task.readyAt.StoreRelaxed(t, p.now)
	switch {
	case task.has(isBackground):
		task.level = Background
		p.push(t, g, Background)
	default:
		if isCPUBound {
			task.flags |= hasExpired
			p.s.expiredCount.Add(t, 1)
		}
		p.s.pushGlobal(t, g)
	}
}

// isGlobalDue reports whether the global queue goes ahead of the P's own. Stock Go
// counts only time slices, which can take over a second.
func (p *P) isGlobalDue(t host.Thread) bool {
	if p.tickCount++; p.tickCount >= globalInterval || p.now-p.pulledAt >= maxGlobalDelay*p.s.quantum.Load(t) {
		p.tickCount, p.pulledAt = 0, p.now
	} else if p.s.hasPromoted.Load(t) == 0 {
		return false
	}
	return t.GetGlobalLength() != 0
}

func (p *P) pullGlobal(t host.Thread) host.G {
	t.LockGlobal()
	g := t.PopGlobal()
	if p.s.unlockGlobalAfterPop(t); g != 0 {
		p.assignLevel(t, getTask(t, g))
	}
	return g
}

// overflowToGlobal moves the older half of a full Normal, and g, to the global
// queue. That is how stock Go spreads a large fan-out over Ps that are all busy.
func (p *P) overflowToGlobal(t host.Thread, g host.G) {
	var batch [ringSize / 2]host.G
	count := p.normal.ring.TakeHalf(t, batch[:])
	p.Counts[counters.Overflows] += uint64(count + 1)
	t.LockGlobal()
	for _, older := range batch[:count] {
		getTask(t, older).origin = counters.FromGlobal
		t.PushGlobal(older)
	}
	getTask(t, g).origin = counters.FromGlobal
	t.PushGlobal(g)
	t.UnlockGlobal()
	p.cancelReservation(t)
}

// pullGlobalBatch takes the P's share of the global queue, and returns the first.
func (p *P) pullGlobalBatch(t host.Thread) host.G {
	if t.GetGlobalLength() == 0 {
		return 0
	}
	limit := ringSize / 2
	if p.s.isOn(settings.GlobalFirst) {
		limit = globalFirstBatch
	}
	var batch taskList
	t.LockGlobal()
	length := t.GetGlobalLength()
	for range min(limit, length, length/t.GetProcCount()+1) {
		batch.pushBack(t, t.PopGlobal())
	}
	p.s.unlockGlobalAfterPop(t)
	first := batch.pop(t)
	if first != 0 {
		p.assignLevel(t, getTask(t, first))
	}
	for g := batch.pop(t); g != 0; g = batch.pop(t) {
		p.Enqueue(t, g)
	}
	return first
}

// MigrateAll moves the P's goroutines to the global queue, whose lock the caller
// holds. Any thread may call it.
func (p *P) MigrateAll(t host.Thread) (count int) {
	if g := p.takeNext(t); g != 0 {
		p.s.migrate(t, g)
		count++
	}
	for level := range Global {
		for remaining := p.countLevel(t, level); remaining > 0; remaining-- {
			if g := p.stealOldest(t, level); g != 0 {
				p.s.migrate(t, g)
				count++
			}
		}
	}
	return count
}

func (s *Scheduler) migrate(t host.Thread, g host.G) {
	getTask(t, g).origin = counters.FromGlobal
	s.EnqueueGlobal(t, g)
}

// migrateAndWake is MigrateAll for a caller that holds no lock.
func (p *P) migrateAndWake(t host.Thread) (count int) {
	if !p.HasWork(t) {
		return 0
	}
	t.LockGlobal()
	count = p.MigrateAll(t)
	t.UnlockGlobal()
	t.WakeProc()
	return count
}
