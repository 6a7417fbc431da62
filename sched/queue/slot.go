package queue

import "github.com/magpie-sched/magpie/sched/host"

// A Slot holds at most one goroutine.
type Slot struct{ word host.Word }

// Put stores g and returns the goroutine that it displaces, if any. Owner only.
func (s *Slot) Put(t host.Thread, g host.G) host.G {
	return host.G(s.word.Swap(t, int64(g))) // release: publishes g
}

// Peek returns the goroutine, if any, and leaves it in the slot.
func (s *Slot) Peek(t host.Thread) host.G { return host.G(s.word.Load(t)) }

// Take removes g if it is still there, and reports whether it was.
func (s *Slot) Take(t host.Thread, g host.G) bool {
	return s.word.CompareAndSwap(t, int64(g), 0) // acquire: the fields of g are written
}
