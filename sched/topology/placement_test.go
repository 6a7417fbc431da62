package topology

import (
	"fmt"
	"testing"
)

func TestPsAreSpreadAsCPUsAre(t *testing.T) {
	for _, test := range []struct {
		cpus  []int
		start int
		want  string // the node of each P
	}{
		{[]int{4, 4}, 0, "01010101"},
		{[]int{4, 4}, 1, "10101010"},
		{[]int{6, 2}, 0, "00010001"},
		{[]int{0, 1, 0, 1}, 2, "313131"},
	} {
		nodes, got := make([]NodeShare, len(test.cpus)), ""
		for i, n := range test.cpus {
			nodes[i].CPUs = n
		}
		for range test.want {
			node := ChooseNode(nodes, test.start)
			nodes[node].Procs++
			got += fmt.Sprint(node)
		}
		if got != test.want {
			t.Errorf("CPUs %v from node %d: got %s, want %s", test.cpus, test.start, got, test.want)
		}
	}
}

func TestNearerLocationsComeFirst(t *testing.T) {
	here := Location{Node: 1, Cache: 2}
	order := []Distance{
		here.GetDistance(here, 10), here.GetDistance(Location{1, 3}, 10), OtherNode,
		here.GetDistance(Location{0, 2}, 11), here.GetDistance(Location{2, 5}, 21), here.GetDistance(Location{3, 7}, 255), Unreachable,
	}
	for i := 1; i < len(order); i++ {
		if order[i-1] >= order[i] {
			t.Fatalf("out of order: %v", order)
		}
	}
}

func TestBlocksCoverASpan(t *testing.T) {
	const b = MemoryBlock
	for _, test := range [][4]uintptr{{b, b, b, 2 * b}, {b + 8192, 8192, b, 2 * b}, {2*b - 8192, 16384, b, 3 * b}} {
		if start, end := AlignToBlocks(test[0], test[1]); start != test[2] || end != test[3] {
			t.Errorf("%#x: got %#x to %#x", test, start, end)
		}
	}
}

func TestASharedBlockPrefersNeitherNode(t *testing.T) {
	a, b := NewClaim(0), NewClaim(1)
	for _, test := range []struct {
		was   Claim
		whole bool
		want  Claim
	}{{0, false, a}, {a, false, a}, {b, false, Contested}, {Contested, false, Contested}, {b, true, a}, {Contested, true, a}} {
		if got := test.was.Merge(a, test.whole); got != test.want {
			t.Errorf("%+v: got %d", test, got)
		}
	}
}
