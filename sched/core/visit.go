package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A watch is the monitor's memory of one P.
type watch struct {
	askedSlice             int64 // the sliceStart that it last asked to yield
	firstAskedAt           int64
	askedAt                int64
	preemptions            rateLimit
	timers                 rateLimit
	timerOpensAt           host.Word // of timers, for the owner
	preemptionCount        host.Word
	syscall                syscallSighting
	filterClosedSince      int64
	cpuBoundTime, sampleAt int64 // see sampleProc
}

const (
	// retryInterval is how long a goroutine gets to answer a request to yield.
	retryInterval = millisecond
	// stuckTime is how long a P gets before its goroutines move to the global queue.
	stuckTime = 4 * retryInterval
)

// getPreemptionInterval returns the sustained time between preemptions of one P for
// short work. The default allows 2,000 a second, which cost it 4%.
func (s *Scheduler) getPreemptionInterval() int64 { return s.shortSlice * 5 / 2 }

// A visit is the monitor's snapshot of one P, and its plan for it.
type visit struct {
	now           int64
	slice         int64 // the P's sliceStart
	start, end    int64
	class         sliceClass
	waiting       levelSet
	hasOtherWork  bool // on the P or in the global queue
	next          deadlines
	isPreempted   bool
	hasSwitched   bool // since the last visit
	hasUrgentWork bool
}

func (v *visit) revisitBy(when int64) { v.next[visitDeadline] = min(v.next[visitDeadline], when) }

// visit does what is due for p, and plans its next visit. With hasUrgentWork it
// preempts p for that if it can, and reports whether it did.
func (p *P) visit(t host.Thread, now int64, hasUrgentWork bool) bool {
	p.s.AddCount(t, counters.MonitorVisits, 1)
	p.visitAt.Store(t, Never)
	v := visit{now: now, slice: p.sliceStart.Load(t), next: noDeadlines(), hasUrgentWork: hasUrgentWork}
	if v.slice != 0 {
		p.visitBusy(t, &v)
	}
	storeChanged(t, &p.isPreemptible, toInt64(v.next[preemptionDeadline] != Never))
	p.advanceVisit(t, max(v.next[visitDeadline], now+1))
	// A request for this very moment is served by the next scan.
	p.setDeadlines(t, deadlines{max(p.visitAt.Load(t), now+1), v.next[preemptionDeadline]})
	return v.isPreempted
}

func (p *P) visitBusy(t host.Thread, v *visit) {
	v.hasSwitched = p.mustReadClock.Swap(t, 1) == 0
	p.sampleProc(t, v.now)
	v.start, v.class, v.end = v.slice&^classMask, sliceClass(v.slice&classMask), p.sliceEnd.Load(t)
	v.waiting = p.findWaiting(t)
	hasWork := v.waiting != 0 || p.next.Peek(t) != 0
	v.hasOtherWork = hasWork || t.GetGlobalLength() != 0
	// Periodic visits fall on a grid, so that one wake-up serves all that are due.
	v.revisitBy(PlanMaintenance(v.now))
	if hasWork {
		p.visitReservation(t, v)
	}
	if p.s.hasStealPolicy && p.s.hasStealFilter() {
		v.revisitBy(p.visitFilter(t, v.now))
	}
	if hasWork && p.IsStealable(t) {
		p.s.monitor.needsWake = true
	}
	p.visitDeferredTimer(t, v)
	if p.visitSyscall(t, v) {
		return
	}
	p.visitShortWork(t, v)
	if !v.isPreempted {
		p.visitExpiry(t, v)
	}
}

func (p *P) visitReservation(t host.Thread, v *visit) {
	switch reservedAt := p.reservedAt.Load(t); {
	case reservedAt == 0:
	case v.now-reservedAt < reservationTime:
		v.revisitBy(reservedAt + wakeBound)
	case p.reservedAt.CompareAndSwap(t, reservedAt, 0):
		p.s.AddCount(t, counters.LateHandOffs, 1)
		p.lastLateHandOff.StoreRelaxed(t, v.now)
	}
}

// visitDeferredTimer backs up DeferTimerWake: a thread may have begun to wait in the
// poller just after that, without having seen the timer.
func (p *P) visitDeferredTimer(t host.Thread, v *visit) {
	switch timer := t.GetNextTimer(p.handle); {
	case timer == 0 || !hasSpareProc(t):
	case timer <= v.now:
		p.s.monitor.needsWake = true
	default:
		v.revisitBy(max(timer, v.now+wakeBound))
	}
}

