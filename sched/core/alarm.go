package core

import "github.com/magpie-sched/magpie/sched/host"

// An alarm is what the monitor sleeps on. Any thread can advance its deadline.
//
// With the host's timer that costs one system call and does not wake the monitor,
// which can wait for the network at the same time. The monitor parks instead until
// the poller exists, through long idleness, and where the kernel refuses the timer.
//
// Invariant "alarm": the monitor starts a scan by deadline. It is reset before a
// scan, so a request that is made during one holds for the next.
type alarm struct {
	deadline host.Word
	lock     host.Mutex // guards writes to deadline, and the rest
	state    alarmState
	timerAt  int64 // when the host's timer is set to expire
}

type alarmState uint8

const (
	alarmAwake alarmState = iota
	alarmOnTimer
	alarmParked
)

// maxTimerSleep bounds the harm if a seccomp filter that is installed during a
// sleep refuses to let the timer be advanced.
const maxTimerSleep = 100 * millisecond

// advance makes the monitor scan no later than when.
func (a *alarm) advance(t host.Thread, when int64) {
	if when >= a.deadline.Load(t) {
		return
	}
	mustUnpark := false
	t.Lock(&a.lock)
	if when < a.deadline.LoadOwned() {
		a.deadline.Store(t, when)
		switch a.state {
		case alarmOnTimer:
			a.setTimer(t, when)
		case alarmParked:
			a.state, mustUnpark = alarmAwake, true
		}
	}
	t.Unlock(&a.lock)
	if mustUnpark { // after Unlock: the monitor often takes this CPU at once, and then needs the lock
		t.UnparkMonitor()
	}
}

func (a *alarm) setTimer(t host.Thread, when int64) bool {
	if when != a.timerAt && t.HasMonitorTimer() {
		a.timerAt = when
		t.SetMonitorTimer(when)
	}
	return t.HasMonitorTimer()
}

// reset forgets the requests that the coming scan will satisfy.
func (a *alarm) reset(t host.Thread) {
	t.Lock(&a.lock)
	a.state = alarmAwake
	a.deadline.Store(t, Never)
	t.Unlock(&a.lock)
}

// sleep waits for the earlier of until and the deadline, or with watchNetwork for
// a network event. It may return early. It reports whether there may be an event.
func (a *alarm) sleep(t host.Thread, until int64, watchNetwork bool, pollInterval int64) bool {
	now := t.Now()
	t.Lock(&a.lock)
	if watchNetwork && !t.HasMonitorTimer() {
		until = min(until, now+pollInterval)
	}
	until = min(until, a.deadline.LoadOwned())
	a.deadline.Store(t, until)
	state := alarmParked
	if until <= now {
		state = alarmAwake
	} else if until-now <= maxTimerSleep && a.setTimer(t, until) {
		state = alarmOnTimer
	}
	a.state = state
	t.Unlock(&a.lock)

	switch state {
	case alarmOnTimer:
		return t.WaitForMonitorTimer(watchNetwork)
	case alarmParked:
		t.ParkMonitor(until - now)
	}
	return watchNetwork
}
