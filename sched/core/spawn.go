package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Stock Go runs new goroutines in FIFO order, so a loop or a recursion of go
// statements creates them all before most have run, and each needs fresh memory.
// Back-pressure and the Tree level keep few alive, and so reuse the same memory.
//
// A tree that competes with other work owes its share of the Ps to its breadth, so
// it keeps stock Go's order while other work takes over a quarter of them.

type spawning struct {
	isYielding bool  // the running goroutine has been asked to yield to its children
	hasExited  bool  // the last goroutine to stop did so, as a link of a chain does
	drainUntil int64 // until when they run ahead of it, or 0
	servedAt   int64 // when a time slice last came from Tree
	promoteAt  int64 // when the oldest goroutine of Tree is next served
	// The length of Tree after the last promotion, until the next has been planned.
	promotedLength int
}

const (
	// tinyRun is about what a goroutine costs that needs fresh memory, or is stolen.
	tinyRun = 3 * microsecond
	// bulkSpawnCount is how many goroutines a run starts before it counts as a loop.
	bulkSpawnCount = 16
	// SpawnBacklog is how far a spawner may get ahead of its children. Their
	// descriptors and the tops of their stacks fit in the second-level cache.
	SpawnBacklog = 128
	// drainTime bounds the spawner's wait if its children prove slow.
	drainTime = SpawnBacklog * tinyRun

	// Serving the oldest node of a large tree leaves another path of it open, which
	// costs memory, so a promotion that grew the tree delays the next.
	promotionInterval       = millisecond
	growthPromotionInterval = 10 * millisecond
)

// Spawn queues a new goroutine. It reports whether the running goroutine should
// yield to its children, which the host asks of it only where that is safe.
func (p *P) Spawn(t host.Thread, g host.G, siteHash uintptr, canYield bool) (shouldYield bool) {
	task := getTask(t, g)
	switch {
	case task.has(isBackground):
		task.level = Background
	case task.isRecursive() && p.s.isOn(settings.LIFO) && p.s.hasOrdinaryWork.Load(t) == 0:
		task.level = Tree
	}
	if p.running == 0 || task.level != Normal {
		p.enqueueAndWake(t, g, task, siteHash, true, true)
		return false
	}
	spawner, at := getTask(t, p.running), toSite(siteHash)
	if p.wakeCount >= bulkSpawnCount {
		spawner.flags |= isBulkSpawner
	}
	if spawner.has(isBulkSpawner | isEventDriven) {
		task.spawnSite = at
	}
	// The children of a loop run in order anyway, so they need not pass through the slot.
	p.enqueueAndWake(t, g, task, siteHash, p.wakeCount < bulkSpawnCount && (p.slice.class != shortClass || !p.isLongSpawn(t, task)), true)
	if !canYield || !p.s.isOn(settings.BackPressure) || spawner.has(isSystem) {
		return false
	}
	p.spawning.isYielding = p.wakeCount >= bulkSpawnCount && p.isAheadOfChildren(t, at) || p.ShouldInvert()
	return p.spawning.isYielding
}

// isAheadOfChildren reports whether Normal holds a backlog that starts with
// the run's own children, and they are not known to be slow.
func (p *P) isAheadOfChildren(t host.Thread, at site) bool {
	length := p.countLevel(t, Normal)
	if length < SpawnBacklog || p.s.tinyRuns.get(t, at) < 0 {
		return false
	}
	oldest := p.peekOldest(t, Normal)
	return length <= p.wakeCount || oldest != 0 && getTask(t, oldest).spawnSite == at
}

