package topology

const nodeDir = "/sys/devices/system/node/"

// readNodes reports whether it found each allowed CPU in exactly one node.
func (m *Machine) readNodes(r reader) bool {
	var online, memory, placed Set
	if !online.Parse(r.at(nodeDir).add("online").line()) || online.Count() > MaxNodes {
		return false
	}
	r.usableMemory(&memory, &online)
	m.nodeCount = online.Count()
	for index, id := 0, online.Next(0); id >= 0; index, id = index+1, online.Next(id+1) {
		node := &m.nodes[index]
		*node = Node{ID: id, Memory: memory.Has(id)}
		node.CPUs.Parse(r.atNode(id).add("/cpulist").line())
		node.CPUs.Intersect(&m.Allowed)
		for cpu := node.CPUs.Next(0); cpu >= 0; cpu = node.CPUs.Next(cpu + 1) {
			if placed.Has(cpu) {
				return false
			}
			placed.Add(cpu)
			m.CPU[cpu].Node = uint16(index)
		}
		parseDistances(node.Distance[:m.nodeCount], index, r.atNode(id).add("/distance").line())
	}
	return placed == m.Allowed
}

// usableMemory finds the nodes that have memory and are in the cpuset.
func (r reader) usableMemory(nodes, online *Set) {
	if !nodes.Parse(r.at(nodeDir).add("has_memory").line()) {
		*nodes = *online
	}
	var allowed Set
	if allowed.Parse(r.at("/proc/self/status").lineAfter("Mems_allowed_list:\t")) {
		nodes.Intersect(&allowed)
	}
}

// parseDistances reads a row with one number for each online node. The kernel
// starts it with a space if node 0 is not among them.
func parseDistances(row []uint8, own int, text []byte) {
	if len(text) > 0 && text[0] == ' ' {
		text = text[1:]
	}
	for i := range row {
		switch distance := number(field(text, i)); {
		case i == own:
			row[i] = LocalDistance
		case distance >= LocalDistance:
			row[i] = uint8(min(distance, 255))
		default:
			row[i] = RemoteDistance
		}
	}
}

func (m *Machine) assumeOneNode() {
	m.nodeCount = 1
	m.nodes[0] = Node{CPUs: m.Allowed, Memory: true}
	m.nodes[0].Distance[0] = LocalDistance
	for cpu := m.Allowed.Next(0); cpu >= 0; cpu = m.Allowed.Next(cpu + 1) {
		m.CPU[cpu].Node = 0
	}
}

func (r reader) atNode(id int) reader { return r.at(nodeDir).add("node").addNumber(id) }
