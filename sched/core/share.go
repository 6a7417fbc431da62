package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

// Two kinds of work have a guaranteed share, kept as in EEVDF by a lag: the time
// that they are owed. It grows while they wait, and falls while they run.
//
// Invariant "share": while they wait, CPU-bound goroutines together get 3/8 of all
// Ps, and background work 1/32 of its P.

const (
	// cpuBoundBurst is the burst from which a goroutine counts as CPU-bound.
	cpuBoundBurst = 2 * millisecond
	// maxLag, for each P, lets either kind make up for whole time slices of others.
	maxLag = 40 * millisecond
	// backgroundLag is the lag from which background work runs, for about as long.
	backgroundLag = millisecond
	// maxPromotionScan bounds the time for which the monitor holds the global lock.
	maxPromotionScan = 1 << 14
)

// A shares is the monitor's account of how the process uses its Ps.
type shares struct {
	sampledAt     int64
	cpuBoundLag   int64
	activeAt      int64 // when a CPU-bound goroutine last ran or waited
	nextScan      int64 // of the global queue
	ordinaryCount int   // of the Ps that were visited for this sample; see isOrdinary
	ordinaryShare int   // a moving average, in 256ths
}

// chargeBackground accounts for runTime of the current time slice.
func (p *P) chargeBackground(runTime int64) {
	switch {
	case p.slice.class == backgroundClass:
		p.backgroundLag = max(p.backgroundLag-runTime, -p.s.getLimitedSlice())
	case p.getOccupied().has(Background):
		p.backgroundLag = min(p.backgroundLag+runTime/31, maxLag)
	}
}

// sampleProc is part of each visit of a busy P.
func (p *P) sampleProc(t host.Thread, now int64) {
	w, shares := &p.watch, &p.s.monitor.shares
	cpuBoundTime := p.cpuBoundTime.Load(t)
	if cpuBoundTime != w.cpuBoundTime {
		shares.cpuBoundLag, shares.activeAt = shares.cpuBoundLag-(cpuBoundTime-w.cpuBoundTime), now
	}
	if w.cpuBoundTime = cpuBoundTime; now >= w.sampleAt {
		w.sampleAt = PlanMaintenance(now)
		shares.ordinaryCount += int(p.isOrdinary.Load(t))
	}
}

// updateShares follows the periodic visits.
func (s *Scheduler) updateShares(t host.Thread, now int64, hasSpare bool) {
	shares, procCount := &s.monitor.shares, t.GetProcCount()
	if now < PlanMaintenance(shares.sampledAt) {
		return
	}
	elapsed, sample := min(now-shares.sampledAt, maxLag), min(256*shares.ordinaryCount/procCount, 256)
	if hasSpare {
		sample = 0
	}
	if elapsed == maxLag { // the process has been idle
		shares.ordinaryShare = 0
	}
	shares.sampledAt, shares.ordinaryCount, shares.ordinaryShare = now, 0, (3*shares.ordinaryShare+sample)/4
	storeChanged(t, &s.hasOrdinaryWork, toInt64(shares.ordinaryShare > 256/4))

	limit := int64(procCount) * maxLag
	shares.cpuBoundLag = max(-limit, min(shares.cpuBoundLag+elapsed*int64(procCount)*3/8, limit))
	hasExpired := s.expiredCount.Load(t) != 0
	if hasExpired {
		shares.activeAt = now
	}
	if hasSpare || now-shares.activeAt > second {
		shares.cpuBoundLag = min(shares.cpuBoundLag, 0)
	}
	storeChanged(t, &s.isShareOwed, toInt64(shares.cpuBoundLag > 0))
	if hasExpired && shares.cpuBoundLag > 0 && now >= shares.nextScan && !s.promoteExpired(t, int(shares.cpuBoundLag/s.quantum.Load(t))+1) {
		shares.nextScan = now + maxLag
	}
}

// promoteExpired moves up to limit CPU-bound goroutines to the front of the global
// queue, behind urgent ones, where a P takes them as it next starts a time slice.
// It reports whether it found any.
func (s *Scheduler) promoteExpired(t host.Thread, limit int) bool {
	var urgent, promoted, others taskList // each newest first
	t.LockGlobal()
	limit = min(limit, int(s.expiredCount.Load(t)))
	for remaining := min(t.GetGlobalLength(), maxPromotionScan); remaining > 0 && promoted.length < limit; remaining-- {
		g := t.PopGlobal()
		switch task := getTask(t, g); {
		case task.has(hasExpired):
			if task.level != Global {
				s.AddCount(t, counters.SharePromotions, 1)
			}
			task.level = Global
			promoted.pushFront(t, g)
		case task.isUrgent() && promoted.length+others.length == 0:
			urgent.pushFront(t, g)
		default:
			others.pushFront(t, g)
		}
	}
	hasFound := promoted.length != 0
	others.moveToGlobalFront(t)
	promoted.moveToGlobalFront(t)
	urgent.moveToGlobalFront(t)
	storeChanged(t, &s.hasPromoted, toInt64(hasFound))
	t.UnlockGlobal()
	return hasFound
}

// moveToGlobalFront empties a list that is newest first.
func (l *taskList) moveToGlobalFront(t host.Thread) {
	for g := l.pop(t); g != 0; g = l.pop(t) {
		t.PushGlobalFront(g)
	}
}
