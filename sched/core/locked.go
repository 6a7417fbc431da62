package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

const (
	// lockedSpinTime is about the cost of sleeping and being woken.
	lockedSpinTime = 20 * microsecond
	// Two threads that have both begun to sleep take longer than that to answer. So
	// now and then all spin for probeSpinTime, in which they can both wake.
	probeSpinTime   = 200 * microsecond
	maxFailureShift = 8
)

// A SpinBackoff makes one thread's spinning rarer while it keeps failing.
type SpinBackoff struct{ skipCount, failureCount uint8 }

// SpinForProc waits a little, before the thread sleeps, for a P that it has passed
// to or from a locked thread. In an exchange of messages the P is soon back.
func (s *Scheduler) SpinForProc(t host.Thread, backoff *SpinBackoff) {
	if !s.isOn(settings.LockedSpin) || t.GetProcCount()-t.GetIdleCount() >= t.GetCPUCount() {
		return
	}
	start, probeEnd := t.Now(), s.spinProbeEnd.Load(t)
	switch {
	case start < probeEnd:
	case backoff.skipCount != 0:
		backoff.skipCount--
		return
	case backoff.failureCount == maxFailureShift:
		probeEnd = start + probeSpinTime
		s.spinProbeEnd.StoreRelaxed(t, probeEnd)
	}
	now, hasProc := start, false
	for ; !hasProc && now < max(start+lockedSpinTime, probeEnd); now = t.Now() {
		hasProc = t.SpinOnce()
	}
	s.AddCount(t, counters.SpinTime, now-start)
	if hasProc {
		s.AddCount(t, counters.LockedSpins, 1)
	}
	if hasProc && now-start <= lockedSpinTime {
		*backoff = SpinBackoff{}
	} else {
		*backoff = SpinBackoff{uint8(1<<backoff.failureCount - 1), min(backoff.failureCount+1, maxFailureShift)}
	}
}
