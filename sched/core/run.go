package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

// A run lasts from when a goroutine gets its thread until it leaves it.

// refreshClock reads the clock if time has passed outside any run.
func (p *P) refreshClock(t host.Thread) {
	if p.isStale {
		p.now, p.isStale, p.sampler = t.Now(), false, clockSampler{}
	}
}

// BeginRun is called for each goroutine that is about to run, whether Pick chose
// it or the host found it by itself.
func (p *P) BeginRun(t host.Thread, g host.G) {
	task := getTask(t, g)
	if p.picked != g {
		p.adopt(t, task)
	}
	p.Counts[task.origin]++
	p.picked, p.running, p.wakeCount, p.thief.isAwoken = 0, g, 0, false
	if p.slice.class == shortClass {
		task.flags |= isEventDriven
	}
	if p.IsInGroup() && !p.needsWake {
		return
	}
	p.SyscallCredit = p.s.getSyscallCredit(t, p.now)
	if isOrdinary := toInt64(p.slice.class == normalClass && !task.isRecursive() && !task.has(isSystem)); isOrdinary != p.isOrdinary.LoadOwned() {
		p.isOrdinary.StoreRelaxed(t, isOrdinary)
	}
	p.wakeForQueued(t)
}

// adopt starts a time slice for a goroutine that Pick did not choose.
func (p *P) adopt(t host.Thread, task *Task) {
	p.refreshClock(t)
	p.endSlice(t)
	p.assignLevel(t, task)
	p.startSlice(t, task, task.level)
}

// IsRunShort reports whether the running goroutine is short work.
func (p *P) IsRunShort() bool { return p.slice.class == shortClass }

// GetClock returns the latest reading of the clock, which in a run is its start.
func (p *P) GetClock() int64 { return p.now }

// EndRun is called for a goroutine that is leaving its thread.
func (p *P) EndRun(t host.Thread, g host.G, reason StopReason) {
	task, runTime := getTask(t, g), int64(0)
	if p.slice.class == shortClass || reason == NotStopped || p.mustReadClock.Load(t) != 0 || !p.sampler.shouldSkip() {
		runTime = p.chargeRun(t, task, t.Now())
	}
	p.running = 0
	if p.samples[0].site|p.samples[1].site != 0 {
		p.reviewWakeSamples(t, !p.IsInGroup())
	}
	if task.spawnSite != 0 {
		p.learnFirstRun(t, task, runTime, reason == Exited)
	}
	if reason != NotStopped {
		p.stop(t, task, reason)
	}
}

// chargeRun accounts for the running goroutine's time up to now, and returns it.
// Of a group of untimed runs, none is charged more than their mean.
func (p *P) chargeRun(t host.Thread, task *Task, now int64) (runTime int64) {
	if p.mustReadClock.Load(t) != 0 {
		p.mustReadClock.StoreRelaxed(t, 0)
	}
	elapsed := max(0, now-p.now)
	p.now, runTime = now, p.sampler.record(elapsed)
	task.Burst += runTime
	if !task.HasExactTime() {
		task.RunTime += runTime
	}
	p.chargeSlice(t, elapsed)
	if task.Burst < p.s.shortSlice {
		return runTime
	}
	if task.Burst >= cpuBoundBurst && p.slice.class == normalClass {
		p.cpuBoundTime.StoreRelaxed(t, p.cpuBoundTime.LoadOwned()+runTime)
	}
	if limit := p.s.getLimitedSlice(); task.has(isEventDriven) && task.Burst >= limit || runTime >= limit && !p.isCovered(t) && !hasSpareProc(t) {
		p.lastOverrun.StoreRelaxed(t, now)
	}
	if task.has(isEventDriven) {
		p.chargeOverrun(min(runTime, task.Burst-p.s.shortSlice, maxLag))
		if task.Burst >= p.s.getMaxSlice() { // no longer the response to an event
			task.endEvent(true)
		}
	}
	return runTime
}

// stop records that a goroutine has blocked or exited.
func (p *P) stop(t host.Thread, task *Task, reason StopReason) {
	if task.has(isEventDriven) {
		if p.isSaturated() && task.overrunCount < predictedLong {
			p.observeSaturated(t, task.Burst)
		}
		task.endEvent(task.Burst >= p.s.shortSlice)
	}
	if task.flags |= ranAsLongWork; p.slice.class == shortClass {
		task.flags &^= ranAsLongWork
		if reason == BlockedOnNetwork && p.slice.outcome == undecided {
			p.slice.outcome = servedEvent
		}
		if reason == BlockedOnMutex && p.s.IsHolding(t) {
			p.s.pacing.isMutexAwaited.Store(t, 1)
			p.requestVisit(t, p.now)
		}
	}
	task.state, task.boostCount, p.spawning.hasExited = reason, 0, reason == Exited
	task.readyAt.StoreRelaxed(t, p.now)
}

func (task *Task) endEvent(hasOverrun bool) {
	task.flags &^= isEventDriven
	if hasOverrun {
		task.overrunCount = min(task.overrunCount+1, predictedLong)
	} else {
		task.overrunCount = 0
	}
}

// SwitchCoroutine follows iter.Pull, which passes a thread to g within a time slice.
func (p *P) SwitchCoroutine(t host.Thread, g host.G) {
	p.running, getTask(t, g).state = g, NotStopped
}

// SetBackground marks the running goroutine g, and returns its previous mark.
func (p *P) SetBackground(t host.Thread, g host.G, isMarked bool) (wasMarked bool) {
	task := getTask(t, g)
	if wasMarked = task.has(isBackground); wasMarked == isMarked {
		return wasMarked
	}
	p.needsWake = true
	p.chargeRun(t, task, t.Now()) // to the level on which it was spent
	task.flags ^= isBackground
	if task.level = Normal; isMarked {
		task.level = Background
	}
	task.origin = counters.FromLocal
	p.BeginRun(t, g)
	return wasMarked
}
