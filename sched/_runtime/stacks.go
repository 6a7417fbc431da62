package runtime

import (
	"internal/runtime/sys"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/core"
)

// magpiePredictStack includes the callers in the site, since a helper such as
// WaitGroup.Go starts all its goroutines at one entry point.
func magpiePredictStack(gp, spawner *g) {
	if siteHash := gp.startpc; magpieScheduler.MayGrowStack(magpieThread, gp.startpc) {
		if spawner != nil {
			siteHash += magpieHashFrames(spawner, spawner.sched.bp)
		}
		magpieScheduler.PredictStack(magpieThread, &gp.magpie.stack, siteHash)
	}
}

// magpiePreallocateStack moves gp, which is about to run for the first time.
func magpiePreallocateStack(gp *g) {
	size := magpieGetCore().PreallocateStack(magpieThread, &gp.magpie.stack, int64(gp.stack.hi-gp.stack.lo), int64(maxstacksize))
	if size == 0 {
		return
	}
	casgstatus(gp, _Grunning, _Gcopystack)
	copystack(gp, uintptr(size))
	casgstatus(gp, _Gcopystack, _Grunning)
	if gp.preempt {
		gp.stackguard0 = stackPreempt
	}
}

func magpieLearnStack(gp *g) {
	if size := gp.stack.hi - gp.stack.lo; debug.gcshrinkstackoff == 0 { // else nothing would bound what is preallocated
		magpieScheduler.LearnStack(magpieThread, &gp.magpie.stack, gp.startpc, uint8(sys.TrailingZeros64(uint64(size))), size > uintptr(startingStackSize))
	}
}

// magpieDeferShrink defers none in a collection that the program asked for.
func magpieDeferShrink(gp *g) bool {
	pp := getg().m.p.ptr()
	return magpieOn && pp != nil && !work.userForced &&
		pp.magpie.core.DeferShrink(magpieThread, &gp.magpie.task, int64(gp.stack.hi-gp.stack.lo), int64(work.cycles.Load()))
}

// magpieMinCachedOrder is that of the smallest stack that Go does not cache itself.
const magpieMinCachedOrder = 15

// magpieStackCache is the last field of mcache, and has the same owner.
type magpieStackCache struct {
	free  [core.MaxStackOrder - magpieMinCachedOrder + 1]gclinkptr
	bytes int64
}

// magpieGetStackList returns the caller's cache and its list for a size, if it may
// use one: under the same conditions as Go's cache of small stacks.
func magpieGetStackList(size uintptr) (*magpieStackCache, *gclinkptr) {
	mp := getg().m
	if size < 1<<magpieMinCachedOrder || size > 1<<core.MaxStackOrder || mp.p == 0 || mp.preemptoff != "" || valgrindenabled {
		return nil, nil
	}
	cache := &mp.p.ptr().mcache.magpie
	return cache, &cache.free[sys.TrailingZeros64(uint64(size))-magpieMinCachedOrder]
}

// magpieTakeStack returns the base of a cached stack, or nil.
func magpieTakeStack(size uintptr) unsafe.Pointer {
	cache, list := magpieGetStackList(size)
	if cache == nil || *list == 0 {
		return nil
	}
	base := list.ptr()
	*list = base.next
	cache.bytes -= int64(size)
	return unsafe.Pointer(base)
}

// magpieCacheStack caches a stack that is being freed, if there is room.
func magpieCacheStack(base, size uintptr) bool {
	cache, list := magpieGetStackList(size)
	if cache == nil || cache.bytes+int64(size) > magpieScheduler.GetStackBudget() {
		return false
	}
	gclinkptr(base).ptr().next = *list
	*list = gclinkptr(base)
	cache.bytes += int64(size)
	return true
}

// magpieFreeStacks returns the cached stacks to the heap, unless a collection
// is marking: a span must not change its use then.
//
//go:systemstack
func magpieFreeStacks(cache *magpieStackCache) {
	if cache.bytes == 0 || gcphase != _GCoff {
		return
	}
	for _, base := range cache.free {
		for base != 0 {
			span := spanOfUnchecked(uintptr(base))
			base = base.ptr().next
			mheap_.freeManual(span, spanAllocStack)
		}
	}
	*cache = magpieStackCache{}
}
