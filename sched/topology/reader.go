package topology

// A System is where a Machine is read from. One file is open at a time.
type System interface {
	// Affinity adds the CPUs on which the process may run, if it can tell.
	Affinity(*Set)
	// Open takes an absolute path. A zero byte follows it in memory.
	Open(path []byte) bool
	// Read returns how much it read: 0 at the end, and less after an error.
	Read(into []byte) int
	Close()
}

const maxPath = 4096

// Scratch is the memory that reading needs. The zero value is ready.
type Scratch struct {
	path       [maxPath]byte
	pathLen    int // maxPath if it did not fit
	text       [4 * maxPath]byte
	start, end int // of what is unread in text
	cgroup     [maxPath]byte
}

// A reader builds a path, and then reads that file by lines.
type reader struct {
	sys System
	*Scratch
}

func (r reader) at(dir string) reader {
	r.pathLen = 0
	return r.add(dir)
}

func (r reader) add(text string) reader {
	r.pathLen += copy(r.path[r.pathLen:], text)
	return r
}

func (r reader) addNumber(n int) reader {
	if n >= 10 {
		r.addNumber(n / 10)
	}
	return r.add("0123456789"[n%10:][:1])
}

func (r reader) open() bool {
	if r.pathLen == maxPath {
		return false
	}
	r.path[r.pathLen], r.start, r.end = 0, 0, 0
	return r.sys.Open(r.path[:r.pathLen])
}

// next returns a line of the open file, good until the next call. It passes
// over any that is too long, as an overlay's in mountinfo can be, or that an
// error cut short.
func (r reader) next() (line []byte, ok bool) {
	for tooLong := false; ; {
		if line, _, found := cut(r.text[r.start:r.end], '\n'); found {
			if r.start += len(line) + 1; !tooLong {
				return line, true
			}
			tooLong = false
			continue
		}
		r.start, r.end = 0, copy(r.text[:], r.text[r.start:r.end])
		if r.end == len(r.text) {
			r.end, tooLong = 0, true
		}
		n := r.sys.Read(r.text[r.end:])
		if n <= 0 {
			r.start = r.end
			return r.text[:r.end], n == 0 && r.end > 0 && !tooLong
		}
		r.end += n
	}
}

// line returns the file's first line, or nothing.
func (r reader) line() []byte { return r.lineAfter("") }

// lineAfter returns the rest of the first line that starts with prefix.
func (r reader) lineAfter(prefix string) []byte {
	if !r.open() {
		return nil
	}
	line, ok := r.next()
	for ok && string(line[:min(len(line), len(prefix))]) != prefix {
		line, ok = r.next()
	}
	if r.sys.Close(); !ok {
		return nil
	}
	return line[len(prefix):]
}
