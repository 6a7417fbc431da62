package queue

import "github.com/magpie-sched/magpie/sched/host"

// A Deque is a bounded queue whose owner takes the newest goroutine while thieves
// take the oldest, after Chase and Lev (SPAA 2005). Thieves take one at a time: a
// batch could reach a goroutine that the owner has taken without a swap.
type Deque struct{ buffer }

// TakeNewest removes the newest goroutine, or returns zero if there is none.
// Owner only.
func (d *Deque) TakeNewest(t host.Thread) host.G {
	tail := d.tail.LoadOwned()
	if d.head.Load(t) >= tail {
		return 0
	}
	// Claim the cell, then check for thieves. The store must be ordered before
	// the load, or the owner and a thief could each miss the other.
	newest := tail - 1
	d.tail.Store(t, newest)
	head := d.head.Load(t)
	g := host.G(d.cell(newest).LoadOwned())
	if head < newest {
		return g
	}
	// It is the last goroutine, and goes to whoever advances head.
	if head > newest || !d.head.CompareAndSwap(t, head, tail) {
		g = 0
	}
	d.tail.Store(t, tail)
	return g
}

// Newest returns the goroutine that TakeNewest would, as a hint. Owner only.
func (d *Deque) Newest(t host.Thread) host.G {
	tail := d.tail.LoadOwned()
	if d.head.Load(t) >= tail {
		return 0
	}
	return host.G(d.cell(tail - 1).LoadOwned())
}
