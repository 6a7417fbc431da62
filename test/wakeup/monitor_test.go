package wakeup

import "github.com/magpie-sched/magpie/sched/host"

// A monitorState is the kernel's part of the monitor's sleep.
type monitorState struct {
	timer, futex        host.Word
	isAsleep            bool
	parkedUntil         int64 // 0 if it waits for the timer
	lastScanAt          int64
	firstYieldRequestAt int64
}

func (m *machine) HasMonitorTimer() bool      { return !m.search.isTimerRefused }
func (m *machine) SetMonitorTimer(when int64) { m.monitor.timer.Store(m, when) }
func (m *machine) UnparkMonitor()             { m.monitor.futex.Store(m, 1) }
func (m *machine) HasRuntimeWork(host.P) bool { return false }

// PollNetwork finds nothing: in a scenario, a thread of its own delivers the events.
func (m *machine) PollNetwork() {}

func (m *machine) WaitForMonitorTimer(bool) bool {
	m.sleepMonitor(0)
	return false
}

func (m *machine) ParkMonitor(timeout int64) { m.sleepMonitor(m.now + timeout) }

// RequestYield has no effect. A goroutine that yields has that among its actions,
// and so does it at every point of the schedule.
func (m *machine) RequestYield(host.P, bool) (isRequested, isSignalled bool) {
	if m.monitor.firstYieldRequestAt == 0 {
		m.monitor.firstYieldRequestAt = m.now
	}
	return true, false
}

// sleepMonitor returns at once during setup, and leaves the sleep to runMonitor.
func (m *machine) sleepMonitor(parkedUntil int64) {
	state := &m.monitor
	switch state.isAsleep, state.parkedUntil = true, parkedUntil; {
	case m.startedAt == 0:
		return
	case parkedUntil == 0:
		m.Await(&state.timer, func(when int64) bool { return when <= m.now })
	default:
		m.Await(&state.futex, func(value int64) bool { return value != 0 || parkedUntil <= m.now })
		state.futex.Store(m, 0)
	}
	state.isAsleep = false
}

// getMonitorWakeTime returns when the sleeping monitor will start a scan.
func (s *system) getMonitorWakeTime() int64 {
	switch state := &s.monitor; {
	case state.parkedUntil == 0:
		return max(s.now, state.timer.LoadOwned())
	case state.futex.LoadOwned() == 0:
		return state.parkedUntil
	}
	return s.now
}

func (m *machine) scanAndWait() {
	m.monitor.lastScanAt = m.now
	m.scheduler.Scan(m, false)
	m.scheduler.WaitForScan(m)
}

func (m *machine) runMonitor() {
	if m.monitor.isAsleep {
		m.sleepMonitor(m.monitor.parkedUntil)
	}
	for {
		if m.now > max(m.startedAt, m.monitor.lastScanAt) { // so the other threads are blocked
			m.ResetHistory()
			m.observeMonitorState()
		}
		m.scanAndWait()
	}
}

// advanceClock is for setup. It makes the scans that are due before until.
func (m *machine) advanceClock(until int64) {
	for !m.monitor.isAsleep || m.getMonitorWakeTime() < until {
		if m.monitor.isAsleep {
			m.now, m.monitor.isAsleep = m.getMonitorWakeTime(), false
			m.monitor.futex.Store(m, 0)
		}
		m.search.monitor.scanAndWait()
	}
	m.now = until
}