// visitShortWork preempts the P if short work waits for it, and enters in the
// deadline tree whether it could.
func (p *P) visitShortWork(t host.Thread, v *visit) {
	s, w := p.s, &p.watch
	isSaturated := p.saturatedUntil.Load(t) > v.now && v.class != backgroundClass
	if p.index == 0 {
		p.publishSliceMetric(t, isSaturated)
	}
	if !s.canPreempt || isSaturated || v.class == pinnedClass || v.class == noSlice && v.waiting == 0 {
		return
	}
	isLong := v.now-v.start >= s.shortSlice
	if v.class == shortClass && !isLong && v.waiting&^Short.toSet() == 0 {
		// The P polls by itself soon, unless this run proves long.
		if interval := p.getVisitInterval(t, v.now); interval < maxVisitInterval && !hasSpareProc(t) {
			v.revisitBy(v.start + interval)
		}
		return
	}
	opensAt := max(w.preemptions.opensAt, p.getRetryTime(v))
	if v.class == shortClass {
		opensAt = max(opensAt, v.start+s.shortSlice)
	}
	if v.next[preemptionDeadline] = opensAt; hasSpareProc(t) {
		return
	}
	timerDue := int64(Never)
	if timer := t.GetNextTimer(p.handle); timer != 0 {
		timerDue = max(timer, w.timers.opensAt)
	}
	due := timerDue
	if v.hasUrgentWork || v.waiting.has(Short) {
		due = v.now
	}
	if due = max(due, opensAt); due > v.now {
		if !v.hasUrgentWork || v.waiting.has(Short) { // else another P may be free sooner
			v.revisitBy(due)
		}
		v.revisitBy(max(timerDue, opensAt))
		return
	}
	if timerDue <= v.now {
		s.chargeTimerWake(&w.timers, v.now)
		w.timerOpensAt.StoreRelaxed(t, w.timers.opensAt)
	} else {
		v.revisitBy(timerDue)
	}
	interval := s.getPreemptionInterval()
	w.preemptions.charge(v.now, interval, (eventBurst-1)*interval)
	v.next[preemptionDeadline] = max(w.preemptions.opensAt, v.now+1)
	p.preempt(t, v)
}

func (p *P) publishSliceMetric(t host.Thread, isSaturated bool) {
	slice := p.s.shortSlice
	if isSaturated || !p.s.canPreempt {
		slice = p.s.quantum.Load(t)
	}
	storeChanged(t, &p.s.monitor.slice, slice)
}

// getRetryTime returns when the time slice may be asked to yield, again or at all.
func (p *P) getRetryTime(v *visit) int64 {
	if p.watch.askedSlice != v.slice {
		return 0
	}
	return p.watch.askedAt + retryInterval
}

// visitExpiry ends a time slice that is used up.
func (p *P) visitExpiry(t host.Thread, v *visit) {
	end := min(v.end, v.start+p.s.quantum.Load(t))
	isHeld := p.s.isHolding.Load(t) != 0 && v.class < workerClass
	if isHeld {
		end = min(end, v.start+p.s.getLimitedSlice())
		v.revisitBy(max(end, v.now+retryInterval))
	}
	switch end = max(end, p.getRetryTime(v)); {
	case v.now < end:
		if v.hasOtherWork {
			v.revisitBy(end)
		}
	case v.hasOtherWork || isHeld || t.HasRuntimeWork(p.handle):
		p.preempt(t, v)
	default: // lets the P check for work, at no cost to a system call
		t.RequestYield(p.handle, false)
	}
}

// preempt asks the P's goroutine to yield. If it cannot, as in a loop without calls
// under GODEBUG=asyncpreemptoff=1, the goroutines that wait for it move elsewhere.
func (p *P) preempt(t host.Thread, v *visit) {
	w := &p.watch
	isRequested, isSignalled := t.RequestYield(p.handle, v.class < workerClass)
	if v.isPreempted = true; !isRequested { // it is in the scheduler, but may have chosen already
		v.revisitBy(v.now + p.s.shortSlice)
		return
	}
	w.preemptionCount.StoreRelaxed(t, w.preemptionCount.LoadOwned()+1)
	if isSignalled {
		p.s.AddCount(t, counters.Signals, 1)
	}
	if w.askedAt = v.now; w.askedSlice != v.slice || v.hasSwitched {
		w.askedSlice, w.firstAskedAt = v.slice, v.now
	} else if v.now-w.firstAskedAt >= stuckTime && p.s.isOn(settings.Balance) {
		p.s.AddCount(t, counters.Rebalanced, int64(p.migrateAndWake(t)))
	}
}
