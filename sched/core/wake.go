package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Go's protocol stands: whoever queues a goroutine then calls WakeProc, and a
// spinning thread checks every queue again after it stops spinning. Between runs
// the call is made as the next run begins (needsWake), for what is left then.
//
// A wake-up costs both threads more than most goroutines run for, so a P that is
// predicted to get to the work first defers it:
//
//   - for a goroutine that it queues, by reserving its queues against thieves;
//   - for the poller and the timers, if it is the only P at work.
//
// Invariant "no lost wake-up": a queued goroutine beside an idle P is the business
// of a spinning thread, or else its P is reserved and the monitor visits that P
// within wakeBound.

const (
	// wakeBound leaves a woken thread 0.5 ms of the promised 2 ms.
	wakeBound = 1500 * microsecond
	// handOffTime is about what it takes another thread to wake and find the work.
	handOffTime = 50 * microsecond
	// reservationTime is the age from which a reservation has proved wrong.
	reservationTime = 4 * handOffTime
	// maxHandOffLength is the most goroutines that one prediction covers.
	maxHandOffLength = 3
	// minHandOffScore lets a site that often runs on stay unreserved for long.
	minHandOffScore = -64
	// timerSiteHash stands for the call site of all timers.
	timerSiteHash = 1
)

// A wakeSample teaches a site whether the P would have reached the goroutine that
// it woke in time, whether or not a thief came first.
type wakeSample struct {
	site     site // zero if there is none
	runCount uint8
	deadline int64
}

// reserve reports whether to defer the wake-up for task, which is about to be
// queued while a P is spare.
func (p *P) reserve(t host.Thread, task *Task, siteHash uintptr) bool {
	if t.GetSpinningCount() == 0 && !isSoleBusyProc(t) && isPollerUnattended(t) {
		return false
	}
	if task.spawnSite != 0 && p.reserveTinySpawn(t, task) {
		return true
	}
	length := int(toInt64(p.next.Peek(t) != 0))
	if p.getOccupied() != 0 {
		length += p.CountQueued(t)
	}
	isWakePending := length != 0 && p.reservedAt.Load(t) == 0
	if isWakePending || length >= maxHandOffLength || !p.predictHandOff(t, siteHash, length) {
		return false
	}
	if length == 0 {
		p.reservedAt.StoreRelaxed(t, p.now)
	}
	return true
}

// predictHandOff starts a sample either way. length goroutines are queued already.
func (p *P) predictHandOff(t host.Thread, siteHash uintptr, length int) bool {
	if !p.s.isOn(settings.HandOff) {
		return false
	}
	at := toSite(siteHash + uintptr(min(length, 1)))
	if p.sampler.skipCount >= p.sampler.skipLimit { // else this run will go untimed
		p.startWakeSample(t, at, length)
	}
	if p.s.handOffs.isConfident(t, at) == p.ShouldInvert() {
		return false
	}
	p.Counts[counters.HandOffs]++
	return true
}

func (p *P) startWakeSample(t host.Thread, at site, length int) {
	now, sample := t.Now(), &p.samples[min(length, 1)]
	if sample.site != 0 && now > sample.deadline {
		p.learnHandOff(t, sample, now)
	}
	*sample = wakeSample{at, uint8(min(length, maxShortLength) + 1), now + int64(min(length+1, maxHandOffLength))*handOffTime}
}

// reviewWakeSamples is called as a run ends. An untimed run teaches nothing.
func (p *P) reviewWakeSamples(t host.Thread, isTimed bool) {
	for i := range p.samples {
		sample := &p.samples[i]
		if sample.runCount--; sample.site == 0 || sample.runCount != 0 {
			continue
		}
		if isTimed {
			p.learnHandOff(t, sample, p.now)
		}
		sample.site = 0
	}
}

// finishWakeSamples is called when the P has run out of work.
func (p *P) finishWakeSamples(t host.Thread) {
	for i := range p.samples {
		if p.samples[i].site != 0 {
			p.learnHandOff(t, &p.samples[i], p.now)
		}
	}
}

