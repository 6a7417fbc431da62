package why

import "github.com/magpie-sched/magpie/internal/why/stack"

// Trace holds what only an execution trace shows.
type Trace struct {
	CutOff bool `json:"cut_off"`
	// Unfinished is the part of the waiting that had not ended when the trace did.
	Unfinished float64 `json:"unfinished_wait_seconds"`
	// FirstWaits is the part that ended with a goroutine's first run in the trace.
	FirstWaits float64 `json:"first_wait_seconds"`
	Hogged     Hogged  `json:"every_p_hogged"`
	Waits      Waits   `json:"waits"`
	// WokenP99 is of the waits after being started or woken. It is what requests
	// feel, while the waits of preempted hogs can set Waits.P99.
	WokenP99  float64 `json:"woken_p99_seconds"`
	Preempted Stops   `json:"preempted"`
	Yielded   Stops   `json:"yielded"`
	Blocks    []Block `json:"blocks_over_10ms"`
	// Busy has, for each P, the share of the time for which it ran goroutines.
	Busy       []float64 `json:"p_busy"`
	Runs       int       `json:"runs"`
	Migrations int       `json:"migrations"` // runs on another P than the goroutine's last
	Collector  Collector `json:"gc"`
	Pauses     Pauses    `json:"other_pauses"`
	Threads    Threads   `json:"threads"`

	Accounts []Account `json:"-"`
}

// Hogged describes the times at which hogs held every P, so that no P looked at
// timers or the network.
type Hogged struct {
	Share    float64 `json:"share"` // of the duration
	Function string  `json:"function,omitempty"`
	// Wakeups by timers and the network that came just after, and so may have been overdue.
	Wakeups int `json:"possibly_late_wakeups"`
}

// Waits describes the single waits of the program's goroutines. It leaves out
// the runtime's own, some of which give way on purpose.
type Waits struct {
	Count     int      `json:"count"`
	Total     float64  `json:"total_seconds"`
	Slow      float64  `json:"slow_seconds"` // in waits of SlowWait or more
	P50       float64  `json:"p50_seconds"`
	P99       float64  `json:"p99_seconds"`
	Max       float64  `json:"max_seconds"`
	Histogram []Bucket `json:"histogram"`
}

// A Bucket counts the waits below a bound that no earlier bucket has.
type Bucket struct {
	Below float64 `json:"below_seconds"`
	Count int     `json:"count"`
}

// Stops counts the times that goroutines left a P with work still to do, and
// how long they then waited.
type Stops struct {
	Count int     `json:"count"`
	Wait  float64 `json:"wait_seconds"`
}

// Pauses sums up intervals.
type Pauses struct {
	Count   int     `json:"count"`
	Total   float64 `json:"total_seconds"`
	Longest float64 `json:"longest_seconds"`
}

// Add counts one more.
func (p *Pauses) Add(seconds float64) {
	p.Count++
	p.Total += seconds
	p.Longest = max(p.Longest, seconds)
}

// A Block sums up the long blocks of one kind.
type Block struct {
	Kind string `json:"kind"`
	// Idle is set for the ways in which a goroutine waits for work to arrive.
	Idle bool `json:"idle"`
	Pauses
	Function string `json:"function,omitempty"` // blocked the longest in all; not given if Idle
}

// Collector describes garbage collection.
type Collector struct {
	Cycles  int     `json:"cycles"`
	Pauses  Pauses  `json:"pauses"`
	Assists float64 `json:"assist_seconds"`
}

// Threads describes the growth in threads.
type Threads struct {
	Early         int `json:"early"` // seen in the first tenth of the trace
	Seen          int `json:"seen"`
	MostInSyscall int `json:"most_in_syscalls"`
}

// An Account is the waiting, in nanoseconds, that one stack caused and suffered.
type Account struct {
	Stack            *stack.Stack
	Caused, Suffered Shares
}

// Log holds what only a schedtrace log shows.
type Log struct {
	Processes []Process `json:"processes"`
	Collector Collector `json:"gc"`
}

// A Process is one run of a program in a log.
type Process struct {
	Name         string  `json:"name,omitempty"`
	Samples      int     `json:"samples"`
	Duration     float64 `json:"duration_seconds"`
	Procs        int     `json:"gomaxprocs"`
	Wait         float64 `json:"wait_seconds"`
	Busy         float64 `json:"busy"`          // mean share of the Ps that were not idle
	Queued       float64 `json:"queued"`        // share of the samples with a backlog
	LongestQueue int     `json:"longest_queue"` // global and local together
	// Imbalance is the mean standard deviation of the Ps' queue lengths.
	Imbalance    float64 `json:"imbalance"`
	FirstThreads int     `json:"first_threads"`
	MostThreads  int     `json:"most_threads"`
	// Goroutines counts those of the last scheddetail sample by state or wait reason.
	Goroutines map[string]int `json:"goroutines,omitempty"`
	Steals     *Steals        `json:"steals,omitempty"`
}

// Steals has the totals of Magpie's last steal line.
type Steals struct {
	Searches int `json:"searches"`
	Probes   int `json:"probes"`
	Hits     int `json:"hits"`
	Moved    int `json:"moved"`
}

// A Profile is a pprof profile, joined to the trace.
type Profile struct {
	Kind  string  `json:"kind"`
	Total float64 `json:"total_seconds"`
	Uses  []Use   `json:"uses"`
}

// A Use is a part of a profile: an activity for CPU, and otherwise a function.
type Use struct {
	Name     string  `json:"name"`
	Time     float64 `json:"seconds"`
	Function string  `json:"function,omitempty"` // with the largest part of an activity
	// Caused is the waiting that the trace blames on the function, and Victim
	// is who suffered most from its main cause.
	Caused float64 `json:"caused_wait_seconds"`
	Victim string  `json:"victim,omitempty"`
}
