// Package program is a workload in the form that runs: in the model, or for
// real in package runner. Both walk it with a Cursor and draw the same random
// numbers, so they do the same work. It imports only the standard library,
// because it is compiled into the runner on the user's machine.
package program

// A Program is the kinds of goroutine in a workload. It starts with one of kind 0.
// Times are in nanoseconds.
type Program struct {
	Kinds    []Kind
	Channels []Channel
	Mutexes  int
	Heap     int64 // bytes that every collection has to mark
	Seed     uint64
	Warmup   int64 // nothing is counted until then
	Duration int64 // after the warm-up; zero runs until every goroutine has ended
}

// A Channel is a Go channel, or an unbounded queue.
type Channel struct {
	Name     string
	Capacity int
	ItemSize int64 // bytes that each buffered item retains
	HasCalls bool  // it is the target of a Call step, so items carry a reply address
}

// Unbounded is the Capacity of a channel whose senders never block.
const Unbounded = 1 << 30

// A Kind is what some goroutines do.
type Kind struct {
	Name  string
	Steps []Step
	Joins bool // it waits for its children
	Timed bool // it has a Done step
	Early bool // its first operation is timed from its go statement
}

// NewKind works out what follows from the steps.
func NewKind(name string, steps []Step) Kind {
	kind, clockStarted := Kind{Name: name, Steps: steps}, false
	for _, step := range steps {
		kind.Joins = kind.Joins || step.Op == Wait
		kind.Timed = kind.Timed || step.Op == Done
		kind.Early = kind.Early || step.Op == Done && !clockStarted
		clockStarted = clockStarted || step.Starts || step.Op == Begin
	}
	return kind
}

// A Step is one thing that a goroutine does.
type Step struct {
	Op     Op
	Starts bool   // the end of this wait starts the clock of an operation
	Site   uint16 // stands for the call stack
	Target int32  // a kind, a channel, a mutex or a step
	Amount
}

// An Op says what a Step does.
type Op uint8

// The operations. The amount is a time unless they say otherwise.
const (
	CPU        Op = iota // computes, and calls functions
	Spin                 // computes in a loop that only a signal can interrupt
	Sleep                // on a timer
	Net                  // waits for a reply in the poller
	Request              // waits there for the next request, which comes on time whatever the goroutine does
	Syscall              // blocks its thread
	Cgo                  // computes outside Go
	Go                   // starts a goroutine of kind Target, unless it is itself Amount generations deep
	Wait                 // for the goroutines that it has started
	Send                 // on channel Target
	Recv                 // from it
	Lock                 // mutex Target
	Unlock               // it
	Alloc                // so many bytes of garbage
	Stack                // uses so many bytes of stack for a moment
	Touch                // misses the cache so many times, in memory that lives where it was started
	Yield                // calls runtime.Gosched
	Collect              // starts a collection, with this much marking to do if not zero
	LockThread           // calls runtime.LockOSThread
	Background           // marks itself as goroutine.Background does
	Begin                // starts the clock of an operation
	Done                 // ends an operation, records its latency and starts the next one's clock
	Count                // ends an operation whose latency is of no interest
	Copy                 // starts a copy of the program from kind Target, with its own Park and Wake
	Park                 // waits for a Wake
	Wake                 // the one goroutine of kind Target
	Repeat               // the steps before step Target, so many times
	Again                // ends the body that starts at step Target
	While                // breaks out of the Repeat just before it if channel Target is empty
	Call                 // sends the goroutine's reply address on channel Target
	AwaitReply           // blocks until the receiver of that Call executes Reply
	Reply                // to every Call received since the last Reply
	Retain               // adds Mean bytes, which may be negative, to the working set
)

// FrameSize is that of the calls by which a Stack step goes deep.
const FrameSize = 256

// MaxSite bounds the Site of a Step.
const MaxSite = 1 << 15

// Forever is the count of a Repeat that does not end.
const Forever = -1

// MaxNesting is how deep Repeats may nest.
const MaxNesting = 4

// A Cursor is a goroutine's place in its steps.
type Cursor struct {
	Random
	left    [MaxNesting]int32
	next    int32
	nesting uint8
	Depth   uint16 // goroutines of its own kind above it
}

// Next returns the next step, or nil at the end. It deals with Repeat and Again
// itself, but returns an Again that loops, so that even an empty loop takes time.
func (c *Cursor) Next(steps []Step) *Step {
	for int(c.next) < len(steps) {
		step := &steps[c.next]
		c.next++
		switch step.Op {
		case Repeat:
			if times := step.Draw(&c.Random); times == 0 {
				c.next = step.Target
			} else {
				c.left[c.nesting] = int32(min(times, 1<<31-1))
				c.nesting++
			}
		case Again:
			left := &c.left[c.nesting-1]
			if *left != Forever {
				*left--
			}
			if *left == 0 {
				c.nesting--
			} else {
				c.next = step.Target
				return step
			}
		default:
			return step
		}
	}
	return nil
}

// Break leaves the loop whose While step Next has just returned.
func (c *Cursor) Break(steps []Step) {
	c.next = steps[c.next-2].Target
	c.nesting--
}

// Child returns the cursor of the goroutine that a Go step starts, if it starts one.
func (c *Cursor) Child(step *Step, sameKind bool) (child Cursor, ok bool) {
	if step.Mean != 0 && int64(c.Depth) >= step.Mean {
		return child, false
	}
	if sameKind {
		child.Depth = c.Depth + 1
	}
	child.Random = Random(c.Uint64())
	return child, true
}
