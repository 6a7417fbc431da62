package queue_test

import (
	"errors"
	"fmt"
	"slices"

	"github.com/magpie-sched/magpie/sched/host"
)

var (
	errExactlyOnce = errors.New(`broke "exactly once"`)
	errLen         = errors.New(`broke "Len counts each item that stayed"`)
	errOrder       = errors.New(`broke "in order"`)
)

// A history is every call of one schedule. It ends with the structure drained.
type history []*call

// check returns the first invariant that h breaks. The most general is last.
func (h history) check(capacity int) error {
	var broken error
	switch {
	case !h.isExactlyOnce():
		broken = errExactlyOnce
	case !h.isLenSufficient():
		broken = errLen
	case !h.isLinearizable(0, reference{capacity: capacity}):
		broken = errOrder
	default:
		return nil
	}
	return fmt.Errorf("%w: %v", broken, h)
}

func (h history) isExactlyOnce() bool {
	var in, out []host.G
	for _, c := range h {
		if c.isAdded {
			in = append(in, c.item)
		}
		out = append(out, c.taken...)
	}
	slices.Sort(in)
	slices.Sort(out)
	return slices.Equal(in, out)
}

func (h history) isLenSufficient() bool {
	for _, counter := range h {
		if counter.op != length {
			continue
		}
		stayed := 0
		for _, in := range h {
			takesLater := func(c *call) bool { return slices.Contains(c.taken, in.item) && c.follows(counter) }
			if in.isAdded && counter.follows(in) && slices.ContainsFunc(h, takesLater) {
				stayed++
			}
		}
		if counter.reported < stayed {
			return false
		}
	}
	return true
}

// isLinearizable reports whether h is linearisable: the calls that are not yet ordered
// can be put in a sequence that agrees with real time, and in which r gives the
// same results. That covers first in, first out and last in, first out, and
// also any false report of "empty" or "full".
func (h history) isLinearizable(ordered uint64, r reference) bool {
	if ordered == 1<<len(h)-1 {
		return true
	}
	for _, c := range h {
		if ordered&c.bit != 0 || c.after&^ordered != 0 {
			continue
		}
		if next, agrees := r.apply(c); agrees && h.isLinearizable(ordered|c.bit, next) {
			return true
		}
	}
	return false
}
