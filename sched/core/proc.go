package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/topology"
)

// A P is the scheduler's state for one processor. Its owner is the thread that
// holds the processor. Methods are the owner's unless they say otherwise.
type P struct {
	// Constant after AddProc, but for the links to later Ps.
	s        *Scheduler
	handle   host.P
	index    int
	nextProc host.Word
	children [2]host.Word // in the deadline tree
	// Location is set by the host under the numa setting.
	Location topology.Location

	// What thieves read.
	_ host.CacheLinePad
	runQueues

	// What the owner publishes to the monitor.
	_              host.CacheLinePad
	sliceStart     host.Word // see publishSlice; 0 while the P has no thread
	sliceEnd       host.Word
	saturatedUntil host.Word
	cpuBoundTime   host.Word // in all, for invariant "share"
	isOrdinary     host.Word // it runs the program's work that is neither short nor part of a recursion
	lastOverrun    host.Word // when a run last proved long that the monitor did not cover

	// What the monitor publishes to the owner.
	visitAt         host.Word // see requestVisit
	isPreemptible   host.Word
	lastLateHandOff host.Word
	lastRetake      host.Word
	mustReadClock   host.Word // set by a visit, so that the current run is timed
	isRequested     host.Word // the P is on Scheduler.requests
	nextRequest     host.Word

	// The owner's.
	_             host.CacheLinePad
	now           int64 // the latest reading of the clock
	isStale       bool  // time has passed since then that belongs to no goroutine
	sampler       clockSampler
	slice         timeSlice
	picked        host.G // by Pick, and not yet running
	running       host.G
	wakeCount     int // goroutines that the current run has woken or started
	needsWake     bool
	hasFiredTimer bool // since the last run began
	samples       [2]wakeSample
	tickCount     int   // time slices since one came from the global queue
	resumeUntil   int64 // see invariant "progress"
	pulledAt      int64 // when it last had the chance to take from the global queue
	backgroundLag int64
	budget        budget
	spawning      spawning
	// SyscallCredit is how many more of this run's syscalls go to EnterSyscall.
	SyscallCredit uint8
	isReleasing   bool // EnterSyscall has just returned true
	chaosState    uint64
	thief         thief
	stacks        stackAccount
	// Counts is read by other threads without synchronisation, for metrics only.
	Counts     [counters.Count]uint64
	StealSizes SizeHistogram

	// The monitor's.
	_     host.CacheLinePad
	node  deadlineNode
	watch watch

	_       host.CacheLinePad
	filter  stealFilter
	storage queueStorage
}

func getProc(t host.Thread, handle host.P) *P { return (*P)(t.GetProc(handle)) }

// loadProc returns the P whose handle is in word, or nil.
func loadProc(t host.Thread, word *host.Word) *P {
	if handle := word.Load(t); handle != 0 {
		return getProc(t, host.P(handle))
	}
	return nil
}

// GetNextProc continues the walk of Scheduler.GetFirstProc. Any thread may call it.
func (p *P) GetNextProc(t host.Thread) *P { return loadProc(t, &p.nextProc) }

// Handle returns the handle that AddProc was given.
func (p *P) Handle() host.P { return p.handle }

// GetCount returns one of the P's counters. Any thread may call it.
func (p *P) GetCount(t host.Thread, key counters.Key) uint64 {
	if key == counters.Preemptions {
		return uint64(p.watch.preemptionCount.Load(t))
	}
	return p.Counts[key]
}

// Acquire is called by a thread that has just taken the P.
func (p *P) Acquire(t host.Thread, isSpinning bool) {
	p.now, p.isStale, p.sampler = t.Now(), true, clockSampler{}
	p.slice, p.picked, p.running = timeSlice{}, 0, 0
	p.resumeUntil = p.now + p.s.quantum.Load(t)
	p.sliceEnd.StoreRelaxed(t, p.resumeUntil)
	// Invariant "visit" needs this store to be ordered before the load of visitAt.
	p.sliceStart.Store(t, p.now&^classMask)
	p.requestVisit(t, p.now+p.getSyscallInterval(t, p.now))
	if p.s.hasStealPolicy && p.s.hasStealFilter() {
		p.requestVisit(t, p.now+fallbackDelay)
	}
	if p.thief.isAwoken = isSpinning; isSpinning {
		p.Counts[counters.Wakeups]++
	}
}

// Release is called when the P loses its thread: by that thread, or by one that
// keeps it in its syscall meanwhile. inSyscall is the goroutine there, if any.
func (p *P) Release(t host.Thread, inSyscall host.G) {
	if inSyscall != 0 && p.running != 0 {
		p.endRunInSyscall(t, inSyscall)
	}
	p.running = 0
	p.sliceStart.StoreRelaxed(t, 0)
	if p.thief.isAwoken {
		p.thief.isAwoken = false
		p.Counts[counters.UselessWakeups]++
	}
	if p.s.hasStealPolicy {
		storeChanged(t, &p.filter.reservedCycle, 0)
	}
}

// A SizeHistogram counts batches of 1 to 256 goroutines. Each bucket ends at a
// power of two.
type SizeHistogram [9]host.Word

// Record counts a batch of size goroutines. Any thread may call it.
func (h *SizeHistogram) Record(t host.Thread, size int) {
	bucket := 0
	for bucket < len(h)-1 && size > 1<<bucket {
		bucket++
	}
	h[bucket].Add(t, 1)
}