// learnHandOff weighs a miss by the delay that it would have caused.
func (p *P) learnHandOff(t host.Thread, sample *wakeSample, now int64) {
	evidence := 1
	if lateness := now - sample.deadline; lateness > reservationTime {
		evidence = -8 * confidentScore
	} else if lateness > 0 {
		evidence = -confidentScore / 2
	}
	p.s.handOffs.update(t, sample.site, evidence, minHandOffScore)
	sample.site = 0
}

// deferWake is called after the goroutine has been queued, which orders the
// reservation before the request.
func (p *P) deferWake(t host.Thread) {
	if p.reservedAt.Load(t) == 0 { // the monitor has just cancelled it
		t.WakeProc()
		return
	}
	p.requestVisit(t, p.now+wakeBound)
}

// cancelReservation precedes each WakeProc for the P's queues.
func (p *P) cancelReservation(t host.Thread) {
	if p.reservedAt.Load(t) != 0 {
		p.reservedAt.Store(t, 0)
	}
}

// wakeForQueued wakes a thread for what was queued between runs and is left, or
// has been reserved for too long.
func (p *P) wakeForQueued(t host.Thread) {
	if !p.needsWake {
		if reservedAt := p.reservedAt.Load(t); reservedAt == 0 || p.now-reservedAt < reservationTime {
			return
		}
	}
	hasFiredTimer := p.hasFiredTimer
	p.needsWake, p.hasFiredTimer = false, false
	p.cancelReservation(t)
	switch {
	case t.GetGlobalLength() != 0:
	case !p.IsStealable(t):
		if hasFiredTimer && isSoleBusyProc(t) || t.GetIdleCount() == 0 || !isPollerUnattended(t) {
			return
		}
	case hasFiredTimer && isSoleBusyProc(t) && p.predictHandOff(t, timerSiteHash, p.CountQueued(t)):
		p.reservedAt.Store(t, p.now) // timers that fire together often wake goroutines with little to do
		p.deferWake(t)
		return
	}
	t.WakeProc()
}

// CanSkipWake reports whether WakeProc would take the global lock only to request
// a spinner, which has been requested. A thread that idled its P without seeing
// the request did so before it was made, and so shows in the idle count.
func CanSkipWake(t host.Thread) bool { return t.IsSpinnerRequested() && t.GetIdleCount() == 0 }

// NeedsSuccessor reports whether a thread that has found work, and has stopped
// spinning, must wake another to spin. If its P is the only one at work, no other
// has a queue, so only the poller and the timers are left, to the monitor.
func (p *P) NeedsSuccessor(t host.Thread) bool {
	if !p.s.isOn(settings.HandOff) || !isSoleBusyProc(t) || t.GetMarkCycle() != 0 || t.GetGlobalLength() != 0 || p.HasWork(t) {
		return true
	}
	if isPollerUnattended(t) {
		p.requestVisit(t, p.now+wakeBound)
	}
	return false
}

func isPollerUnattended(t host.Thread) bool {
	return t.GetUnpolledSince() != 0 && (t.HasNetworkWaiters() || t.HasTimers())
}

// DeferTimerWake is told that the P's first timer is now due at when. It reports
// whether no thread need be woken for it: the P waits for its own timer when it
// runs out of work, and the monitor if it does not. Any thread may call it.
func (p *P) DeferTimerWake(t host.Thread, when int64) bool {
	if t.GetIdleCount() == 0 {
		if p.isPreemptible.Load(t) != 0 && when < p.visitAt.Load(t) {
			p.requestVisit(t, max(when, t.Now()+p.s.shortSlice))
		}
		return false
	}
	if !p.s.isOn(settings.HandOff) || !isSoleBusyProc(t) || t.GetUnpolledSince() == 0 {
		return false
	}
	p.requestVisit(t, max(when, t.Now()+wakeBound))
	return true
}
