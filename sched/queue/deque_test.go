package queue_test

import (
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/queue"
)

func newDeque(w *explore.World, capacity int) performer {
	d := explore.Allocate[queue.Deque](w)
	initAtLastCell(w, d, capacity)
	return func(t host.Thread, c *call) {
		switch c.op {
		case takeNewest:
			c.recordTaken(d.TakeNewest(t))
		case newest:
			c.item = d.Newest(t)
		default:
			performOnBuffer(t, d, c)
		}
	}
}

func TestDequeOneThief(t *testing.T) {
	owners := buildScripts(3, push, takeNewest, takeOldest)
	exploreAll(t, newDeque, buildBufferScenarios(owners, script{takeOldest, takeOldest}))
}

func TestDequeTwoThieves(t *testing.T) {
	owners := buildScripts(2, push, takeNewest)
	exploreAll(t, newDeque, buildBufferScenarios(owners, script{takeOldest}, script{takeOldest}))
}

func TestDequeNewest(t *testing.T) {
	exploreAll(t, newDeque, buildBufferScenarios(buildScripts(2, push, takeNewest, newest), script{takeOldest, takeOldest}))
}

func TestDequeLen(t *testing.T) {
	exploreAll(t, newDeque, buildBufferScenarios(buildScripts(2, push, takeNewest), script{takeOldest}, script{length}))
}
