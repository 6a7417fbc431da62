package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

const (
	// These are the boostCount of a goroutine that an event wakes. Stock Go too runs
	// a timer's goroutine next, so that one keeps its time slice if it proves long.
	networkBoost = 6
	timerBoost   = networkBoost + 1
	// maxShortLength sends the rest of a herd to Normal, so that it does not delay
	// the next request.
	maxShortLength = 64
	// predictedLong is the overrunCount from which an event gives no priority. It
	// is 2, so that one heavy request does not delay its connection's next.
	predictedLong = 2
)

// canBoost reports whether an event makes the goroutine short work.
func (p *P) canBoost(t host.Thread, task *Task) bool {
	return p.s.canBoost && !task.has(isSystem|isBackground) && !p.isSaturated() &&
		(task.overrunCount < predictedLong || p.areOverrunsRare()) &&
		(!p.getOccupied().has(Short) || p.short.ring.Len(t) < maxShortLength) && !p.ShouldInvert()
}

// wake starts a new burst for a goroutine that has stopped being blocked.
func (task *Task) wake() {
	task.state, task.level, task.Burst = NotStopped, Normal, 0
	task.flags &^= isCoupled
	if task.has(isBackground) {
		task.level = Background
	}
}

// boostForEvent raises a goroutine that an event has woken, if it may be raised.
func (p *P) boostForEvent(t host.Thread, task *Task, boostCount uint8) {
	task.flags |= isEventDriven
	if boostCount != 0 && p.canBoost(t, task) {
		task.level, task.boostCount = Short, boostCount
	}
}

// inheritBoost passes the priority of a short slice to a goroutine that it has
// woken and will not itself run. Each heir gets a lower count than the last, which
// bounds both the width and the depth of what one event raises.
func (p *P) inheritBoost(t host.Thread, task *Task) {
	if slice := &p.slice; slice.class == shortClass && slice.boostCount > 1 && p.canBoost(t, task) && !p.isLongSpawn(t, task) {
		slice.boostCount--
		task.level, task.boostCount = Short, slice.boostCount
	}
}

// assignLevel gives a level to a goroutine that comes from outside the P's queues.
func (p *P) assignLevel(t host.Thread, task *Task) {
	state, boostCount := task.state, task.boostCount
	switch state {
	case NotStopped:
		if task.has(hasExpired) {
			task.flags &^= hasExpired
			p.s.expiredCount.Add(t, -1)
		}
		if task.level == Global || task.level == Short && p.isSaturated() {
			task.level = Normal
		}
	case BlockedOnNetwork:
		task.wake()
		task.origin = counters.FromPoller
		p.boostForEvent(t, task, networkBoost)
	case BlockedInSyscall:
		task.wake()
		if task.origin = counters.FromGlobal; boostCount != 0 {
			p.boostForEvent(t, task, boostCount)
		}
	default:
		task.wake()
		task.origin = counters.FromGlobal
	}
}

// Enqueue queues a goroutine from the poller or the global queue, or one that the
// host starts by itself. A thread is woken for it when the next run begins.
func (p *P) Enqueue(t host.Thread, g host.G) {
	task := getTask(t, g)
	if task.has(hasExpired) && p.s.isShareOwed.Load(t) != 0 { // only there can the monitor promote it
		p.s.pushGlobal(t, g)
		p.needsWake = true
		return
	}
	p.refreshClock(t)
	p.assignLevel(t, task)
	task.readyAt.StoreRelaxed(t, p.now)
	p.cancelReservation(t)
	p.push(t, g, task.level)
	p.needsWake = true
}

// Ready queues a goroutine that the running one, or between runs a timer, has
// woken. siteHash identifies the call site, and isNext is as for Go's ready.
func (p *P) Ready(t host.Thread, g host.G, siteHash uintptr, isNext bool) {
	task := getTask(t, g)
	if task.state == NotStopped { // it was only stopped to have its stack scanned
		p.Enqueue(t, g)
		t.WakeProc()
		return
	}
	canDefer := task.state != BlockedOnMutex || isSoleBusyProc(t) // the mutex wakes no other until g has run
	isMutexWaiter := task.state == BlockedOnMutex
	if task.wake(); isMutexWaiter && task.level == Normal && p.getOccupied().has(Tree) {
		// Behind the tree's other nodes, each waiter would let more of them join the wait.
		task.level, task.sliceLeft = Suspended, int32(p.s.getLimitedSlice())
	}
	if p.running != 0 {
		getTask(t, p.running).flags |= isCoupled
		task.flags |= isCoupled
		if p.slice.class == shortClass && task.has(ranAsLongWork) {
			p.slice.outcome = joinedLongWork
		}
	}
	p.enqueueAndWake(t, g, task, siteHash, isNext, canDefer)
}

