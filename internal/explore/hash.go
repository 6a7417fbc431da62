package explore

import "hash/maphash"

var seed = maphash.MakeSeed()

// hashState identifies the state of the world. A thread is deterministic, so its
// history fixes its stack. Among a million states, the odds that two share a hash
// are below one in ten million.
func (w *World) hashState() uint64 {
	hash := uint64(w.phase)
	for _, block := range w.memory.blocks {
		hash = mixHash(hash, maphash.Bytes(seed, block.bytes))
	}
	for _, t := range w.threads {
		hash = mixHash(hash, t.history)
	}
	return hash
}

// Observe adds a value that t has read from plain memory to its history.
func (t *Thread) Observe(value uint64) { t.history = mixHash(t.history, value) }

// ObserveBytes is Observe for a range of memory.
func (t *Thread) ObserveBytes(content []byte) { t.Observe(maphash.Bytes(seed, content)) }

// ResetHistory lets states merge that differ only in how t got here. The caller
// then observes whatever its stack still depends on.
func (t *Thread) ResetHistory() { t.history = 0 }

// Summarize runs call, and keeps only its result in t's history. Every other effect
// of call must be in memory from Allocate.
func Summarize[Result comparable](t *Thread, call func() Result) Result {
	history := t.history
	result := call()
	t.history = mixHash(history, maphash.Comparable(seed, result))
	return result
}

// mixHash extends hash with value, using the finaliser of SplitMix64.
func mixHash(hash, value uint64) uint64 {
	x := hash + (value+1)*0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
