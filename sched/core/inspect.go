package core

import "github.com/magpie-sched/magpie/sched/host"

// Any thread may call these.

func (p *P) countLevel(t host.Thread, level Level) int {
	q := p.getFIFO(level)
	if q == nil {
		return p.getDeque(level).Len(t)
	}
	count := int(q.overflowLength.Load(t)) // before the ring, which refill fills first
	count += q.ring.Len(t)
	if p.getWindow() != 0 {
		count += q.window.Len(t)
	}
	return count
}

// CountQueued counts the goroutines of all levels.
func (p *P) CountQueued(t host.Thread) (count int) {
	for level, occupied := Short, levelSet(p.occupied.Load(t)); occupied>>level != 0; level++ {
		if occupied.has(level) {
			count += p.countLevel(t, level)
		}
	}
	return count
}

// CountRunnable is CountQueued with the next slot.
func (p *P) CountRunnable(t host.Thread) int {
	return int(toInt64(p.next.Peek(t) != 0)) + p.CountQueued(t)
}

// findWaiting returns the levels that hold a goroutine.
func (p *P) findWaiting(t host.Thread) (waiting levelSet) {
	for level, occupied := Short, levelSet(p.occupied.Load(t)); occupied>>level != 0; level++ {
		if occupied.has(level) && p.countLevel(t, level) != 0 {
			waiting |= level.toSet()
		}
	}
	return waiting
}

// HasWork reports whether any goroutine waits for this P.
func (p *P) HasWork(t host.Thread) bool { return p.next.Peek(t) != 0 || p.findWaiting(t) != 0 }

// HasLocalWork is HasWork for a mutex that decides whether to spin. Stock Go keeps
// preempted goroutines in the global queue, so they do not count.
func (p *P) HasLocalWork(t host.Thread) bool {
	return p.next.Peek(t) != 0 || p.findWaiting(t)&^(Suspended.toSet()|Background.toSet()) != 0
}

// peekOldest returns the oldest goroutine of a level as a hint. Go never frees a
// g, so one that has just left is still safe to read.
func (p *P) peekOldest(t host.Thread, level Level) host.G {
	q := p.getFIFO(level)
	if q == nil {
		return p.getDeque(level).Oldest(t)
	}
	if g := q.ring.Oldest(t); g != 0 {
		return g
	}
	return q.window.Oldest(t)
}

// GetLongestWait returns roughly how long the oldest goroutine has been queued.
func (p *P) GetLongestWait(t host.Thread, now int64) (longest int64) {
	for level := range Global {
		if g := p.peekOldest(t, level); g != 0 {
			longest = max(longest, now-getTask(t, g).readyAt.Load(t))
		}
	}
	return longest
}

// GetRunTime returns for how long the running goroutine has run since the last
// reading of the clock, and the level of its time slice. Other threads than the
// owner may use the result only for display.
func (p *P) GetRunTime(now int64) (runTime int64, level Level) {
	if p.running == 0 {
		return 0, Normal
	}
	return max(0, now-p.now), p.slice.source
}

// IsRunning reports whether a run has begun since the P last changed threads.
func (p *P) IsRunning() bool { return p.running != 0 }