func (p *P) enqueueAndWake(t host.Thread, g host.G, task *Task, siteHash uintptr, isNext, canDefer bool) {
	task.origin = counters.FromLocal
	if p.running == 0 {
		p.enqueueForTimer(t, g, task)
		return
	}
	p.wakeCount++
	task.readyAt.StoreRelaxed(t, p.now)
	isDeferred := canDefer && hasSpareProc(t) && p.reserve(t, task, siteHash)
	if !isDeferred {
		p.cancelReservation(t)
	}
	if isNext && !p.shouldShuffle(t) {
		g = p.next.Put(t, g)
	}
	if g != 0 {
		p.pushDisplaced(t, g)
	}
	if isDeferred {
		p.deferWake(t)
	} else if !CanSkipWake(t) {
		t.WakeProc()
	}
}

// enqueueForTimer queues a goroutine between runs. One that is not short work
// takes the next slot, as in stock Go.
func (p *P) enqueueForTimer(t host.Thread, g host.G, task *Task) {
	p.refreshClock(t)
	task.readyAt.StoreRelaxed(t, p.now)
	p.cancelReservation(t)
	p.needsWake, p.hasFiredTimer = true, true
	if p.boostForEvent(t, task, timerBoost); task.level != Normal || p.shouldShuffle(t) {
		p.push(t, g, task.level)
	} else if displaced := p.next.Put(t, g); displaced != 0 {
		p.pushDisplaced(t, displaced)
	}
}

// pushDisplaced queues a goroutine that is not to inherit the time slice.
func (p *P) pushDisplaced(t host.Thread, g host.G) {
	task := getTask(t, g)
	p.inheritBoost(t, task)
	if depth := int(p.s.settings.Of[settings.GlobalFirst]); depth != 0 && p.countLevel(t, task.level) >= depth {
		p.Counts[counters.GlobalSpills]++
		p.s.pushGlobal(t, g)
		return
	}
	p.push(t, g, task.level)
}

// Requeue queues a goroutine that has yielded or been preempted, after EndRun.
func (p *P) Requeue(t host.Thread, g host.G, isPreempted bool) {
	task := getTask(t, g)
	if p.spawning.isYielding && p.now < p.slice.end && p.reservedAt.Load(t) != 0 {
		p.reservedAt.StoreRelaxed(t, p.now) // it waits for its tiny children, within drainTime
	} else {
		p.cancelReservation(t)
		p.needsWake = true
	}
	if next := p.takeNext(t); next != 0 {
		if nextTask := getTask(t, next); nextTask.level == Normal && p.slice.class == normalClass && !p.slice.isLimited {
			p.suspendNext(t, next, nextTask)
		} else {
			p.pushDisplaced(t, next)
		}
	}
	switch {
	case !isPreempted:
		p.yieldToGlobal(t, g, task, false)
	case p.slice.class == shortClass: // by the collector, or by a request that came late
		task.level, task.boostCount, task.origin = Short, p.slice.boostCount, counters.FromLocal
		p.push(t, g, Short)
	default:
		p.suspendOrExpire(t, g, task)
		p.startDrain()
	}
	if isPreempted && p.hasShortWork(t) {
		p.chargeShort(t, preemptionCost)
	}
	p.endSlice(t)
}

// YieldToNext queues a goroutine that has passed a semaphore to the one in the next
// slot, which inherits the time slice.
func (p *P) YieldToNext(t host.Thread, g host.G) {
	task := getTask(t, g)
	if task.level = Normal; task.has(isBackground) {
		task.level = Background
	}
	task.origin = counters.FromLocal
	task.readyAt.StoreRelaxed(t, p.now)
	p.cancelReservation(t)
	p.pushDisplaced(t, g)
	p.needsWake = true
}
