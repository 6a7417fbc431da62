package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/queue"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A Level is one of the queues from which a P takes goroutines.
type Level uint8

// The levels, in order of priority.
const (
	Short      Level = iota // woken by the network or a timer, or by such work. FIFO
	Suspended               // preempted with time left in their slice. LIFO
	Normal                  // stock Go's local run queue. FIFO
	Tree                    // new goroutines of a recursion. LIFO
	Background              // marked by the program. FIFO
	Global                  // at the front of stock Go's global run queue; see share.go
)

// A levelSet has a bit for each level of a P.
type levelSet uint8

func (level Level) toSet() levelSet       { return 1 << (level & 7) }
func (set levelSet) has(level Level) bool { return set&level.toSet() != 0 }

// foregroundLevels hold the work that short work delays.
const foregroundLevels levelSet = 1<<Suspended | 1<<Normal | 1<<Tree

// runQueues holds a P's runnable goroutines. Only the owner adds to them. One that
// the owner is moving between queues may be missed; the owner then sets needsWake.
type runQueues struct {
	next queue.Slot // stock Go's runnext
	// Invariant "occupied": each level that holds a goroutine is in this set. The
	// owner adds a level before it pushes, and removes one that it finds empty.
	occupied   host.Word
	reservedAt host.Word // since when thieves are to leave the P alone, or 0; see wake.go

	tree, suspended           queue.Deque
	normal, short, background fifo
}

// A fifo is an unbounded queue in three parts, oldest first. Normal overflows to
// the global queue instead.
type fifo struct {
	ring queue.Ring

	overflowLength host.Word // never less than overflow.length
	lock           host.Mutex
	overflow       taskList

	window queue.Ring // the newest goroutines, under the window setting
}

const (
	ringSize  = 256
	maxWindow = 16
)

type queueStorage struct {
	rings     [3][ringSize]host.Word
	windows   [3][maxWindow]host.Word
	tree      [2 * ringSize]host.Word
	suspended [16]host.Word
	stolen    [ringSize / 2]host.G
}

func (p *P) initQueues() {
	p.tree.Init(p.storage.tree[:])
	p.suspended.Init(p.storage.suspended[:])
	for i, level := range [...]Level{Short, Normal, Background} {
		p.getFIFO(level).ring.Init(p.storage.rings[i][:])
		p.getFIFO(level).window.Init(p.storage.windows[i][:])
	}
}

// getFIFO returns nil for a LIFO level.
func (p *P) getFIFO(level Level) *fifo {
	switch level {
	case Short:
		return &p.short
	case Normal:
		return &p.normal
	case Background:
		return &p.background
	}
	return nil
}

func (p *P) getDeque(level Level) *queue.Deque {
	if level == Tree {
		return &p.tree
	}
	return &p.suspended
}

func (p *P) getWindow() int { return int(p.s.settings.Of[settings.Window]) }

// getOccupied is the owner's view of invariant "occupied".
func (p *P) getOccupied() levelSet { return levelSet(p.occupied.LoadOwned()) }

// push adds g to the queue of its level as the newest.
func (p *P) push(t host.Thread, g host.G, level Level) {
	if occupied := p.getOccupied(); !occupied.has(level) {
		p.occupied.StoreRelaxed(t, int64(occupied|level.toSet()))
	}
	q := p.getFIFO(level)
	if q == nil {
		p.pushLIFO(t, g, p.getDeque(level))
		return
	}
	if window := p.getWindow(); window != 0 {
		if g = q.passThroughWindow(t, g, window); g == 0 {
			return
		}
	}
	if q.overflowLength.Load(t) == 0 && q.ring.Push(t, g) {
		return
	}
	if level == Normal {
		p.overflowToGlobal(t, g)
		return
	}
	p.Counts[counters.Overflows]++
	t.Lock(&q.lock)
	q.overflowLength.Add(t, 1)
	q.overflow.pushBack(t, g)
	t.Unlock(&q.lock)
}

// pushLIFO makes room, if it must, by moving the oldest goroutine to Normal.
func (p *P) pushLIFO(t host.Thread, g host.G, deque *queue.Deque) {
	for window := p.getWindow(); window != 0 && deque.Len(t) >= window || !deque.Push(t, g); {
		if oldest := deque.TakeOldest(t); oldest != 0 {
			getTask(t, oldest).level = Normal
			p.push(t, oldest, Normal)
		}
	}
}

// take removes the goroutine that is next at a level, or returns zero.
func (p *P) take(t host.Thread, level Level) (g host.G) {
	var isEmpty bool
	if q := p.getFIFO(level); q != nil {
		g = q.takeOldest(t)
		isEmpty = g == 0 || q.ring.Len(t) == 0 && p.countLevel(t, level) == 0
	} else {
		deque := p.getDeque(level)
		g = deque.TakeNewest(t)
		isEmpty = deque.Len(t) == 0
	}
	if isEmpty {
		p.occupied.StoreRelaxed(t, int64(p.getOccupied()&^level.toSet()))
	}
	return g
}

// takeNext empties the next slot.
func (p *P) takeNext(t host.Thread) host.G {
	if g := p.next.Peek(t); g != 0 && p.next.Take(t, g) {
		return g
	}
	return 0
}

func (q *fifo) takeOldest(t host.Thread) host.G {
	for {
		if g := q.ring.TakeOldest(t); g != 0 {
			return g
		}
		if q.overflowLength.Load(t) == 0 {
			return q.window.TakeOldest(t)
		}
		q.refill(t)
	}
}

// refill moves goroutines from the overflow list into the empty ring. They are
// counted in one or the other throughout.
func (q *fifo) refill(t host.Thread) {
	t.Lock(&q.lock)
	count := min(q.overflow.length, ringSize/2)
	for range count {
		if !q.ring.Push(t, q.overflow.pop(t)) {
			t.Throw("magpie: refill found the ring full")
		}
	}
	q.overflowLength.Add(t, int64(-count))
	t.Unlock(&q.lock)
}

// takeHalf moves up to half of the queue, less its window, into batch, oldest
// first, and returns how many it moved. Any thread may call it.
func (q *fifo) takeHalf(t host.Thread, batch []host.G) int {
	count := q.ring.TakeHalf(t, batch)
	if count == 0 && q.overflowLength.Load(t) != 0 {
		t.Lock(&q.lock)
		count = min(len(batch), (q.overflow.length+1)/2)
		for i := range count {
			batch[i] = q.overflow.pop(t)
		}
		q.overflowLength.Add(t, int64(-count))
		t.Unlock(&q.lock)
	}
	return count
}

// passThroughWindow puts g in the window, and returns the goroutine that leaves
// it for the rest of the queue, if any.
func (q *fifo) passThroughWindow(t host.Thread, g host.G, window int) (evicted host.G) {
	if q.window.Len(t) >= window {
		evicted = q.window.TakeOldest(t)
	}
	if !q.window.Push(t, g) {
		t.Throw("magpie: the window setting exceeds maxWindow")
	}
	return evicted
}
