package wakeup

import (
	"time"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/host"
)

const (
	microsecond = int64(time.Microsecond)
	millisecond = int64(time.Millisecond)

	ringSize     = 256
	maxProcCount = 3
	// spareMachineCount is for threads that have given up a P and not yet parked.
	spareMachineCount = 2
	maxMachineCount   = 8
)

// The goroutines.
const (
	g1 host.G = iota + 1
	g2
	g3
	g4
	g5
	g6
	fillerG // only setup runs it
	goroutineCount
)

// A system is all the state of a model.
type system struct {
	scheduler  core.Scheduler
	procs      [maxProcCount]proc
	goroutines []goroutine // by handle
	machines   [maxMachineCount]machineState

	now       int64 // constant while any thread is runnable
	startedAt int64 // when the race began; 0 during setup

	// Go's sched. The lock guards writes to idleMask, and the global queue.
	lock                   host.Mutex
	idleMask               host.Word
	nmspinning             host.Word
	needspinning           host.Word
	globalLength           host.Word
	globalHead, globalTail host.G
	lastpoll, pollUntil    host.Word
	pollBreak              host.Word

	monitor monitorState
}

type proc struct {
	core    core.P
	timer   host.Word // when its one timer is due, or 0
	sleeper host.G    // what the timer wakes
	visit   visitDeadline
}

type goroutineStatus int64

const (
	waiting goroutineStatus = iota
	runnable
	running
)

type goroutine struct {
	task        core.Task
	link        host.G
	status      goroutineStatus
	runnableAt  int64
	actionIndex int
}

func (s *system) getProc(p host.P) *proc { return &s.procs[p-1] }

func getProcBit(p host.P) int64 { return 1 << (p - 1) }
