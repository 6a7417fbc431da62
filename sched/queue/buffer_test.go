package queue_test

import (
	"slices"
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/queue"
)

// maxCapacity is the largest that a test uses.
const maxCapacity = 8

// A buffer is what Ring and Deque have in common.
type buffer interface {
	Init([]host.Word)
	Push(host.Thread, host.G) bool
	TakeOldest(host.Thread) host.G
	Len(host.Thread) int
}

// initAtLastCell leaves b empty, with its second item due to wrap around, and
// with stale items in its cells.
func initAtLastCell(w *explore.World, b buffer, capacity int) {
	const stale = 2
	t := w.NewThread("setup")
	b.Init(explore.Allocate[[maxCapacity]host.Word](w)[:capacity])
	for range 2*capacity - 1 {
		b.Push(t, stale)
		b.TakeOldest(t)
	}
}

func performOnBuffer(t host.Thread, b buffer, c *call) {
	switch c.op {
	case push:
		c.ok = b.Push(t, c.item)
		c.isAdded = c.ok
	case takeOldest:
		c.recordTaken(b.TakeOldest(t))
	case length:
		c.reported = b.Len(t)
	default:
		panic("no such method: " + c.op)
	}
}

// buildBufferScenarios sets each of the owners against the thieves, at capacities 2
// and 4, starting from each number of items.
func buildBufferScenarios(owners []script, thieves ...script) (all []scenario) {
	for _, capacity := range []int{2, 4} {
		drain := slices.Repeat(script{takeOldest}, capacity+1)
		for count := range capacity + 1 {
			for _, owner := range owners {
				all = append(all, scenario{capacity, slices.Repeat(script{push}, count), owner, thieves, drain})
			}
		}
	}
	return all
}

// Len and Oldest are only hints under contention, but are exact without it.
func TestHintsAreExactWhenAlone(t *testing.T) {
	const capacity = 4
	var r queue.Ring
	w := new(explore.World)
	thread := w.NewThread("owner")
	initAtLastCell(w, &r, capacity)
	checkHints := func(count int, oldest host.G) {
		t.Helper()
		if r.Len(thread) != count || r.Oldest(thread) != oldest {
			t.Fatalf("Len is %d and Oldest is %d, want %d and %d", r.Len(thread), r.Oldest(thread), count, oldest)
		}
	}
	for i := range capacity {
		r.Push(thread, getNthItem(i))
		checkHints(i+1, getNthItem(0))
	}
	for i := range capacity {
		checkHints(capacity-i, getNthItem(i))
		r.TakeOldest(thread)
	}
	checkHints(0, 0)
}
