package topology

const cpuDir = "/sys/devices/system/cpu/"

// A part is something that CPUs share.
type part int

const (
	socket part = iota
	cache
	core
)

func (c *CPU) join(p part, index int) {
	switch p {
	case socket:
		c.Socket = uint16(index)
	case cache:
		c.Cache = uint16(index)
	case core:
		c.Core = uint16(index)
	}
}

// group numbers the parts of one kind and returns their count. It reads the
// files of only one CPU in each.
func (m *Machine) group(r reader, p part) (count int) {
	var done, sharers Set
	for first := m.Allowed.Next(0); first >= 0; first = m.Allowed.Next(first + 1) {
		if done.Has(first) {
			continue
		}
		// Where nothing is known, there is one socket, one cache and no SMT.
		if !sharers.Parse(r.sharers(first, p)) && p != core {
			sharers = m.Allowed
		}
		sharers.Add(first)
		sharers.Intersect(&m.Allowed)
		for cpu := first; cpu >= 0; cpu = sharers.Next(cpu + 1) {
			if !done.Has(cpu) {
				done.Add(cpu)
				m.CPU[cpu].join(p, count)
			}
		}
		count++
	}
	return count
}

// sharers returns the list of CPUs that share a part with cpu.
func (r reader) sharers(cpu int, p part) []byte {
	if p == core {
		return r.atCPU(cpu).add("/topology/thread_siblings_list").line()
	}
	if p == cache {
		if index := r.lastCache(cpu); index >= 0 {
			return r.atCache(cpu, index).add("/shared_cpu_list").line()
		}
	}
	return r.atCPU(cpu).add("/topology/core_siblings_list").line()
}

// lastCache returns the index of cpu's cache of the highest level, or -1.
func (r reader) lastCache(cpu int) int {
	const maxCaches = 16
	last, highest := -1, int64(0)
	for index := range maxCaches {
		level := number(r.atCache(cpu, index).add("/level").line())
		if level < 0 {
			break
		}
		if level > highest {
			last, highest = index, level
		}
	}
	return last
}

func (r reader) atCPU(cpu int) reader { return r.at(cpuDir).add("cpu").addNumber(cpu) }

func (r reader) atCache(cpu, index int) reader {
	return r.atCPU(cpu).add("/cache/index").addNumber(index)
}
