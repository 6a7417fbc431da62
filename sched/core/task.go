package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

// A Task is the scheduler's state for one goroutine. It belongs to the thread
// that may change the goroutine's status. Its size keeps g in its size class.
type Task struct {
	readyAt host.Word // roughly when it was last queued, or stopped
	// Burst is the time for which it has run since it last blocked, and RunTime in
	// all.
	Burst, RunTime int64
	sliceLeft      int32 // of its time slice, while it is suspended

	ancestry uint32 // the hashes of its entry point and its two nearest ancestors'

	spawnSite    site // its go statement, until its first run ends
	level        Level
	boostCount   uint8 // see inheritBoost
	overrunCount uint8 // consecutive events for which it ran longer than a short slice
	origin       counters.Key
	state        StopReason // NotStopped while it is runnable or running
	flags        taskFlags
}

const (
	entryBits = 10
	entryMask = 1<<entryBits - 1
	// recursiveBit is set in an ancestry whose first entry point is among the others.
	recursiveBit = 1 << 31
)

type taskFlags uint8

const (
	isSystem      taskFlags = 1 << iota // it is one of the runtime's own
	isBackground                        // see SetBackground
	isEventDriven                       // its burst serves a network or timer event
	isCoupled                           // in this burst it has woken another goroutine, or been woken by one
	isBulkSpawner                       // a run of it has started bulkSpawnCount goroutines or more
	ranAsLongWork                       // its last run was in an ordinary time slice
	hasExpired                          // it is CPU-bound, and waits in the global queue
	hasExactTime
)

// A StopReason says why a run ended.
type StopReason uint8

// The reasons. A goroutine that is still runnable has NotStopped.
const (
	NotStopped StopReason = iota
	Exited
	Blocked // on anything but the following
	BlockedOnNetwork
	BlockedOnMutex
	BlockedInSyscall
)

func getTask(t host.Thread, g host.G) *Task { return (*Task)(t.GetTask(g)) }

func (task *Task) has(flag taskFlags) bool { return task.flags&flag != 0 }

// Init prepares the task of a new goroutine. entryHash is a hash of its entry
// point. parent is nil if a timer or the runtime starts it.
func (task *Task) Init(parent *Task, entryHash uintptr, isSystemGoroutine bool) {
	entry := uint32(entryHash%(entryMask-1) + 1)
	*task = Task{level: Normal, ancestry: entry}
	switch {
	case isSystemGoroutine:
		task.flags = isSystem
	case parent != nil:
		ancestry := parent.ancestry
		task.flags, task.ancestry = parent.flags&isBackground, (ancestry<<entryBits|entry)&^recursiveBit
		if ancestry&entryMask == entry || ancestry>>entryBits&entryMask == entry || ancestry>>(2*entryBits)&entryMask == entry {
			task.ancestry |= recursiveBit
		}
	}
}

func (task *Task) isRecursive() bool { return task.ancestry&recursiveBit != 0 }

// UseExactTime leaves RunTime to the host from now on.
func (task *Task) UseExactTime() { task.flags |= hasExactTime }

// HasExactTime reports whether UseExactTime has been called.
func (task *Task) HasExactTime() bool { return task.has(hasExactTime) }

// IsSystem reports what Init was told.
func (task *Task) IsSystem() bool { return task.has(isSystem) }

// isBatch reports whether the goroutine is CPU-bound and none is known to wait for it.
func (task *Task) isBatch() bool {
	return task.Burst >= cpuBoundBurst && !task.has(isCoupled|isSystem)
}

// A taskList is an intrusive FIFO of goroutines.
type taskList struct {
	head, tail host.G
	length     int
}

func (l *taskList) pushBack(t host.Thread, g host.G) {
	*t.GetLink(g) = 0
	if l.head == 0 {
		l.head = g
	} else {
		*t.GetLink(l.tail) = g
	}
	l.tail = g
	l.length++
}

func (l *taskList) pushFront(t host.Thread, g host.G) {
	*t.GetLink(g) = l.head
	if l.head == 0 {
		l.tail = g
	}
	l.head = g
	l.length++
}

// pop returns zero if the list is empty.
func (l *taskList) pop(t host.Thread) host.G {
	g := l.head
	if g != 0 {
		l.head = *t.GetLink(g)
		l.length--
	}
	return g
}
