package queue_test

import (
	"fmt"
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
)

// An op is a method to call.
type op string

const (
	push       op = "Push"
	takeOldest op = "TakeOldest"
	takeHalf   op = "TakeHalf"
	takeNewest op = "TakeNewest"
	newest     op = "Newest"
	length     op = "Len"

	put  op = "Put"
	take op = "Take"
	peek op = "Peek"
)

// A script is what one thread does.
type script []op

// buildScripts returns every script of n ops.
func buildScripts(n int, ops ...op) (all []script) {
	if n == 0 {
		return []script{nil}
	}
	for _, rest := range buildScripts(n-1, ops...) {
		for _, first := range ops {
			all = append(all, append(script{first}, rest...))
		}
	}
	return all
}

// A call is one use of an op, and what came of it.
type call struct {
	op       op
	thread   string
	bit      uint64   // stands for this call in a set
	after    uint64   // the calls that had returned when it began
	item     host.G   // what it offered, named or saw
	ok       bool     // its boolean result
	isAdded  bool     // item went in
	taken    []host.G // what came out
	reported int      // the result of Len
}

func (c *call) follows(other *call) bool { return c.after&other.bit != 0 }

func (c *call) String() string {
	text := fmt.Sprintf("\n  %s: %s", c.thread, c.op)
	switch c.op {
	case length:
		return fmt.Sprint(text, " = ", c.reported)
	case peek, newest:
		return fmt.Sprint(text, " = ", c.item)
	case push, take:
		return fmt.Sprint(text, " ", c.item, " = ", c.ok)
	case put:
		return fmt.Sprint(text, " ", c.item, " = ", c.taken)
	default:
		return fmt.Sprint(text, " = ", c.taken)
	}
}

// recordTaken notes an item that came out, if one did.
func (c *call) recordTaken(item host.G) {
	if item != 0 {
		c.taken = append(c.taken, item)
	}
}

// A scenario is a structure and the scripts that act on it.
type scenario struct {
	capacity int
	before   script // runs alone, to fill the structure
	owner    script
	thieves  []script
	drain    script // runs alone, to show what is left
}

// A performer makes a call on one structure.
type performer func(host.Thread, *call)

// A fixture makes an empty structure.
type fixture func(w *explore.World, capacity int) performer

func (s scenario) buildModel(create fixture) explore.Model {
	return func(w *explore.World) {
		perform := create(w, s.capacity)
		var h history
		var returned uint64 // set without a switch, which would blur when a call returned
		planCalls := func(name string, ops script) (*explore.Thread, func()) {
			t, calls := w.NewThread(name), make([]call, len(ops))
			for i, op := range ops {
				calls[i] = call{op: op, thread: name, bit: 1 << len(h), item: getNthItem(len(h))}
				h = append(h, &calls[i])
			}
			return t, func() {
				for i := range calls {
					c := &calls[i]
					t.Yield()
					c.after = returned
					t.Observe(returned)
					perform(t, c)
					returned |= c.bit
				}
			}
		}
		_, fill := planCalls("before", s.before)
		fill()
		for i, ops := range append([]script{s.owner}, s.thieves...) {
			t, body := planCalls([...]string{"owner", "thief 1", "thief 2"}[i], ops)
			t.Go(body)
		}
		w.SetFinalCheck(func() error {
			_, drain := planCalls("drain", s.drain)
			drain()
			return h.check(s.capacity)
		})
	}
}

// getNthItem returns the item that the nth call of a history offers.
func getNthItem(n int) host.G { return host.G(100 + n) }

// exploreAll checks every invariant in every schedule of every scenario.
func exploreAll(t *testing.T, create fixture, scenarios []scenario) {
	t.Helper()
	totalCount := 0
	for _, s := range scenarios {
		stateCount, err := explore.Search(s.buildModel(create), explore.Unbounded)
		if err != nil {
			t.Fatalf("%+v\n%v", s, err)
		}
		totalCount += stateCount
	}
	t.Logf("%d scenarios, %d states", len(scenarios), totalCount)
}
