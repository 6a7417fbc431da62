package core

import "github.com/magpie-sched/magpie/sched/settings"

// Stock Go rounds a short wait in the poller up to a millisecond, which also keeps
// a loop of short sleeps from burning CPU and batches timers that are close. Here a
// wake-up is exact while wake-ups stay under the timerrate setting, whose default
// is that same rate. No timer fires early.

// A pollerTimer belongs to the one thread that waits in the poller.
type pollerTimer struct {
	wakeups rateLimit
	wakeAt  int64 // the end of the latest wait
}

// farTimer is the wait from which a millisecond timeout gets a thread close
// enough. Most such timers are deadlines, and are stopped before they fire.
const farTimer = 100 * millisecond

func (s *Scheduler) chargeTimerWake(wakeups *rateLimit, now int64) {
	if rate := s.settings.Of[settings.TimerRate]; rate != 0 {
		interval := min(second/rate, millisecond) // never coarser than stock Go
		wakeups.charge(now, interval, (eventBurst-1)*interval)
	}
}

// PlanPollerWake returns when to end a wait in the poller for a timer that is due
// at when. If isExact is false, the poller's own timeout will do, which is cheaper.
func (s *Scheduler) PlanPollerWake(now, when int64) (wakeAt int64, isExact bool) {
	timer := &s.pollerTimer
	if timer.wakeAt != 0 && timer.wakeAt <= now {
		s.chargeTimerWake(&timer.wakeups, timer.wakeAt)
	}
	timer.wakeAt = max(when, timer.wakeups.opensAt)
	switch wait := timer.wakeAt - now; {
	case wait > farTimer:
		return timer.wakeAt, false
	case timer.wakeAt > when && wait >= millisecond/2 && wait <= millisecond:
		timer.wakeAt = now + millisecond
		return timer.wakeAt, false
	}
	return timer.wakeAt, true
}
