package queue_test

import (
	"slices"

	"github.com/magpie-sched/magpie/sched/host"
)

// A reference says what each structure does when calls do not overlap.
type reference struct {
	capacity int
	items    []host.G // oldest first
}

// apply returns the state after c, and whether c gave the right results.
func (r reference) apply(c *call) (next reference, agrees bool) {
	count := len(r.items)
	one := min(count, 1)
	isInSlot := count == 1 && r.items[0] == c.item
	var taken []host.G
	var ok bool
	switch c.op {
	case push:
		if ok = count < r.capacity; ok {
			r.items = append(slices.Clip(r.items), c.item)
		}
	case takeOldest:
		taken, r.items = r.items[:one], r.items[one:]
	case takeHalf:
		// It may take less than half, if the owner pushed after it counted.
		n := max(one, min(len(c.taken), count-count/2))
		taken, r.items = r.items[:n], r.items[n:]
	case takeNewest:
		r.items, taken = r.items[:count-one], r.items[count-one:]
	case length:
		// Len promises less than this: see isLenSufficient.
	case newest:
		return r, count == 0 && c.item == 0 || count != 0 && r.items[count-1] == c.item
	case put:
		taken, r.items = r.items, []host.G{c.item}
	case peek:
		return r, isInSlot || count == 0 && c.item == 0
	case take:
		if ok = isInSlot; ok {
			taken, r.items = r.items, nil
		}
	}
	return r, c.ok == ok && slices.Equal(c.taken, taken)
}
