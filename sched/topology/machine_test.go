package topology

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

// server has two sockets of two cores, with SMT siblings numbered apart. The
// cores of the second socket have a last-level cache each.
func server() tree {
	tr := tree{}.with(
		"affinity", "0-7", cpuDir+"online", "0-7",
		nodeDir+"online", "0-1", nodeDir+"has_memory", "0-1",
		nodeDir+"node0/cpulist", "0-1,4-5", nodeDir+"node0/distance", "10 21",
		nodeDir+"node1/cpulist", "2-3,6-7", nodeDir+"node1/distance", "21 10")
	for cpu := range 8 {
		dir := fmt.Sprintf("%scpu%d/cache/", cpuDir, cpu)
		tr.with(dir+"index0/level", "1", dir+"index1/level", "3", dir+"index2/level", "2")
	}
	return tr.sharing("topology/core_siblings_list", "0-1,4-5", "2-3,6-7").
		sharing("topology/thread_siblings_list", "0,4", "1,5", "2,6", "3,7").
		sharing("cache/index2/shared_cpu_list", "0,4", "1,5", "2,6", "3,7").
		sharing("cache/index1/shared_cpu_list", "0-1,4-5", "2,6", "3,7")
}

func TestCPUs(t *testing.T) {
	for _, test := range []struct {
		name                   string
		tree                   tree
		sockets, caches, cores string // of each allowed CPU
	}{
		{"server", server(), "00110011", "00120012", "01230123"},
		{"cpuset", server().with("affinity", "3,5-7"), "0100", "0120", "0120"},
		{"affinity refused", server().without("affinity"), "00110011", "00120012", "01230123"},
		{"no caches", server().without("/cache/"), "00110011", "00110011", "01230123"},
		{"hidden /sys", server().without("/sys/"), "00000000", "00000000", "01234567"},
		{"nothing", tree{}, "", "", ""},
		{"sparse", tree{}.with("affinity", "8,700,4095,5000").sharing("topology/thread_siblings_list", "8,4095"), "000", "000", "010"},
	} {
		m := test.tree.read(t)
		checkConsistent(t, m)
		var sockets, caches, cores string
		for _, n := range members(&m.Allowed) {
			sockets += fmt.Sprint(m.CPU[n].Socket)
			caches += fmt.Sprint(m.CPU[n].Cache)
			cores += fmt.Sprint(m.CPU[n].Core)
		}
		if sockets != test.sockets || caches != test.caches || cores != test.cores {
			t.Errorf("%s: got %s %s %s, want %s %s %s", test.name, sockets, caches, cores, test.sockets, test.caches, test.cores)
		}
	}
}

func TestNodes(t *testing.T) {
	one := []string{"0 [0 1 2 3 4 5 6 7] true [10]"}
	for _, test := range []struct {
		name string
		tree tree
		want []string // ID, CPUs, memory and distances
	}{
		{"server", server(), []string{"0 [0 1 4 5] true [10 21]", "1 [2 3 6 7] true [21 10]"}},
		{"no distances", server().without("distance"), []string{"0 [0 1 4 5] true [10 20]", "1 [2 3 6 7] true [20 10]"}},
		{"no memory", server().with(nodeDir+"has_memory", "1"), []string{"0 [0 1 4 5] false [10 21]", "1 [2 3 6 7] true [21 10]"}},
		{"cpuset", server().with("affinity", "2", "/proc/self/status", "Name:\tx\nMems_allowed_list:\t0"),
			[]string{"0 [] true [10 21]", "1 [2] false [21 10]"}},
		{"sparse, and memory alone", server().with(nodeDir+"online", "1,250", nodeDir+"has_memory", "1,250",
			nodeDir+"node1/cpulist", "0-7", nodeDir+"node1/distance", " 10 80",
			nodeDir+"node250/cpulist", "", nodeDir+"node250/distance", " 80 10"),
			[]string{"1 [0 1 2 3 4 5 6 7] true [10 80]", "250 [] true [80 10]"}},
		{"hidden /sys", server().without("/sys/"), one},
		{"a CPU in no node", server().without("node1/cpulist"), one},
		{"a CPU in two", server().with(nodeDir+"node1/cpulist", "0-7"), one},
		{"too many", server().with(nodeDir+"online", "0-64"), one},
	} {
		m := test.tree.read(t)
		checkConsistent(t, m)
		var got []string
		for _, node := range m.Nodes() {
			got = append(got, fmt.Sprintf("%d %d %t %d", node.ID, members(&node.CPUs), node.Memory, node.Distance[:len(m.Nodes())]))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// FuzzRead replaces any two files of a machine.
func FuzzRead(f *testing.F) {
	machine := func() tree {
		return server().with("/proc/self/status", "", membership, "0::/a/b", mountinfo, mountV2,
			"/cg/a/cpu.max", "50000 100000", "/cg/cpu.cfs_quota_us", "1", "/cg/cpu.cfs_period_us", "2")
	}
	paths := slices.Sorted(maps.Keys(machine()))
	for i, path := range paths {
		f.Add(uint8(i), machine()[path], uint8(i+1), "3-1,\\04")
	}
	f.Fuzz(func(t *testing.T, i uint8, first string, j uint8, second string) {
		tr := machine()
		tr[paths[int(i)%len(paths)]], tr[paths[int(j)%len(paths)]] = first, second
		checkConsistent(t, tr.read(t))
	})
}

// checkConsistent checks what the scheduler relies on, whatever was read.
func checkConsistent(t *testing.T, m *Machine) {
	t.Helper()
	inNodes := 0
	for _, node := range m.Nodes() {
		inNodes += node.CPUs.Count()
	}
	if len(m.Nodes()) == 0 || inNodes != m.Allowed.Count() {
		t.Fatalf("%d nodes hold %d of %d CPUs", len(m.Nodes()), inNodes, m.Allowed.Count())
	}
	for _, n := range members(&m.Allowed) {
		cpu := m.CPU[n]
		if !m.Nodes()[cpu.Node].CPUs.Has(n) || int(cpu.Socket) >= m.Sockets || int(cpu.Cache) >= m.Caches || int(cpu.Core) >= m.Cores {
			t.Fatalf("CPU %d is misplaced: %+v", n, cpu)
		}
	}
	if m.Quota < 0 || m.Period < 0 || (m.Quota == 0) != (m.Period == 0) {
		t.Fatalf("quota %d in period %d", m.Quota, m.Period)
	}
}
