package topology

// A NodeShare is what a NUMA node has: allowed CPUs, and Ps so far.
type NodeShare struct{ CPUs, Procs int }

// ChooseNode returns the node of one more P, given at least one node with CPUs.
// However many Ps are in use, they are spread as the CPUs are, so none moves
// when GOMAXPROCS changes. Ties go to the first node from start on, so that
// small processes do not all crowd node 0.
func ChooseNode(nodes []NodeShare, start int) int {
	best := -1
	for step := range nodes {
		i := (start + step) % len(nodes)
		if n := nodes[i]; n.CPUs > 0 && (best < 0 || (n.Procs+1)*nodes[best].CPUs < (nodes[best].Procs+1)*n.CPUs) {
			best = i
		}
	}
	return best
}

// A Location is where a P runs.
type Location struct{ Node, Cache uint16 }

// A Distance orders a thief's victims, lowest first.
type Distance int

// Other nodes follow OtherNode in order of distance.
const (
	SameCache Distance = iota
	SameNode
	OtherNode
	Unreachable = OtherNode + 256
)

// GetDistance returns the distance to another location, given that between the nodes.
// The node comes first: a cache that spans two does not bring their memory closer.
func (l Location) GetDistance(other Location, nodeDistance uint8) Distance {
	switch {
	case l.Node != other.Node:
		return OtherNode + Distance(nodeDistance)
	case l.Cache != other.Cache:
		return SameNode
	}
	return SameCache
}

// Heap memory prefers a node by blocks. Linux keeps a mapping for each run of
// blocks, and by default refuses a process more than 65,530, which is fatal.
const (
	// MemoryBlock is what a P takes from the heap at a time for small spans.
	MemoryBlock = 512 << 10
	// PlacedMemory is the most that is placed, and so needs at most a quarter of
	// those mappings. The rest lands on the node that first touches it.
	PlacedMemory = 16384 * MemoryBlock
)

// AlignToBlocks widens a range of addresses to whole blocks.
func AlignToBlocks(base, size uintptr) (start, end uintptr) {
	return base &^ (MemoryBlock - 1), (base + size + MemoryBlock - 1) &^ (MemoryBlock - 1)
}

// A Claim says where a block's new pages go. The zero value is none.
type Claim uint8

// Contested is a block in which two nodes have spans. Its pages land where they
// are first touched, as a preference would misplace those of one of them.
const Contested Claim = 255

// NewClaim returns a node's claim.
func NewClaim(node uint16) Claim { return Claim(node + 1) }

// Merge returns a block's claim once a node has been given all of it, or a part.
func (c Claim) Merge(node Claim, isWhole bool) Claim {
	if isWhole || c == 0 || c == node {
		return node
	}
	return Contested
}
