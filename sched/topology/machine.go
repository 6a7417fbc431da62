// Package topology describes the machine as one process sees it: the CPUs that
// it may use, what they share, and its CPU quota.
//
// Whatever cannot be read is left out, down to one node and no quota, so there
// are no errors. The package is bundled into package runtime, so it imports
// nothing, allocates nothing and has no initialiser.
package topology

// The largest machine that can be described. CPUs with higher numbers are left
// out, and a machine with more nodes counts as having one.
const (
	MaxCPUs  = 4096
	MaxNodes = 64
)

// The distances that Linux gives when the firmware gives none.
const (
	LocalDistance  = 10
	RemoteDistance = 20
)

// A Machine holds no pointers, so the runtime can keep it outside the heap.
type Machine struct {
	// Allowed is the affinity mask, which the kernel keeps within the cpuset.
	Allowed Set

	// The process may run for Quota nanoseconds in each Period. This is the
	// tightest limit along its cgroup's path. Both are 0 if there is none.
	Quota, Period int64
	Cgroup        Cgroup

	// How many of each the allowed CPUs span.
	Sockets, Caches, Cores int
	CPU                    [MaxCPUs]CPU // by number, for the allowed ones

	nodeCount int
	nodes     [MaxNodes]Node
}

// A CPU is one hardware thread. Its fields count from 0, whatever the kernel's
// numbers are.
type CPU struct {
	Node   uint16 // indexes Nodes
	Socket uint16
	Cache  uint16 // the last level
	Core   uint16 // SMT siblings have the same
}

// A Node is a NUMA node.
type Node struct {
	ID       int             // the kernel's number
	CPUs     Set             // the allowed ones, if any
	Memory   bool            // it has some, and the cpuset lets the process use it
	Distance [MaxNodes]uint8 // indexed as Nodes is
}

// Nodes returns the online nodes, in order of ID. After Read or ReadLayout
// there is at least one, and each allowed CPU is in exactly one.
func (m *Machine) Nodes() []Node { return m.nodes[:m.nodeCount] }

// Read fills in all of m.
func (m *Machine) Read(sys System, scratch *Scratch) {
	m.ReadLimits(sys, scratch)
	m.ReadLayout(sys, scratch)
}

// ReadLimits fills in Allowed, Cgroup and the quota. Its cost does not grow
// with the machine.
func (m *Machine) ReadLimits(sys System, scratch *Scratch) {
	r := reader{sys, scratch}
	m.Allowed = Set{}
	sys.Affinity(&m.Allowed)
	if m.Allowed.Count() == 0 {
		m.Allowed.Parse(r.at(cpuDir).add("online").line())
	}
	m.Cgroup.find(r)
	m.Quota, m.Period = m.Cgroup.ReadQuota(sys, scratch)
}

// ReadLayout fills in the rest, for the CPUs in Allowed.
func (m *Machine) ReadLayout(sys System, scratch *Scratch) {
	r := reader{sys, scratch}
	m.Sockets = m.group(r, socket)
	m.Caches = m.group(r, cache)
	m.Cores = m.group(r, core)
	if !m.readNodes(r) {
		m.assumeOneNode()
	}
}
