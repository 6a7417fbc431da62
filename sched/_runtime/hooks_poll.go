package runtime

import (
	"internal/runtime/atomic"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

// magpiePollTimer ends the poller's wait on time: epoll's own timeout is in
// milliseconds. Only the one thread that waits in the poller uses it.
var magpiePollTimer struct {
	magpieTimerFD
	expiresAt int64
}

var (
	magpiePollSizes   core.SizeHistogram
	magpieHasSetTimer atomic.Bool
)

// magpieOpenTimers is called once, when Go has made its poller.
func magpieOpenTimers() {
	if magpieIsEnabled(settings.Monitor) {
		magpieMonitor.timer.open()
	}
	if t := &magpiePollTimer; magpieIsEnabled(settings.Timers) {
		if t.open(); t.isUsable() {
			// To the poller it is a connection that no goroutine waits for.
			desc := (*pollDesc)(persistentalloc(unsafe.Sizeof(pollDesc{}), tagAlign, &memstats.other_sys))
			t.isRefused.Store(netpollopen(t.fd, desc) != 0)
		}
	}
}

func magpieIsTimerDescriptor(fd uintptr) bool {
	return magpieMonitor.timer.hasDescriptor(fd) || magpiePollTimer.hasDescriptor(fd)
}

// magpieWaitInPoller stands in for the blocking netpoll, which is to end after delay, at until.
//
//go:nowritebarrierrec
func magpieWaitInPoller(delay, until int64) (gList, int32) {
	t := &magpiePollTimer
	if !t.isUsable() || delay <= 0 {
		return netpoll(delay)
	}
	now := until - delay
	wakeAt, isExact := magpieScheduler.PlanPollerWake(now, until)
	if isExact && wakeAt != t.expiresAt {
		t.expiresAt = wakeAt
		t.set(wakeAt)
	}
	if !isExact || !t.isUsable() {
		return netpoll(wakeAt - now)
	}
	return netpoll(wakeAt - now + 2e6) // a poll by another thread can take the timer's event
}

// magpieGetPollBatch returns how many events one poll may take, out of capacity.
func magpieGetPollBatch(capacity int) int32 {
	if !magpieOn {
		return int32(capacity)
	}
	return int32(min(int64(capacity), magpieSettings.Of[settings.PollBatch]))
}

// magpieRecordPoll counts a poll's goroutines, and restores the order in which
// their descriptors became ready.
//
//go:nowritebarrierrec
func magpieRecordPoll(newestFirst gList) (oldestFirst gList) {
	if !magpieOn || newestFirst.empty() {
		return newestFirst
	}
	magpieAddCount(counters.Polls, 1)
	magpieAddCount(counters.Polled, int64(newestFirst.size))
	magpiePollSizes.Record(magpieThread, int(newestFirst.size))
	for !newestFirst.empty() {
		oldestFirst.push(newestFirst.pop())
	}
	return oldestFirst
}

// magpieDeferTimerWake is told of a timer that has become the first on some P. The
// caller may lose its P meanwhile, and then asks for a visit that is not needed.
//
//go:nowritebarrierrec
func magpieDeferTimerWake(when int64) bool {
	if !magpieHasSetTimer.Load() {
		magpieHasSetTimer.Store(true)
	}
	pp := getg().m.p.ptr()
	return magpieOn && pp != nil && pp.timers.wakeTime() == when && pp.magpie.core.DeferTimerWake(magpieThread, when)
}

// magpieRunTimer keeps the next goroutine from being charged for a timer.
func magpieRunTimer() {
	if mp := getg().m; magpieOn && mp.curg == nil && mp.p != 0 {
		mp.p.ptr().magpie.core.InvalidateClock()
	}
}

func magpieStartMonitor() {
	magpieNodes.monitorID.Store(uintptr(getg().m.procid))
	if prompt := magpieSettings.Of[settings.Prompt]; prompt != 0 {
		magpieRequestShortSlice(prompt > 1)
	}
}

// magpieRunMonitor stands in for sysmon's sleep. It returns when the maintenance is
// due: the poll of a neglected network, forced collections, the scavenger,
// GOMAXPROCS and schedtrace.
//
//go:nowritebarrierrec
func magpieRunMonitor(delay uint32) {
	if !magpieOn {
		usleep(delay)
		return
	}
	for s, dueAt := &magpieScheduler, &magpieMonitor.maintenanceAt; ; {
		if debug.schedtrace > 0 || *cgo_yield != nil {
			s.ScanBy(*dueAt)
		}
		hasNetworkEvent := s.WaitForScan(magpieThread)
		lock(&sched.sysmonlock)
		now := s.Scan(magpieThread, hasNetworkEvent)
		unlock(&sched.sysmonlock)
		if magpieExport.updateIfDue(now); now >= *dueAt {
			*dueAt = core.PlanMaintenance(now)
			if period := int64(debug.schedtrace) * 1e6; period > 0 {
				*dueAt = min(*dueAt, now+period)
			}
			return
		}
	}
}