// reserveTinySpawn reserves the P if task comes from a loop whose goroutines finish
// sooner than another P could fetch them, and reports whether it did.
func (p *P) reserveTinySpawn(t host.Thread, task *Task) bool {
	if !getTask(t, p.running).has(isBulkSpawner) || !p.s.isOn(settings.StealPause) || !p.s.tinyRuns.isConfident(t, task.spawnSite) {
		return false
	}
	if isEmpty := !p.HasWork(t); isEmpty || p.reservedAt.Load(t) == 0 {
		// Unreserved work may join the reservation only if it is the loop's own, and
		// the monitor has not just had to release it.
		now, oldest := t.Now(), p.peekOldest(t, Normal)
		if !isEmpty && (oldest == 0 || getTask(t, oldest).spawnSite != task.spawnSite || now-p.lastLateHandOff.Load(t) < wakeBound) {
			return false
		}
		p.reservedAt.StoreRelaxed(t, now)
	}
	p.Counts[counters.RefusedPause]++
	return true
}

// isLongSpawn reports whether task is new, and over two in three of its site's
// goroutines outlast a short slice. Priority would only start it early.
func (p *P) isLongSpawn(t host.Thread, task *Task) bool {
	return task.spawnSite != 0 && p.s.shortRuns.get(t, task.spawnSite) <= -maxFailureCount/2
}

func (p *P) learnFirstRun(t host.Thread, task *Task, runTime int64, hasExited bool) {
	tinyEvidence, shortEvidence := -2, -1
	if hasExited && runTime <= tinyRun {
		tinyEvidence = 1
	}
	if runTime < p.s.shortSlice {
		shortEvidence = 2
	}
	p.s.tinyRuns.update(t, task.spawnSite, tinyEvidence, -maxScore)
	p.s.shortRuns.update(t, task.spawnSite, shortEvidence, -maxFailureCount)
	task.spawnSite = 0
}

// startDrain lets the children run first, if their spawner has just been suspended.
func (p *P) startDrain() {
	if p.spawning.isYielding {
		p.Counts[counters.BackPressure]++
		p.spawning.isYielding, p.spawning.drainUntil = false, p.now+drainTime
	}
}

func (p *P) continueDrain(t host.Thread) (g host.G) {
	if p.now < p.spawning.drainUntil {
		g = p.takeIfOccupied(t, Normal)
	}
	if g == 0 {
		p.spawning.drainUntil = 0
	}
	return g
}

func (p *P) isPromotionDue() bool { return p.getOccupied().has(Tree) && p.now >= p.spawning.promoteAt }

// isTreeFirst reports whether Tree goes ahead of older work this time. Nodes that
// have left it would else keep adding to it, and the tree would grow breadth first.
func (p *P) isTreeFirst(t host.Thread) bool {
	return p.getOccupied().has(Tree) && p.tickCount%16 != 0 && p.tree.Len(t) > SpawnBacklog
}

// isChainDue reports whether a chain of go statements has had the time slice for
// long enough. Alone among themselves, chains lose nothing by short turns.
func (p *P) isChainDue() bool {
	return p.slice.class == normalClass && p.now-p.slice.start >= promotionInterval
}

// promoteFromTree moves the oldest goroutine of Tree to Normal, or all of them once
// the process has other work or the level has been starved.
//
// Invariant "promotion": a goroutine with n older ones in Tree leaves it within n+1
// promotions, which are at most growthPromotionInterval apart.
func (p *P) promoteFromTree(t host.Thread) {
	state, count := &p.spawning, 1
	length, promotedLength := p.tree.Len(t), state.promotedLength
	state.promoteAt, state.promotedLength = p.now+promotionInterval, 0
	switch oldest := p.tree.Oldest(t); {
	case p.s.hasOrdinaryWork.Load(t) != 0, p.now-state.servedAt >= growthPromotionInterval && oldest != 0 && p.now-getTask(t, oldest).readyAt.Load(t) >= growthPromotionInterval:
		count = length
	case promotedLength != 0 && length > promotedLength:
		state.promoteAt = p.now + growthPromotionInterval - promotionInterval
		return
	case oldest == 0 || p.now-getTask(t, oldest).readyAt.Load(t) < promotionInterval:
		return
	}
	state.promotedLength, p.needsWake = length, true
	for ; count > 0; count-- {
		if g := p.tree.TakeOldest(t); g != 0 {
			p.Counts[counters.Promotions]++
			getTask(t, g).level = Normal
			p.push(t, g, Normal)
		}
	}
}
