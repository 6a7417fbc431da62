package model

import (
	"math/bits"

	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/sched/core"
)

// These model what sched/_runtime asks of the kernel and the stack allocator.

// maxIdleSearch bounds the walks of the lists of idle Ps and threads.
const maxIdleSearch = 64

func (x *magpie) getNode(p *p) int { return int(x.procs[p.id].Location.Node) }

// followNode pins m to the node of its P, under the numa setting.
func (x *magpie) followNode(m *m) {
	if x.isNUMA && m.locked == nil && !m.isPinnedTo(x.getNode(m.p)) {
		m.Pin(x.getNode(m.p))
	}
}

func (m *m) isPinnedTo(node int) bool {
	socket, isPinned := m.Pinned()
	return isPinned && socket == node
}

func (x *magpie) chooseIdleP(m *m) int {
	node, isKnown := m.Pinned()
	if m.p != nil {
		node, isKnown = x.getNode(m.p), true
	}
	return x.findNewest(len(x.idlePs), func(i int) bool { return isKnown && x.getNode(x.idlePs[i]) == node })
}

func (x *magpie) chooseIdleM(p *p) int {
	return x.findNewest(len(x.idleMs), func(i int) bool { return x.idleMs[i].isPinnedTo(x.getNode(p)) })
}

// findNewest returns the last index below length that is near, or else the last.
func (x *magpie) findNewest(length int, isNear func(index int) bool) int {
	for i := length - 1; x.isNUMA && i >= max(0, length-maxIdleSearch); i-- {
		if isNear(i) {
			return i
		}
	}
	return length - 1
}

// A stackCache counts the large stacks that a P has cached in one collection cycle.
type stackCache struct {
	cycle, bytes int64
	counts       [core.MaxStackOrder + 1]int
}

func (x *magpie) preallocateStack(m *m, gp *g) {
	p, t := x.getCore(m)
	if size := p.PreallocateStack(t, &gp.coreStack, 1<<gp.stack, 1<<core.MaxStackOrder); size != 0 {
		gp.stack = uint8(bits.TrailingZeros64(uint64(size)))
		m.moveStack(gp.stack, -1)
		m.Pay(machine.StackLoan)
	}
}

func (x *magpie) cachesStack(m *m, order uint8, change int) bool {
	cache := &x.stackCaches[m.p.id]
	if cache.cycle != x.gc.cycle {
		*cache = stackCache{cycle: x.gc.cycle}
	}
	bytes := cache.bytes + int64(change)<<order
	if order > core.MaxStackOrder || cache.counts[order]+change < 0 || bytes > x.core.GetStackBudget() {
		return false
	}
	cache.counts[order], cache.bytes = cache.counts[order]+change, bytes
	return true
}
