package program

import (
	"math/bits"
	"sync/atomic"
)

// An Outcome is what a run shows from outside, in the model or for real.
type Outcome struct {
	Seconds    float64 `json:"duration_seconds"`
	Operations int64   `json:"operations"`
	Throughput float64 `json:"operations_per_second"`
	Latency    Times   `json:"latency"`
	CPUSeconds float64 `json:"cpu_seconds"`
	// PeakMemory is logical: stacks, working sets and buffered items. It includes the warm-up.
	PeakMemory int64 `json:"peak_memory_bytes"`
	// Kinds is parallel to Program.Kinds, or empty if there are over MaxReportedKinds.
	Kinds []KindOutcome `json:"kinds,omitempty"`
	// Queues has the unbounded channels of a program with a Duration.
	Queues []QueueOutcome `json:"queues,omitempty"`
}

// NewOutcome describes a run that was counted for elapsed nanoseconds.
func NewOutcome(elapsed, operations int64, latency *Histogram) Outcome {
	seconds := float64(max(1, elapsed)) / 1e9
	return Outcome{Seconds: seconds, Operations: operations, Throughput: float64(operations) / seconds, Latency: latency.Times()}
}

// MaxReportedKinds bounds Outcome.Kinds, because a trace has a kind for each goroutine.
const MaxReportedKinds = 256

// A KindOutcome has the completed operations of one kind of goroutine.
type KindOutcome struct {
	Name       string `json:"name"`
	Operations int64  `json:"operations"`
	Latency    Times  `json:"latency"`
}

// A Counter counts operations, and the latencies of those that are timed.
type Counter struct {
	Operations int64
	Latency    Histogram
}

// Record counts one operation.
func (c *Counter) Record(timed bool, latency int64) {
	if c.Operations++; timed {
		c.Latency.Record(latency)
	}
}

// Add merges other into c.
func (c *Counter) Add(other *Counter) {
	c.Operations += other.Operations
	c.Latency.Add(&other.Latency)
}

// Summarize returns the outcome of the kind with that name.
func (c *Counter) Summarize(name string) KindOutcome {
	return KindOutcome{name, c.Operations, c.Latency.Times()}
}

// A QueueOutcome describes an unbounded channel.
type QueueOutcome struct {
	Name     string `json:"name"`
	Arrivals int64  `json:"arrivals"`
	// Growth is the trend of its length over the run, in items. It compares the minimum
	// lengths of the two halves of the run, so a burst that drains does not count.
	Growth int64 `json:"growth"`
}

// A QueueMeter measures an unbounded channel. It is safe for concurrent use.
type QueueMeter struct {
	active                 atomic.Bool
	arrivals               atomic.Int64
	minLength, previousMin atomic.Int64
}

// Start begins the measured interval, if the channel is unbounded.
func (q *QueueMeter) Start(channel Channel, length int) {
	q.arrivals.Store(0)
	q.minLength.Store(int64(length))
	q.active.Store(channel.Capacity == Unbounded)
}

// StartSecondHalf marks the middle of the measured interval.
func (q *QueueMeter) StartSecondHalf(length int) {
	q.previousMin.Store(q.minLength.Swap(int64(length)))
}

// Record takes the channel's length after a Send or a Recv.
func (q *QueueMeter) Record(op Op, length int) {
	switch {
	case !q.active.Load():
	case op == Send:
		q.arrivals.Add(1)
	case int64(length) < q.minLength.Load():
		q.minLength.Store(int64(length)) // Concurrent receivers differ by a few items at most.
	}
}

// SummarizeQueues returns Outcome.Queues from meters, which is parallel to p.Channels.
func (p *Program) SummarizeQueues(meters []QueueMeter) (queues []QueueOutcome) {
	for i := range meters {
		if q := &meters[i]; q.active.Load() && p.Duration > 0 {
			queues = append(queues, QueueOutcome{p.Channels[i].Name, q.arrivals.Load(), 2 * (q.minLength.Load() - q.previousMin.Load())})
		}
	}
	return queues
}

// Stack sizes, in bytes.
const (
	MinStack   = 2048
	StackGuard = 1024 // of each stack is kept free
)

// ComputeStackSize returns the size of a stack that has doubled until usedBytes fit.
func ComputeStackSize(usedBytes int64) int64 {
	return max(MinStack, int64(1)<<bits.Len64(uint64(usedBytes+StackGuard-1)))
}
