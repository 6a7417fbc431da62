package model

import (
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/sched/counters"
)

// A Result describes a run from the end of its warm-up.
type Result struct {
	program.Outcome
	// Unfinished operations were already slower than the p99 when the run ended.
	// They count in the latency, with the time that they had taken.
	Unfinished int64 `json:"unfinished_operations"`
	// Waits last from when a goroutine could have run until it did.
	Waits  program.Times `json:"waits"`
	Shares Shares        `json:"p_time"`
	// Stranded is the share of the Ps' time in which one had no goroutine while a
	// goroutine had no P.
	Stranded  float64 `json:"stranded"`
	CPUs      float64 `json:"cpus_used"`
	LockWait  float64 `json:"cpus_waiting_for_locks"`
	Throttled float64 `json:"throttled"` // the share of the time
	Counts
	LongestPause   float64 `json:"longest_pause_seconds"`
	PeakGoroutines int     `json:"peak_goroutines"`
	FinalProcs     int     `json:"final_gomaxprocs"`
	Threads        int     `json:"threads"`

	Timeline *Timeline `json:"-"`
	// Completed is the latency without the unfinished operations, as the runner measures it.
	Completed program.Times `json:"-"`
	// KindCPUSeconds is the CPU time of each element of Kinds.
	KindCPUSeconds []float64 `json:"-"`
	Bounds         Bounds    `json:"-"`
	// These are Magpie's own, over the whole run.
	Counters [counters.Count]uint64 `json:"-"`
	Sharing  Sharing                `json:"-"`
}

// Sharing counts what sched/core did through its host that other CPUs pay for.
type Sharing struct {
	LineTransfers int64
	SharedWrites  int64 // to the state of all Ps, by other threads than the monitor
	GlobalLocks   int64
	LeafLocks     int64
}

// Shares divide the Ps' time by Activity.
type Shares struct {
	Running    float64 `json:"running"`
	Scheduling float64 `json:"scheduling"`
	Searching  float64 `json:"searching"`
	Waking     float64 `json:"waking"`
	Marking    float64 `json:"marking"`
	Stopped    float64 `json:"stopped"`
	InCall     float64 `json:"in_call"`
	Idle       float64 `json:"idle"`
}

// Counts are named as in Magpie's metrics, where those have them.
type Counts struct {
	Goroutines   int64 `json:"goroutines"`
	Dispatches   int64 `json:"dispatches"`
	Searches     int64 `json:"searches"`
	Probes       int64 `json:"probes"`
	Hits         int64 `json:"hits"`
	Stolen       int64 `json:"stolen"`
	Rebalanced   int64 `json:"rebalanced"`
	FarSteals    int64 `json:"steals_across_sockets"`
	Wakeups      int64 `json:"thread_wakeups"`
	Preemptions  int64 `json:"preemptions"`
	Retakes      int64 `json:"call_retakes"`
	StackGrowths int64 `json:"stack_growths"`
	Collections  int64 `json:"collections"`
}

// StealSuccess returns the share of searches that took work from another P.
func (c Counts) StealSuccess() (share float64, ok bool) {
	return float64(c.Hits) / float64(max(1, c.Searches)), c.Searches > 0
}

// An Activity is what a P is doing: one of those below, or from zero up running
// that kind of goroutine.
type Activity int32

// The activities.
const (
	Idle Activity = -1 - iota
	Waking
	Searching
	Scheduling
	Marking
	Stopped
	InCall
	running // any kind
)

// A Window is a stretch of a run, in nanoseconds from its start.
type Window struct {
	From, Length int64
	Columns      int
}

// A Timeline says what each P was doing in the middle of each column of a Window.
type Timeline struct {
	Window
	RowName string // "P", or "CPU" where there are none
	Rows    [][]Activity
}
