package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A goroutine whose go statement's goroutines grow their stacks is moved to a large
// one just before it first runs, when there is next to nothing to copy. Those that
// are only queued hold none, so the same few stacks stay in the CPU's cache.
//
// Invariant "stack bound": a P preallocates at most the stackpool setting, and the
// host caches at most as much again. Each collection empties the cache and treats
// the stacks as any other, but for at most the setting's worth that it leaves
// unshrunk. An order is the logarithm of a size.

// A Stack is one goroutine's part in this.
type Stack struct {
	owner host.P // the P that it is charged to, if any
	site  site   // zero unless its exit is to be learned from
	order uint8  // that it is to get, or got
	// IsPending is set while PreallocateStack has yet to be called.
	IsPending bool
}

// A stackAccount holds one P's bytes against the bound.
type stackAccount struct {
	preallocated host.Word // any thread may return some
	shrinkCycle  int64
	unshrunk     int64
}

const (
	// MaxStackOrder is that of the largest stack that is preallocated or cached.
	MaxStackOrder = 18
	// stackSampleInterval is how rarely a goroutine is left to grow its own stack,
	// to find out whether its site still needs a large one. A site is also tracked
	// while more than one in this many of its entry point's goroutines grow theirs.
	stackSampleInterval = 32
	// activeStackTime is how recently a goroutine that keeps its stack has run.
	activeStackTime = 50 * millisecond

	// IDBatchThreshold is how many goroutines a P starts before it takes their ids
	// in large batches. Until then the ids in a traceback stay small.
	IDBatchThreshold = 4096
	// IDBatch is the size of such a batch.
	IDBatch = 512
)

// GetStackBudget returns the stackpool setting in bytes.
func (s *Scheduler) GetStackBudget() int64 { return s.settings.Of[settings.StackPool] << 10 }

// MayGrowStack reports whether PredictStack is worth the hash of a call stack.
func (s *Scheduler) MayGrowStack(t host.Thread, entryHash uintptr) bool {
	return s.growth.get(t, toSite(entryHash)) != 0
}

// PredictStack decides whether a new goroutine is to get a large stack.
func (s *Scheduler) PredictStack(t host.Thread, stack *Stack, siteHash uintptr) {
	stack.site = toSite(siteHash)
	if s.stacks.isConfident(t, stack.site) && t.Random()%stackSampleInterval != 0 {
		stack.order, stack.IsPending = uint8(s.orders.get(t, stack.site)), true
	}
}

// PreallocateStack returns the size, between currentSize and maxSize, of the stack
// to which the host is to move the goroutine, or 0.
func (p *P) PreallocateStack(t host.Thread, stack *Stack, currentSize, maxSize int64) int64 {
	size := int64(1) << stack.order
	stack.IsPending = false
	if size <= currentSize || size > maxSize || p.stacks.preallocated.Load(t)+size > p.s.GetStackBudget() {
		stack.order = 0
		return 0
	}
	p.stacks.preallocated.Add(t, size)
	p.Counts[counters.PreallocatedStacks]++
	stack.owner = p.handle
	return size
}

// Uncharge is called by the owner of a stack that ends or may be shrunk.
func (stack *Stack) Uncharge(t host.Thread) {
	if stack.owner != 0 {
		getProc(t, stack.owner).stacks.preallocated.Add(t, -1<<stack.order)
		stack.owner = 0
	}
}

// LearnStack is told the order of the stack that a goroutine has exited with.
func (s *Scheduler) LearnStack(t host.Thread, stack *Stack, entryHash uintptr, order uint8, hasGrown bool) {
	if (hasGrown || stack.site != 0) && s.GetStackBudget() != 0 {
		s.learnStack(t, stack, entryHash, order, hasGrown)
	}
}

func (s *Scheduler) learnStack(t host.Thread, stack *Stack, entryHash uintptr, order uint8, hasGrown bool) {
	if hasGrown {
		s.growth.update(t, toSite(entryHash), 1, 0)
	} else if t.Random()%stackSampleInterval == 0 {
		s.growth.update(t, toSite(entryHash), -1, 0)
	}
	stack.Uncharge(t)
	switch {
	case stack.site == 0 || order <= stack.order: // preallocation hides what it needed
	case hasGrown:
		s.orders.set(t, stack.site, max(int(min(order, MaxStackOrder)), s.orders.get(t, stack.site)-1))
		s.stacks.update(t, stack.site, 1, 0)
	default:
		s.stacks.update(t, stack.site, -2, 0)
	}
}

// DeferShrink reports whether a collection is to leave a stack unshrunk. A busy
// connection's goroutine would only grow it again for its next request.
func (p *P) DeferShrink(t host.Thread, task *Task, size, cycle int64) bool {
	account := &p.stacks
	if account.shrinkCycle != cycle {
		account.shrinkCycle, account.unshrunk = cycle, 0
	}
	if p.now-task.readyAt.Load(t) >= activeStackTime || account.unshrunk+size > p.s.GetStackBudget() {
		return false
	}
	account.unshrunk += size
	p.Counts[counters.DeferredShrinks]++
	return true
}

// GetPoolFactor returns how many times stock Go's number of finished goroutines a P
// keeps. Four covers a SpawnBacklog; larger stacks get less, to stay within 1 MiB.
func GetPoolFactor(stackSize uint32) int32 {
	switch {
	case stackSize <= 4<<10:
		return 4
	case stackSize <= 8<<10:
		return 2
	}
	return 1
}
