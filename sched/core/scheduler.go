package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A Scheduler is the state that all Ps share.
type Scheduler struct {
	// Constant after Init.
	settings       settings.Values
	shortSlice     int64 // the slice setting
	canBoost       bool
	canPreempt     bool
	hasStealPolicy bool // see stealpolicy.go
	isNUMA         bool

	firstProc host.Word // heads the list of all Ps that have existed, by index

	// Invariant "read-mostly": every P reads these at a switch, and a switch writes
	// them only when it takes sched.lock for an urgent or promoted goroutine.
	_               host.CacheLinePad
	hasUrgent       host.Word // the global queue may start with short work; written under its lock
	hasPromoted     host.Word // or with a promoted goroutine; likewise
	isShareOwed     host.Word // to CPU-bound goroutines; see share.go
	hasOrdinaryWork host.Word // see spawn.go
	isCovering      host.Word // the monitor wakes for the network and can preempt a P for it
	quantum         host.Word // the length of an ordinary time slice
	isHolding       host.Word // see quota.go; written under the global lock
	lastBlocking    host.Word // roughly when a syscall last blocked

	_        host.CacheLinePad
	requests host.Word // a stack of the Ps that have advanced their visitAt
	alarm    alarm

	_       host.CacheLinePad
	monitor monitor
	pacing  pacing
	procs   autoProcs

	_            host.CacheLinePad
	pollerTimer  pollerTimer
	spinProbeEnd host.Word                 // see SpinForProc
	expiredCount host.Word                 // goroutines with hasExpired
	lastSteal    host.Word                 // under the gcbreaker setting
	counts       [counters.Count]host.Word // of threads without a P

	_ host.CacheLinePad
	predictors
}

// Init applies the settings, before the first P exists. isNUMA says whether the
// numa setting is on and the process has several nodes.
func (s *Scheduler) Init(t host.Thread, values *settings.Values, isNUMA bool) {
	s.settings, s.isNUMA = *values, isNUMA
	s.shortSlice = values.Of[settings.Slice]
	s.canBoost = s.isOn(settings.Rank) && !s.isOn(settings.Crowd)
	s.canPreempt = s.canBoost && s.isOn(settings.Preempt)
	s.hasStealPolicy = isNUMA || s.isOn(settings.Steal) || s.isOn(settings.Victim) || s.isOn(settings.Hint) || s.hasStealFilter()
	s.quantum.Store(t, s.getMaxSlice())
	s.monitor.slice.Store(t, s.shortSlice)
	s.alarm.deadline.Store(t, Never)
}

func (s *Scheduler) isOn(key settings.Key) bool { return s.settings.Of[key] != 0 }

func (s *Scheduler) getMaxSlice() int64 { return max(s.shortSlice, s.settings.Of[settings.MaxSlice]) }

// getLimitedSlice returns the length of a time slice that runs ahead of its turn
// and may be long: 1 ms by default.
func (s *Scheduler) getLimitedSlice() int64 { return min(5*s.shortSlice, s.getMaxSlice()) }

// AddProc prepares p as the P of the next index. The world is stopped.
func (s *Scheduler) AddProc(t host.Thread, handle host.P, index int) {
	p := getProc(t, handle)
	p.s, p.handle, p.index = s, handle, index
	p.initQueues()
	p.seedChaos()
	p.visitAt.Store(t, Never)
	p.lastOverrun.Store(t, -overrunRatio*maxVisitInterval)
	p.node = deadlineNode{own: noDeadlines(), subtree: noDeadlines()}
	if index == 0 {
		s.firstProc.Store(t, int64(handle))
		return
	}
	p.node.parent = t.GetProcAt((index - 1) / 2)
	getProc(t, p.node.parent).children[(index-1)%2].Store(t, int64(handle))
	getProc(t, t.GetProcAt(index-1)).nextProc.Store(t, int64(handle))
}

// GetFirstProc starts a walk of all Ps that have existed, which needs neither a
// lock nor a P. It returns nil before there is one.
func (s *Scheduler) GetFirstProc(t host.Thread) *P { return loadProc(t, &s.firstProc) }

// AddCount adds to a counter for a thread that may have no P.
func (s *Scheduler) AddCount(t host.Thread, key counters.Key, delta int64) {
	s.counts[key].Add(t, delta)
}

// GetSharedCount returns what AddCount has counted.
func (s *Scheduler) GetSharedCount(t host.Thread, key counters.Key) uint64 {
	return uint64(s.counts[key].Load(t))
}

// SumCount returns a counter's total, Ps that are out of use included.
func (s *Scheduler) SumCount(t host.Thread, key counters.Key) uint64 {
	total := s.GetSharedCount(t, key)
	for p := s.GetFirstProc(t); p != nil; p = p.GetNextProc(t) {
		total += p.GetCount(t, key)
	}
	return total
}

// CountRunnable counts the goroutines that wait for a P.
func (s *Scheduler) CountRunnable(t host.Thread) int {
	count := t.GetGlobalLength()
	for p := s.GetFirstProc(t); p != nil; p = p.GetNextProc(t) {
		count += p.CountRunnable(t)
	}
	return count
}

// hasSpareProc reports whether any P is without work.
func hasSpareProc(t host.Thread) bool { return t.GetIdleCount() != 0 || t.GetSpinningCount() != 0 }

// isSoleBusyProc reports whether every P but the caller's is idle, and there is one.
func isSoleBusyProc(t host.Thread) bool {
	idleCount := t.GetIdleCount()
	return idleCount != 0 && idleCount == t.GetProcCount()-1
}

func toInt64(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// storeChanged leaves the cache line shared if word, which only the caller writes, has value.
func storeChanged(t host.Thread, word *host.Word, value int64) {
	if word.LoadOwned() != value {
		word.Store(t, value)
	}
}
