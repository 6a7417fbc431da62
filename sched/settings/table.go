// Package settings defines each setting once, and parses the MAGPIE variable.
//
// It is bundled into package runtime, so it imports and allocates nothing.
package settings

// A Key names a setting, and indexes Table and Values.
type Key int

// The settings.
const (
	Slice Key = iota
	MaxSlice
	Adaptive
	Crowd
	Preempt
	Rank
	Balance
	LockBoost
	GCYield
	Monitor
	Prompt
	Poll
	PollBatch
	Timers
	TimerRate
	LIFO
	BackPressure
	GPool
	StackPool
	HandOff
	StealPause
	Syscalls
	LockedSpin
	NUMA
	AutoProcs
	MinProcs
	MaxProcs
	Steal
	Window
	Victim
	Hint
	Imbalance
	GlobalFirst
	GCBreaker
	GCReserve
	Quota
	Export
	Chaos
	Count
)

// A Kind says how a setting's value is written.
type Kind int

// The kinds.
const (
	Switch   Kind = iota // on or off, 1 or 0
	Duration             // a whole number of ns, us, ms or s
	Number               // a whole number
	Amount               // one of Words, or its index
	Order                // likewise
)

// Words lists the names of a kind's values, from 0 up, if it has names.
func (k Kind) Words() string {
	switch k {
	case Amount:
		return "half, quarter, one"
	case Order:
		return "random, order, hot"
	}
	return ""
}

// A Setting is one row of the table. Durations are in nanoseconds.
type Setting struct {
	Name              string
	Kind              Kind
	Default, Min, Max int64
	Doc               string
}

// Table defines the settings.
var Table = [Count]Setting{
	Slice:        {"slice", Duration, 200e3, 20e3, 1e9, "The time slice of short work. Work that needs more has overrun, and loses its priority."},
	MaxSlice:     {"maxslice", Duration, 20e6, 20e3, 1e9, "The time slice of other work, and at least slice."},
	Adaptive:     {"adaptive", Switch, 1, 0, 1, "Stop preempting while all short work proves long, and visit the Ps less often while none does."},
	Crowd:        {"crowd", Number, 0, 0, 1000, "Above 0, every goroutine gets slice while more than this many are runnable for each P, and maxslice otherwise. Short work then has no priority."},
	Preempt:      {"preempt", Switch, 1, 0, 1, "Preempt for short work. Off, every goroutine gets maxslice."},
	Rank:         {"rank", Switch, 1, 0, 1, "Run short work first. Off, it waits its turn as in stock Go."},
	Balance:      {"balance", Switch, 1, 0, 1, "Move work off a P that does not yield, and to one that has only background work."},
	LockBoost:    {"lockboost", Switch, 1, 0, 1, "Let short work that proves long, and may hold a lock, finish its time slice while that is rare."},
	GCYield:      {"gcyield", Switch, 1, 0, 1, "Let garbage collection workers give way to short work."},
	Monitor:      {"monitor", Switch, 1, 0, 1, "Let the monitor thread wait for the network, with ppoll and a timerfd. Off, it ticks."},
	Prompt:       {"prompt", Number, 1, 0, 2, "Ask Linux, with sched_setattr, to run the monitor thread as soon as it wakes. 0 is off; 1 asks unless there is a seccomp filter; 2 always asks."},
	Poll:         {"poll", Switch, 1, 0, 1, "Notice ready connections while every P is busy."},
	PollBatch:    {"pollbatch", Number, 64, 1, 128, "The most network events that one poll takes."},
	Timers:       {"timers", Switch, 1, 0, 1, "Wake for timers on time, with a timerfd. Off, an idle process rounds up to a millisecond."},
	TimerRate:    {"timerrate", Number, 1000, 0, 1e6, "How many times a second an idle process wakes, or a P is preempted, for timers. Closer timers are batched. 0 is no limit, and other values under 1000 count as 1000."},
	LIFO:         {"lifo", Switch, 1, 0, 1, "Run spawn trees depth first."},
	BackPressure: {"backpressure", Switch, 1, 0, 1, "Make a goroutine yield when it starts brief ones faster than they run."},
	GPool:        {"gpool", Switch, 1, 0, 1, "Keep more finished goroutines on each P for reuse, and count new ones in larger batches."},
	StackPool:    {"stackpool", Number, 2048, 0, 1 << 20, "KiB of large stacks that each P may preallocate for goroutines expected to need them, and may leave unshrunk for busy ones. 0 is off."},
	HandOff:      {"handoff", Switch, 1, 0, 1, "Wake no thread for a goroutine whose waker is about to block."},
	StealPause:   {"stealpause", Switch, 1, 0, 1, "Keep thieves from a loop's new goroutines if they are too brief to be worth moving."},
	Syscalls:     {"syscalls", Number, 12, 0, 1000, "How many threads for each P may be in calls that gave up their P at once, because they were expected to block. 0 is off."},
	LockedSpin:   {"lockedspin", Switch, 1, 0, 1, "Spin briefly when switching to and from a locked thread, if a CPU is spare."},
	NUMA:         {"numa", Switch, 0, 0, 1, "Give each P a NUMA node, keep its thread and new memory there, and steal from the nearest Ps first."},
	AutoProcs:    {"autoprocs", Switch, 0, 0, 1, "Let GOMAXPROCS follow load, topology and CPU quota, unless it is set explicitly."},
	MinProcs:     {"minprocs", Number, 1, 1, 4096, "The fewest Ps under autoprocs."},
	MaxProcs:     {"maxprocs", Number, 0, 0, 4096, "Above 0, the most Ps under autoprocs."},
	Steal:        {"steal", Amount, 0, 0, 2, "How much of a queue a thief takes."},
	Window:       {"window", Number, 0, 0, 16, "Above 0, a thief sees only this many of a queue's newest goroutines."},
	Victim:       {"victim", Order, 0, 0, 2, "Which P a thief tries first: any, the next by id, or the one with most work."},
	Hint:         {"hint", Switch, 0, 0, 1, "Try the last victim first, if that steal was recent."},
	Imbalance:    {"imbalance", Number, 0, 0, 1000, "Above 0, steal only while the standard deviation of the Ps' queue lengths is at least this."},
	GlobalFirst:  {"globalfirst", Number, 0, 0, 256, "Above 0, what is woken or started in a queue of this length goes to the global queue, which is taken four at a time."},
	GCBreaker:    {"gcbreaker", Switch, 0, 0, 1, "Do not steal while the collector marks, and at most twice a microsecond while it sweeps."},
	GCReserve:    {"gcreserve", Switch, 0, 0, 1, "While the collector marks, keep a quarter of the Ps for it and out of stealing."},
	Quota:        {"quota", Switch, 0, 0, 1, "Hold long work back before a cgroup's CPU quota runs out, so that short work is not frozen with it."},
	Export:       {"export", Number, 1, 0, 2, "Keep metrics in shared memory for magpie top and magpie watch. 0 is off; 1 gives it a descriptor, except in a C library or under a seccomp filter; 2 always does."},
	Chaos:        {"chaos", Number, 0, 0, 1 << 62, "Above 0, the seed from which to randomise decisions. For testing."},
}
