package explore

import (
	"errors"
	"unsafe"
)

const wordSize = 8

// errNewConflict ends a pass that has skipped a switch which it needed.
var errNewConflict = errors.New("new conflict")

// memory holds a model's allocations, and what each thread does to their words.
// Both outlast a run.
type memory struct {
	blocks         []block
	allocatedCount int // blocks that this run has taken
	usages         [][phaseCount]usage
	hasNewConflict bool
}

type block struct {
	value     any
	bytes     []byte
	firstWord int // its index in usages
}

// Allocate returns a zeroed T that is part of the state. The nth call returns the
// same address in every run, so T may hold pointers into such memory.
func Allocate[T any](w *World) *T {
	m := &w.memory
	if m.allocatedCount == len(m.blocks) {
		value := new(T)
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
		m.blocks = append(m.blocks, block{value, bytes, len(m.usages)})
		m.usages = append(m.usages, make([][phaseCount]usage, len(bytes)/wordSize)...)
	}
	value := m.blocks[m.allocatedCount].value.(*T)
	m.allocatedCount++
	clear(unsafe.Slice(value, 1))
	return value
}

// findWord returns the index in usages of the word at address.
func (m *memory) findWord(address *int64) int {
	for i := range m.blocks {
		b := &m.blocks[i]
		if offset := uintptr(unsafe.Pointer(address)) - uintptr(unsafe.Pointer(unsafe.SliceData(b.bytes))); offset < uintptr(len(b.bytes)) {
			return b.firstWord + int(offset/wordSize)
		}
	}
	panic("access to a word that is not from explore.Allocate")
}

// A usage says which threads have accessed a word, and which have changed its value.
type usage struct{ accessors, changers threadSet }

// isConflict reports whether an access by thread may fail to commute with another's.
func (u usage) isConflict(thread threadSet, isWrite bool) bool {
	return u.changers&^thread != 0 || isWrite && u.changers != 0 && u.accessors != thread
}

// record adds to u, and notes whether that makes a conflict of an earlier access.
func (m *memory) record(u *usage, added usage) {
	old := *u
	if *u = (usage{old.accessors | added.accessors, old.changers | added.changers}); *u == old {
		return
	}
	for rest := old.accessors; rest != 0; rest &= rest - 1 {
		thread := rest & -rest
		if old.isConflict(thread, false) != u.isConflict(thread, false) || old.isConflict(thread, true) != u.isConflict(thread, true) {
			m.hasNewConflict = true
		}
	}
}
