package exectrace

import (
	"time"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why/stack"
)

// A record is an event that the analysis needs.
type record struct {
	kind     kind
	from, to trace.GoState
	readied  int32 // of a run: the goroutines that it started or woke
	proc     int   // negative if there is none; GOMAXPROCS for procsChange
	time     time.Duration
	lasts    time.Duration // of a run or system call, as far as the decoder looked ahead
	g        trace.GoID
	thread   trace.ThreadID
	reason   string
	stack    *stack.Stack // of the goroutine that acted; for a run, where it ended
	entry    *stack.Stack // of a new goroutine
}

type kind uint8

const (
	transition kind = iota // of goroutine g
	procStop
	procsChange
	gcBegin
	gcWorker // goroutine g runs as a mark worker
	assistBegin
	assistEnd
	sweepBegin
	sweepEnd
	pauseBegin
	pauseEnd
)

// The reasons for leaving a P that the analysis tells apart.
const (
	reasonPreempted = "preempted"
	reasonYield     = "runtime.Gosched"
)
