package queue_test

import (
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/queue"
)

// newSlot makes a slot whose takers all name one item, as they would after a Peek
// that may now be stale. Every other Put offers that item, so it can come back.
func newSlot(w *explore.World, _ int) performer {
	const recurringItem host.G = 2
	s := explore.Allocate[queue.Slot](w)
	putCount := 0 // the owner's
	return func(t host.Thread, c *call) {
		switch c.op {
		case put:
			if putCount++; putCount%2 == 1 {
				c.item = recurringItem
			}
			c.recordTaken(s.Put(t, c.item))
			c.isAdded = true
		case peek:
			c.item = s.Peek(t)
		case take:
			if c.item = recurringItem; c.thread == "drain" {
				c.item = max(s.Peek(t), recurringItem)
			}
			if c.ok = s.Take(t, c.item); c.ok {
				c.recordTaken(c.item)
			}
		default:
			panic("no such method: " + c.op)
		}
	}
}

// buildSlotScenarios sets each of the owners against the thieves, starting from an
// empty and a full slot.
func buildSlotScenarios(owners []script, thieves ...script) (all []scenario) {
	for _, before := range []script{nil, {put}} {
		for _, owner := range owners {
			all = append(all, scenario{1, before, owner, thieves, script{take, take}})
		}
	}
	return all
}

func TestSlotOneThief(t *testing.T) {
	exploreAll(t, newSlot, buildSlotScenarios(buildScripts(3, put, peek, take), script{peek, take}))
}

func TestSlotTwoThieves(t *testing.T) {
	exploreAll(t, newSlot, buildSlotScenarios(buildScripts(3, put, take), script{take}, script{take, take}))
}
