package model

import "github.com/magpie-sched/magpie/sched/counters"

// Bounds has the worst cases after the warm-up, in nanoseconds. A wait lasts from
// when a goroutine could have run, and counts even if it has not ended.
type Bounds struct {
	// LongestIdle is the longest interval throughout which one goroutine waited
	// and some P had no work.
	LongestIdle int64
	// LongestWaitPerGoroutine is the maximum of wait/(n+1), where n other
	// goroutines were runnable when that one became so, or ahead of it in the
	// global queue.
	LongestWaitPerGoroutine int64
	// KindLongestWait is parallel to Result.Kinds.
	KindLongestWait []int64
	// WarmupCounters and WarmupSharing are Result's at the end of the warm-up.
	WarmupCounters [counters.Count]uint64
	WarmupSharing  Sharing
}

// A boundsMeter measures Bounds.
type boundsMeter struct {
	bounds                         Bounds
	oldestRunnable, newestRunnable *g
	spareCount                     int
	spareStart, spareEnd           int64 // the latest interval with spareCount > 0
}

// A runnableNode links the runnable goroutines in the order in which they became so.
type runnableNode struct {
	older, newer  *g
	runnableSince int64
	aheadCount    int32
}

func (s *sim) resetBounds() {
	s.bounds = Bounds{KindLongestWait: make([]int64, len(s.kindUsage))}
}

func (s *sim) endBoundsWarmup() {
	s.resetBounds()
	s.bounds.WarmupCounters, s.bounds.WarmupSharing = s.sched.sumCounters(), s.sharing
}

func (s *sim) beginWait(gp *g) {
	gp.runnableNode = runnableNode{older: s.newestRunnable, runnableSince: s.Now(), aheadCount: int32(s.runnable)}
	if gp.older != nil {
		gp.older.newer = gp
	} else {
		s.oldestRunnable = gp
	}
	s.newestRunnable = gp
}

func (s *sim) endWait(gp *g) {
	s.recordWait(gp, int(gp.aheadCount))
	if gp.older != nil {
		gp.older.newer = gp.newer
	} else {
		s.oldestRunnable = gp.newer
	}
	if gp.newer != nil {
		gp.newer.older = gp.older
	} else {
		s.newestRunnable = gp.older
	}
}

func (s *sim) recordWait(gp *g, aheadCount int) {
	wait, bounds := s.Now()-gp.readyAt, &s.bounds
	bounds.LongestWaitPerGoroutine = max(bounds.LongestWaitPerGoroutine, wait/int64(aheadCount+1))
	if len(bounds.KindLongestWait) > 0 {
		bounds.KindLongestWait[gp.kind] = max(bounds.KindLongestWait[gp.kind], wait)
	}
	s.recordIdle(gp.readyAt)
}

// recordIdle intersects a wait from waitStart until now with the latest spare interval.
func (s *sim) recordIdle(waitStart int64) {
	s.bounds.LongestIdle = max(s.bounds.LongestIdle, min(s.spareEnd, s.Now())-max(s.spareStart, waitStart))
}

// updateSpare is told p's new activity. Scheduling changes nothing, so a wake-up
// that finds no work does not end an interval.
func (s *sim) updateSpare(p *p, activity Activity) {
	isSpare := takenUp(activity) == 0 && p.status != pDead
	if activity == Scheduling || isSpare == p.isSpare {
		return
	}
	if p.isSpare = isSpare; isSpare {
		if s.spareCount++; s.spareCount == 1 {
			s.spareStart, s.spareEnd = s.Now(), never
		}
	} else if s.spareCount--; s.spareCount == 0 {
		if s.spareEnd = s.Now(); s.oldestRunnable != nil {
			s.recordIdle(s.oldestRunnable.runnableSince)
		}
	}
}

// finishBounds adds the waits that have not ended, those for an event that is due included.
func (s *sim) finishBounds() Bounds {
	for _, gp := range s.all {
		switch {
		case gp.kind == worker:
		case gp.status == gRunnable:
			s.recordWait(gp, int(gp.aheadCount))
		case gp.status == gWaiting && (gp.waits == forTimer || gp.waits == forNetwork):
			s.recordWait(gp, s.runnable)
		}
	}
	return s.bounds
}
