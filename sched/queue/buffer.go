package queue

import "github.com/magpie-sched/magpie/sched/host"

// A buffer is a circular buffer that is occupied from head up to tail. The
// positions are 64 bits wide and head only grows, so a successful
// compare-and-swap of head proves that nothing was taken since it was read.
type buffer struct {
	head  host.Word // the oldest goroutine; advanced by whoever takes it
	tail  host.Word // one past the newest; written by the owner alone
	cells []host.Word
}

// Init gives the queue its storage, whose length must be a power of two.
func (b *buffer) Init(cells []host.Word) { b.cells = cells }

func (b *buffer) cell(position int64) *host.Word {
	return &b.cells[position&int64(len(b.cells)-1)]
}

// Push adds g as the newest, unless the queue is full. Owner only.
func (b *buffer) Push(t host.Thread, g host.G) bool {
	tail := b.tail.LoadOwned()
	if tail-b.head.Load(t) >= int64(len(b.cells)) { // acquire: a taker has read the cell that is reused
		return false
	}
	b.cell(tail).StoreRelaxed(t, int64(g))
	b.tail.Store(t, tail+1) // release: publishes the cell
	return true
}

// TakeOldest removes the oldest goroutine, or returns zero if there is none.
func (b *buffer) TakeOldest(t host.Thread) host.G {
	for {
		head := b.head.Load(t)
		if head >= b.tail.Load(t) { // ordered after the load of head, for Deque.TakeNewest
			return 0
		}
		g := b.cell(head).Load(t)
		if b.head.CompareAndSwap(t, head, head+1) { // release: frees the cell
			return host.G(g)
		}
	}
}

// Oldest returns the oldest goroutine and leaves it in the queue. Another thread
// may take it at any time, so it serves only as a hint.
func (b *buffer) Oldest(t host.Thread) host.G {
	head := b.head.Load(t)
	if head >= b.tail.Load(t) {
		return 0
	}
	return host.G(b.cell(head).Load(t))
}

// Len counts each goroutine that stayed in the queue throughout the call, and
// perhaps some that did not.
func (b *buffer) Len(t host.Thread) int {
	head := b.head.Load(t)
	return max(0, int(b.tail.Load(t)-head))
}
