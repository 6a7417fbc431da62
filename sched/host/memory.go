package host

import "sync/atomic"

// Memory observes each access to state that threads share. The model checker
// switches threads there, and the simulator charges for the cache line.
type Memory interface {
	// Access is called before each operation on the word at address.
	Access(address *int64, isWrite bool)
	// Lock and Unlock guard a leaf: the holder takes no other lock.
	Lock(mutex *Mutex)
	Unlock(mutex *Mutex)
}

// A Mutex has the size of the runtime's. Its State belongs to the implementation of Memory.
type Mutex struct{ State Word }

// CacheLinePad separates fields that different threads write.
type CacheLinePad struct{ _ [64]byte }

// A Word is an int64 that threads share. Operations are sequentially consistent
// unless their name says otherwise.
type Word struct{ value int64 }

// Load returns the value.
func (w *Word) Load(t Thread) int64 {
	t.Access(&w.value, false)
	return atomic.LoadInt64(&w.value)
}

// Store sets the value.
func (w *Word) Store(t Thread, value int64) {
	t.Access(&w.value, true)
	atomic.StoreInt64(&w.value, value)
}

// Swap sets the value and returns the previous one.
func (w *Word) Swap(t Thread, value int64) int64 {
	t.Access(&w.value, true)
	return atomic.SwapInt64(&w.value, value)
}

// CompareAndSwap sets the value if it is old, and reports whether it was.
func (w *Word) CompareAndSwap(t Thread, old, value int64) bool {
	t.Access(&w.value, true)
	return atomic.CompareAndSwapInt64(&w.value, old, value)
}

// Add adds delta and returns the sum.
func (w *Word) Add(t Thread, delta int64) int64 {
	t.Access(&w.value, true)
	return atomic.AddInt64(&w.value, delta)
}

// StoreRelaxed sets the value with a plain store. Other threads see it no later
// than the caller's next sequentially consistent write.
func (w *Word) StoreRelaxed(t Thread, value int64) { w.Store(t, value) }

// LoadOwned returns the value of a word that no other thread may now write, so
// it is no step of an interleaving.
func (w *Word) LoadOwned() int64 { return atomic.LoadInt64(&w.value) }
