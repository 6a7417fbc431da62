package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A monitor is the state of the thread that runs Go's sysmon. It alternates
// WaitForScan and Scan, and does sysmon's other work only now and then. A scan
// visits the Ps whose deadlines are due, and one for each batch of urgent work.
type monitor struct {
	nextScan       int64
	watchNetwork   bool
	isPollDeferred bool  // by the rate limit, which events have reached
	idleSince      int64 // since when every P has been idle, or 0
	needsWake      bool  // a visit has found work for an idle P
	shares         shares
	polls          rateLimit
	slice          host.Word // for the metric of the adaptive slice
}

const (
	// idleScanInterval is half of Go's interval between forced collections.
	idleScanInterval = 60 * second
	// minPollInterval keeps the monitor's thread from filling a CPU.
	minPollInterval = 20 * microsecond
	// eventBurst is how many rate-limited events may come together.
	eventBurst = 4
)

// PlanMaintenance returns when the host is next to do sysmon's other work, if the
// monitor is awake: at the next periodic visit.
func PlanMaintenance(now int64) int64 { return (now/maxVisitInterval + 1) * maxVisitInterval }

// ScanBy makes the next scan come no later than when. Only the monitor may call it.
func (s *Scheduler) ScanBy(when int64) { s.monitor.nextScan = min(s.monitor.nextScan, when) }

// GetNextScan returns when the monitor plans to scan. Only it may call this.
func (s *Scheduler) GetNextScan() int64 { return s.monitor.nextScan }

// IsIdle reports whether the last scan found every P idle. Only the monitor may call it.
func (s *Scheduler) IsIdle() bool { return s.monitor.idleSince != 0 }

// GetSlice returns the time for which a goroutine can now keep short work waiting.
func (s *Scheduler) GetSlice(t host.Thread) int64 { return s.monitor.slice.Load(t) }

// WaitForScan sleeps until a scan is due, and reports whether a network event may be.
func (s *Scheduler) WaitForScan(t host.Thread) (hasNetworkEvent bool) {
	return s.alarm.sleep(t, s.monitor.nextScan, s.monitor.watchNetwork, s.shortSlice)
}

// Scan does whatever is due, plans the next scan, and returns the time.
func (s *Scheduler) Scan(t host.Thread, hasNetworkEvent bool) int64 {
	m, root, now := &s.monitor, s.GetFirstProc(t), t.Now()
	s.AddCount(t, counters.MonitorScans, 1)
	if hasNetworkEvent || m.isPollDeferred && !m.polls.isExhausted(now) {
		s.alarm.reset(t) // so that EnqueueGlobal does not set the timer
		if t.PollNetwork(); hasNetworkEvent || s.hasUrgent.Load(t) != 0 {
			interval := max(minPollInterval, s.getPreemptionInterval()/int64(t.GetProcCount()))
			m.polls.charge(now, interval, (eventBurst-1)*interval)
		}
	}
	s.alarm.reset(t)
	m.nextScan, m.needsWake = Never, false
	s.updateLoad(t, now)
	s.pace(t, now)
	s.receiveRequests(t)
	for root.node.subtree[visitDeadline] <= now {
		root.findEarliest(t, visitDeadline).visit(t, now, false)
	}
	hasSpare := hasSpareProc(t)
	s.updateShares(t, now, hasSpare)
	if hasSpare {
		s.wakeSpareProc(t, now)
	} else if s.hasUrgent.Load(t) != 0 {
		s.preemptForUrgent(t, root, now)
	}
	s.planNetworkWatch(t, !hasSpare && root.node.subtree[preemptionDeadline] != Never, now)
	s.ScanBy(root.node.subtree[visitDeadline])
	s.planIdleScan(root.node.subtree[visitDeadline] == Never, now)
	return now
}

// updateLoad serves the settings that follow the length of all queues.
func (s *Scheduler) updateLoad(t host.Thread, now int64) {
	if s.isOn(settings.AutoProcs) {
		s.observeDemand(t, now)
	}
	if crowd := int(s.settings.Of[settings.Crowd]); crowd != 0 {
		quantum := s.getMaxSlice()
		if s.CountRunnable(t) > crowd*t.GetProcCount() {
			quantum = s.shortSlice
		}
		storeChanged(t, &s.quantum, quantum)
	}
}

