package queue_test

import (
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/queue"
)

func newRing(w *explore.World, capacity int) performer {
	r := explore.Allocate[queue.Ring](w)
	initAtLastCell(w, r, capacity)
	return func(t host.Thread, c *call) {
		if c.op == takeHalf {
			batch := make([]host.G, capacity)
			c.taken = batch[:r.TakeHalf(t, batch)]
		} else {
			performOnBuffer(t, r, c)
		}
	}
}

func TestRingOneThief(t *testing.T) {
	owners := buildScripts(3, push, takeOldest)
	exploreAll(t, newRing, append(
		buildBufferScenarios(owners, script{takeHalf, takeOldest}),
		buildBufferScenarios(owners, script{takeOldest, takeHalf})...))
}

func TestRingTwoThieves(t *testing.T) {
	owners := buildScripts(2, push, takeOldest)
	exploreAll(t, newRing, append(
		buildBufferScenarios(owners, script{takeHalf}, script{takeHalf}),
		buildBufferScenarios(owners, script{takeHalf}, script{takeOldest})...))
}

func TestRingLen(t *testing.T) {
	exploreAll(t, newRing, buildBufferScenarios(buildScripts(2, push, takeOldest), script{takeHalf}, script{length}))
}

func TestTakeHalfCount(t *testing.T) {
	for _, test := range []struct{ count, batchSize, want int }{
		{0, 8, 0}, {1, 8, 1}, {2, 8, 1}, {3, 8, 2}, {7, 8, 4}, {8, 8, 4}, {8, 3, 3}, {8, 0, 0},
	} {
		var r queue.Ring
		w := new(explore.World)
		thread := w.NewThread("owner")
		initAtLastCell(w, &r, maxCapacity)
		for i := range test.count {
			r.Push(thread, getNthItem(i))
		}
		if got := r.TakeHalf(thread, make([]host.G, test.batchSize)); got != test.want || r.Len(thread) != test.count-got {
			t.Errorf("%+v: took %d and left %d", test, got, r.Len(thread))
		}
	}
}
