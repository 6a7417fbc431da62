package explore

import (
	"math/bits"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/host"
)

// maxAccessCount is far more than one run of a model that can be explored makes.
const maxAccessCount = 20_000

// A threadSet has a bit for the index of each thread.
type threadSet uint16

func (set threadSet) getFirst() int { return bits.TrailingZeros16(uint16(set)) }

// A Thread implements host.Memory. Used from anywhere but its own body, as by the
// model or a final check, it neither switches nor blocks.
type Thread struct {
	host.Thread // nil; a model that needs the other methods embeds the Thread and adds them

	world     *World
	name      string
	body      func()
	isDaemon  bool
	bit       threadSet
	coroutine *coroutine
	history   uint64 // a hash of each word and value that it has seen

	awaited   *host.Word // while it is in Await
	condition func(value int64) bool
}

// Access switches threads first if the operation on address may conflict.
func (t *Thread) Access(address *int64, isWrite bool) {
	if t.world.running == t {
		t.beginAccess(address, isWrite, false)
		t.Observe(uint64(*address))
	}
}

func (t *Thread) beginAccess(address *int64, isWrite, mustSwitch bool) {
	w := t.world
	w.finishAccess()
	if w.accessCount++; w.accessCount > maxAccessCount {
		panic(ErrLivelock)
	}
	index := w.memory.findWord(address)
	u := &w.memory.usages[index][w.phase]
	w.memory.record(u, usage{accessors: t.bit})
	isSwitch := mustSwitch || u.isConflict(t.bit, isWrite)
	if isSwitch {
		t.coroutine.suspend()
		u = &w.memory.usages[index][w.phase] // the phase may have changed
		w.memory.record(u, usage{accessors: t.bit})
	}
	t.Observe(uint64(index))
	w.accessHash = mixHash(w.accessHash, uint64(index)<<32^uint64(*address))
	w.access = access{address, *address, u, isSwitch && w.trace != nil}
	if w.access.isTraced {
		*w.trace = append(*w.trace, Step{Thread: t.name, Location: findCaller(), Before: *address})
	}
}

// Yield switches threads. With Observe, it makes a step of a read of plain memory.
func (t *Thread) Yield() {
	if t.world.running == t {
		t.world.finishAccess()
		t.coroutine.suspend()
		t.Observe(0)
	}
}

// Await blocks until condition holds for the value of word, and returns that value.
// Whatever else condition reads may change only in a final check.
func (t *Thread) Await(word *host.Word, condition func(value int64) bool) int64 {
	if t.world.running == t {
		t.awaited, t.condition = word, condition
		t.beginAccess(getAddress(word), true, true)
		t.awaited = nil
		t.Observe(uint64(word.LoadOwned()))
	}
	return word.LoadOwned()
}

// Lock blocks until mutex is free, and takes it in the same step.
func (t *Thread) Lock(mutex *host.Mutex) {
	t.Await(&mutex.State, func(state int64) bool { return state == 0 })
	*getAddress(&mutex.State) = 1
}

// Unlock frees mutex. It needs no switch: a thread can do nothing with a held mutex but wait.
func (t *Thread) Unlock(mutex *host.Mutex) {
	if t.world.running == t {
		t.world.finishAccess()
	}
	*getAddress(&mutex.State) = 0
}

func (t *Thread) isFinished() bool { return t.coroutine.thread != t }

func (t *Thread) isRunnable() bool {
	return !t.isFinished() && (t.awaited == nil || t.condition(t.awaited.LoadOwned()))
}

func getAddress(word *host.Word) *int64 { return (*int64)(unsafe.Pointer(word)) }
