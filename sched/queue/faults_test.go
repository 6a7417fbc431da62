package queue_test

import (
	"testing"

	"github.com/magpie-sched/magpie/internal/mutate"
)

var faults = []struct {
	name, file       string
	oldText, newText string
	test             string
	expected         error
}{
	{
		"Push publishes before it writes", "buffer.go",
		"b.cell(tail).StoreRelaxed(", "defer b.cell(tail).StoreRelaxed(",
		"TestRingOneThief", errExactlyOnce,
	},
	{
		"Push overwrites when full", "buffer.go",
		">= int64(len(b.cells))", "> int64(len(b.cells))",
		"TestRingOneThief", errExactlyOnce,
	},
	{
		"TakeOldest reads a cell that it has freed", "buffer.go",
		"return host.G(g)", "g = b.cell(head).Load(t); return host.G(g)",
		"TestRingOneThief", errExactlyOnce,
	},
	{
		"TakeOldest reports empty when it loses a race", "buffer.go",
		"if b.head.CompareAndSwap(t, head, head+1) {", "if !b.head.CompareAndSwap(t, head, head+1) { return 0 } else {",
		"TestDequeTwoThieves", errOrder,
	},
	{
		"TakeOldest loads tail before head", "buffer.go",
		"\t\thead := b.head.Load(t)\n\t\tif head >= b.tail.Load(t)", "tail, head := b.tail.Load(t), b.head.Load(t)\nif head >= tail",
		"TestDequeOneThief", errOrder,
	},
	{
		"Len reports a full buffer as empty", "buffer.go",
		"int(b.tail.Load(t)-head)", "int(b.tail.Load(t)-head)%len(b.cells)",
		"TestRingLen", errLen,
	},
	{
		"Len goes negative during TakeNewest", "buffer.go",
		"max(0, ", "(",
		"TestDequeLen", errLen,
	},
	{
		"TakeHalf compares and swaps in two steps", "ring.go",
		"r.head.CompareAndSwap(t, head, head+count)", "r.head.Load(t) == head && r.head.Swap(t, head+count) > 0",
		"TestRingTwoThieves", errExactlyOnce,
	},
	{
		"TakeHalf reverses the batch", "ring.go",
		"batch[i] =", "batch[count-1-i] =",
		"TestRingOneThief", errOrder,
	},
	{
		"TakeNewest checks for thieves before it claims", "deque.go",
		"d.tail.Store(t, newest)\n\thead := d.head.Load(t)", "head := d.head.Load(t)\nd.tail.Store(t, newest)",
		"TestDequeTwoThieves", errExactlyOnce,
	},
	{
		"TakeNewest keeps the last item when it loses the race", "deque.go",
		"g = 0", "",
		"TestDequeOneThief", errExactlyOnce,
	},
	{
		"TakeNewest takes the oldest", "deque.go",
		"newest := tail - 1", "newest := tail - 1; if tail > 0 { return d.TakeOldest(t) }",
		"TestDequeOneThief", errOrder,
	},
	{
		"Newest returns the oldest", "deque.go",
		"d.cell(tail - 1).LoadOwned()", "d.Oldest(t)",
		"TestDequeNewest", errOrder,
	},
	{
		"Put loads and stores in two steps", "slot.go",
		"return host.G(s.word.Swap(t, int64(g)))", "old := s.Peek(t); s.word.Store(t, int64(g)); return old",
		"TestSlotOneThief", errExactlyOnce,
	},
	{
		"Take compares and swaps in two steps", "slot.go",
		"s.word.CompareAndSwap(t, int64(g), 0)", "s.Peek(t) == g && s.word.Swap(t, 0) >= 0",
		"TestSlotTwoThieves", errExactlyOnce,
	},
}

func TestInjectedFaultsAreDetected(t *testing.T) {
	var mutations []mutate.Mutation
	for _, f := range faults {
		mutations = append(mutations, mutate.Mutation{Name: f.name, File: f.file, Old: f.oldText, New: f.newText, Test: f.test, Expected: f.expected.Error()})
	}
	mutate.Run(t, mutations)
}
