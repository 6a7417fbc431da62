package queue

import "github.com/magpie-sched/magpie/sched/host"

// A Ring is a bounded first-in, first-out queue.
type Ring struct{ buffer }

// TakeHalf moves the older half of the goroutines, rounded up, into batch, or as
// many as fit, and returns their number.
func (r *Ring) TakeHalf(t host.Thread, batch []host.G) int {
	for {
		head := r.head.Load(t)
		length := r.tail.Load(t) - head // acquire: the cells below tail are written
		count := min(length-length/2, int64(len(batch)))
		if count == 0 {
			return 0
		}
		// If head has moved, these reads are stale and the swap fails.
		for i := range count {
			batch[i] = host.G(r.cell(head + i).Load(t))
		}
		if r.head.CompareAndSwap(t, head, head+count) { // release: frees the cells
			return int(count)
		}
	}
}
