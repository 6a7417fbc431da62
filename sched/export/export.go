// Package export is the layout of the memory in which a running program shows
// its scheduler to magpie top and magpie watch.
//
// The monitor thread is the only writer, and never learns of a reader. A reader
// copies the memory and checks Prefix.Sum, so neither side needs a lock or any
// ordering of memory. Counters and settings are labelled, so that their tables
// can change without a new Version.
//
// It is bundled into package runtime, so it allocates nothing.
package export

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

const (
	// Name is the name of the memfd.
	Name = "magpie"
	// Magic is "\xffMagpie\xff", as a little-endian word.
	Magic = 0xff6569_7067614d_ff
	// Version changes with any type in this package.
	Version = 1
	// MaxProcs is the most Ps that are listed. The rest count in the totals.
	MaxProcs = 1024
	// Interval is the time between updates while the program is busy.
	Interval = 100e6
)

// An Image is the whole export. It ends after the last P that is listed. Every
// number is a little-endian word, and times are in nanoseconds.
type Image struct {
	Prefix
	Process  Process
	Settings [settings.Count]Labelled
	Totals   [counters.Count]Labelled
	Procs    [MaxProcs]struct {
		Proc
		Counts [counters.Count]uint64 // in the order of Totals
	}
}

// A Prefix says how to read the rest. Magic and Version never move.
type Prefix struct {
	Magic, Version          uint64
	Sum                     uint64 // the Checksum of all that follows this word
	Settings, Totals, Procs uint64 // the lengths of those arrays
}

// Summed is the index of the first word that Prefix.Sum covers.
const Summed = 3

// A Labelled is a value, with the Label of its name.
type Labelled struct {
	Label uint64
	Value int64
}

// A Process holds what belongs to no one P.
type Process struct {
	Magpie  [64]byte // the version, padded with zeros
	Started int64    // on the program's monotonic clock
	Updated int64
	Resting uint64 // 1 if every P was idle, so that no update need follow

	Updates    uint64 // before this one
	UpdateTime int64  // that they took

	GOMAXPROCS int64
	Slice      int64
	FullTime   int64 // for how long no P has been spare
	// Summed over all updates: the Ps that were running a goroutine, and those
	// whose goroutine was of LongLane or a later one.
	SeenRunning, SeenHogged uint64

	Goroutines, IdleGoroutines int64 // the latter have ended, and wait to be reused
	Runnable, GlobalQueue      int64
	Threads, IdleThreads       int64
	StackBytes, HeapBytes      int64

	GCPhase  GCPhase
	GCCycles uint64
	GCPaused int64

	Sampling          uint64 // the delays are those of one run in this many
	Delay, ShortDelay Histogram
	GCPauses          Histogram
}

// A Proc describes one P.
type Proc struct {
	State       State
	Queue       int64
	LongestWait int64  // of the goroutines in its queue
	Goroutine   uint64 // the id of the one that it runs, or zero
	Lane        uint64 // that goroutine's: ShortLane or one of the following
	Used        int64  // the time for which it has run since it last blocked
}

// The kinds of work that a running goroutine counts as. One that is none of short,
// nested and background has one of the others by its Proc.Used.
const (
	ShortLane = iota
	BurstLane
	NestedLane
	MediumLane // has used the slice setting
	LongLane   // five times that
	BatchLane  // the maxslice setting
	BackgroundLane
	LaneCount
)

// A State is what a P is doing.
type State uint64

// The states.
const (
	Idle State = iota
	Running
	Spinning
	InCall
	Collecting
	Stopped
	StateCount
)

// A GCPhase is what the collector is doing.
type GCPhase uint64

// The phases.
const (
	GCOff GCPhase = iota
	GCMark
	GCMarkTermination
	GCSweep
	GCPhaseCount
)

// A Histogram counts times in the buckets of Go's own /sched/ metrics, less the
// one for negative times.
type Histogram [161]uint64

// BucketStart returns the least time in a bucket: there are four of 64 ns, and
// then four to each power of two. The last has no end.
func BucketStart(bucket int) int64 {
	if bucket < 4 {
		return int64(bucket) * 64
	}
	return int64(4+bucket%4) << (5 + bucket/4)
}

// The parameters of 64-bit FNV-1a.
const basis, prime = 14695981039346656037, 1099511628211

// Label stands for the name of a counter or a setting.
func Label(name string) uint64 {
	label := uint64(basis)
	for i := range len(name) {
		label = (label ^ uint64(name[i])) * prime
	}
	return label
}

// Checksum tells a whole update from parts of two.
func Checksum(words []uint64) uint64 {
	sum := uint64(basis)
	for _, word := range words {
		sum = (sum ^ word) * prime
		sum ^= sum >> 32
	}
	return sum
}
