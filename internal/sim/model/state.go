package model

import (
	"fmt"

	"github.com/magpie-sched/magpie/internal/sim/container"
	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A g is a goroutine.
type g struct {
	program.Cursor
	step *program.Step // in hand, if it is not finished
	left int64         // of its amount

	kind    int32 // or worker
	cpu     int16 // that has its lines
	home    int16 // the socket that has its memory
	status  gStatus
	waits   reason
	preempt bool
	woken   bool  // by the mutex that it wants
	stack   uint8 // log2 of the size

	stackBytes int32 // its share of the logical memory

	thread         *m // if it is locked to one
	parent, group  *group
	copy           *replica
	readyAt, began int64 // when it could run, and its operation started
	request        int64 // when the last one came
	credit         int64 // marking that it has paid for
	runnableNode
	callState
	magpieG
}

// worker is the kind of the collector's goroutines.
const worker = -1

// A reason is why a goroutine waits.
type reason uint8

const (
	forGoroutine reason = iota
	forMutex
	forTimer
	forNetwork
	forMarking
)

// An m is a thread.
type m struct {
	*host.Thread
	s      *sim
	status mStatus
	p      *p
	g      *g
	locked *g

	given     *p // by the thread that wakes it
	givenSpin bool
	nextTimer int64 // the earliest that its search has seen
	loot      []*g

	inTightLoop, signalled    bool
	callSite                  uint16
	expectsP                  bool  // it has just passed its P to a locked thread
	blockedTime, blockedSince int64 // in syscalls that have returned, and in this one
	magpieM
}

// A p is the right to run Go code.
type p struct {
	status pStatus
	id     int
	line   host.Line // the ends of its queues
	next   *g
	queue  container.Deque[*g]
	timers container.Queue[*g]

	s         *sim
	m         *m
	queueLock host.Lock // in Go 1.1
	timerLine host.Line
	runLine   host.Line // what sysmon reads
	tick      uint32    // dispatches that started a new slice
	callTick  uint32
	seen      sighting
	pool
	marker
	track
}

type (
	gStatus uint8
	mStatus uint8
	pStatus uint8
)

const (
	gDead gStatus = iota
	gRunnable
	gRunning
	gWaiting
	gInCall
)

const (
	mIdle     mStatus = iota // asleep until it is given a P
	mWorking                 // has a P
	mSpinning                // has a P, and is counted as searching
	mLoose                   // awake without a P
	mPolling                 // asleep in the poller
	mInCall
	mLocked // asleep until its own goroutine can run
)

const (
	pDead  pStatus = iota
	pLoose         // on its way from one thread to another
	pIdle
	pRunning
	pInCall
	pStopped
)

// A stateMachine names each state, and gives the set that may follow it.
type stateMachine []struct {
	name string
	next uint8
}

var (
	gStates = stateMachine{
		gDead:     {"dead", 1 << gRunnable},
		gRunnable: {"runnable", 1 << gRunning},
		gRunning:  {"running", 1<<gRunnable | 1<<gWaiting | 1<<gInCall | 1<<gDead},
		gWaiting:  {"waiting", 1 << gRunnable},
		gInCall:   {"in a call", 1<<gRunning | 1<<gRunnable},
	}
	mStates = stateMachine{
		mIdle:     {"idle", 1<<mWorking | 1<<mSpinning},
		mWorking:  {"working", 1<<mSpinning | 1<<mLoose | 1<<mInCall},
		mSpinning: {"spinning", 1<<mWorking | 1<<mLoose},
		mLoose:    {"loose", 1<<mWorking | 1<<mSpinning | 1<<mIdle | 1<<mPolling | 1<<mLocked},
		mPolling:  {"polling", 1 << mLoose},
		mInCall:   {"in a call", 1<<mWorking | 1<<mLoose},
		mLocked:   {"locked", 1 << mWorking},
	}
	pStates = stateMachine{
		pDead:    {"dead", 1 << pStopped},
		pLoose:   {"loose", 1<<pRunning | 1<<pIdle | 1<<pStopped},
		pIdle:    {"idle", 1 << pLoose},
		pRunning: {"running", 1<<pLoose | 1<<pInCall},
		pInCall:  {"in a call", 1<<pRunning | 1<<pLoose},
		pStopped: {"stopped", 1<<pLoose | 1<<pDead},
	}
)

func (states stateMachine) check(what string, from, to uint8) {
	if states[from].next&(1<<to) == 0 {
		panic(violation(fmt.Sprintf("no %s goes from %s to %s", what, states[from].name, states[to].name)))
	}
}

func (s *sim) set(gp *g, to gStatus) {
	gStates.check("G", uint8(gp.status), uint8(to))
	if gp.kind != worker && (to == gRunnable || gp.status == gRunnable) {
		s.meterStranded()
		if to == gRunnable {
			s.beginWait(gp)
			s.runnable++
		} else {
			s.endWait(gp)
			s.runnable--
		}
	}
	gp.status = to
}

func (m *m) set(to mStatus) {
	mStates.check("M", uint8(m.status), uint8(to))
	m.status = to
}

func (p *p) set(to pStatus) {
	pStates.check("P", uint8(p.status), uint8(to))
	if p.status = to; p.id < 0 {
		return
	}
	word, bit := &p.s.busy[p.id/64], uint64(1)<<(p.id%64)
	if *word &^= bit; to != pIdle && to != pDead {
		*word |= bit
	}
}
