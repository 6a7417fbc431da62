package topology

// A Cgroup is where the process's CPU controller can be read.
type Cgroup struct {
	Version int // 1 or 2, or 0 if none was found

	dir              [maxPath]byte
	dirLen, mountLen int
}

// Dir returns the cgroup's folder.
func (c *Cgroup) Dir() []byte { return c.dir[:c.dirLen] }

func (c *Cgroup) find(r reader) {
	c.Version, c.dirLen, c.mountLen = 0, 0, 0
	version, path := r.membership()
	if version == 0 || !r.at("/proc/self/mountinfo").open() {
		return
	}
	// The mount with the shortest root shows the most ancestors.
	shortest := maxPath
	for line, ok := r.next(); ok; line, ok = r.next() {
		if !mountsCPU(line, version) {
			continue
		}
		root, point := field(line, 3), field(line, 4)
		root, point = withoutSlash(unescape(root)), withoutSlash(unescape(point))
		if rest, ok := below(path, root); ok && len(root) <= shortest && len(point)+len(rest) < maxPath {
			shortest = len(root)
			c.Version, c.mountLen = version, copy(c.dir[:], point)
			c.dirLen = c.mountLen + copy(c.dir[c.mountLen:], rest)
		}
	}
	r.sys.Close()
}

// membership returns the process's path in the hierarchy that has the CPU
// controller. Where both versions are mounted, version 2 has only what is left.
func (r reader) membership() (version int, path []byte) {
	if !r.at("/proc/self/cgroup").open() {
		return 0, nil
	}
	for line, ok := r.next(); ok && version != 1; line, ok = r.next() {
		id, rest, _ := cut(line, ':')
		controllers, name, _ := cut(rest, ':')
		switch {
		case len(name) == 0 || len(name) > maxPath:
			continue
		case listed(controllers, "cpu"):
			version = 1
		case string(id) == "0":
			version = 2
		default:
			continue
		}
		path = r.cgroup[:copy(r.cgroup[:], name)]
	}
	r.sys.Close()
	return version, withoutSlash(path)
}

// mountsCPU reports whether a line of mountinfo is for that hierarchy. After
// a field "-" come the type, the source and the options.
func mountsCPU(line []byte, version int) bool {
	for word := line[:0]; len(line) > 0 && string(word) != "-"; {
		word, line, _ = cut(line, ' ')
	}
	if version == 2 {
		return string(field(line, 0)) == "cgroup2"
	}
	return string(field(line, 0)) == "cgroup" && listed(field(line, 2), "cpu")
}

func withoutSlash(path []byte) []byte {
	if n := len(path); n > 0 && path[n-1] == '/' {
		return path[:n-1]
	}
	return path
}

// below returns what path adds to root. A path that leaves the process's
// cgroup namespace starts with "/..", and is below no mount made inside it.
func below(path, root []byte) (rest []byte, ok bool) {
	if len(path) < len(root) || string(path[:len(root)]) != string(root) {
		return nil, false
	}
	if rest = path[len(root):]; len(rest) == 0 {
		return rest, true
	}
	first, _, _ := cut(rest[1:], '/')
	return rest, rest[0] == '/' && string(first) != ".."
}

// ReadQuota returns the tightest limit now set on the cgroup or on an ancestor
// that is in sight, in nanoseconds, or zeros.
func (c *Cgroup) ReadQuota(sys System, scratch *Scratch) (quota, period int64) {
	if c.Version == 0 {
		return 0, 0
	}
	for end := c.dirLen; end >= c.mountLen; end-- {
		if end < c.dirLen && c.dir[end] != '/' {
			continue
		}
		q, p := reader{sys, scratch}.limit(c.dir[:end], c.Version)
		if q > 0 && p > 0 && (quota == 0 || float64(q)/float64(p) < float64(quota)/float64(period)) {
			quota, period = q, p
		}
	}
	return quota * 1000, period * 1000
}

// limit returns one cgroup's, in microseconds. "max" and "-1", which mean that
// there is none, are not numbers.
func (r reader) limit(dir []byte, version int) (quota, period int64) {
	if version == 2 {
		line := r.in(dir).add("/cpu.max").line()
		return number(field(line, 0)), number(field(line, 1))
	}
	if quota = number(r.in(dir).add("/cpu.cfs_quota_us").line()); quota <= 0 {
		return 0, 0
	}
	return quota, number(r.in(dir).add("/cpu.cfs_period_us").line())
}

func (r reader) in(dir []byte) reader {
	r.pathLen = copy(r.path[:], dir)
	return r
}