// receiveRequests enters in the deadline tree what Ps have asked for.
func (s *Scheduler) receiveRequests(t host.Thread) {
	if s.requests.Load(t) == 0 {
		return
	}
	for handle := s.requests.Swap(t, 0); handle != 0; {
		p := getProc(t, host.P(handle))
		handle = p.nextRequest.Load(t)
		p.isRequested.Store(t, 0)
		p.setDeadlines(t, deadlines{p.visitAt.Load(t), p.node.own[preemptionDeadline]})
	}
}

// wakeSpareProc wakes a thread if a P is idle beside anything that it could do.
func (s *Scheduler) wakeSpareProc(t host.Thread, now int64) {
	needsWake := s.monitor.needsWake || t.GetGlobalLength() != 0
	if since := t.GetUnpolledSince(); since != 0 && t.GetIdleCount() != t.GetProcCount() && (t.HasNetworkWaiters() || s.hasAnyTimer(t)) {
		needsWake = needsWake || now-since >= reservationTime
		s.ScanBy(max(since, now-reservationTime) + wakeBound)
	}
	if needsWake {
		t.WakeProc()
	}
}

// hasAnyTimer is the exact form of host.Poller's HasTimers. It runs once for each
// thread that is woken to wait in the poller, or else once for each periodic visit.
func (s *Scheduler) hasAnyTimer(t host.Thread) bool {
	for p := s.GetFirstProc(t); p != nil && t.HasTimers(); p = p.GetNextProc(t) {
		if t.GetNextTimer(p.handle) != 0 {
			return true
		}
	}
	return false
}

// preemptForUrgent preempts a P for each urgentBatch goroutines in the global
// queue. A P that is preempted comes back for more until there are none.
func (s *Scheduler) preemptForUrgent(t host.Thread, root *P, now int64) {
	needed := s.countUrgentBatches(t)
	for attempts := needed + 2; needed > 0 && root.node.subtree[preemptionDeadline] != Never; attempts-- {
		if root.findEarliest(t, preemptionDeadline).visit(t, now, true) {
			needed--
		}
		if opensAt := root.node.subtree[preemptionDeadline]; needed > 0 && (opensAt > now || attempts == 1) {
			s.ScanBy(max(opensAt, now+minPollInterval))
			return
		}
	}
}

func (s *Scheduler) countUrgentBatches(t host.Thread) int {
	if t.GetProcCount() == 1 {
		return 1
	}
	count := 0
	t.LockGlobal()
	for g := t.PeekGlobal(); count < maxShortLength && count < t.GetGlobalLength() && isUrgent(t, g); g = *t.GetLink(g) {
		count++
	}
	s.unlockGlobalAfterPop(t)
	return (count + urgentBatch - 1) / urgentBatch
}

// planNetworkWatch decides whether to wake for the network. The monitor does so even
// if no goroutine waits there now: the one that it has just woken soon will.
func (s *Scheduler) planNetworkWatch(t host.Thread, canPreempt bool, now int64) {
	m := &s.monitor
	storeChanged(t, &s.isCovering, toInt64(canPreempt))
	m.watchNetwork = canPreempt && s.isOn(settings.Poll) && t.GetUnpolledSince() != 0
	if m.isPollDeferred = m.watchNetwork && m.polls.isExhausted(now); m.isPollDeferred {
		m.watchNetwork = false
		s.ScanBy(m.polls.opensAt)
	}
}

// planIdleScan keeps the monitor on its timer for a while after the last P has
// gone idle, since a request then costs no wake-up.
func (s *Scheduler) planIdleScan(isIdle bool, now int64) {
	m := &s.monitor
	if !isIdle {
		m.idleSince = 0
		return
	}
	if m.idleSince == 0 {
		m.idleSince = now
	}
	if s.ScanBy(now + idleScanInterval); now < m.idleSince+maxTimerSleep {
		s.ScanBy(m.idleSince + maxTimerSleep)
	}
}
