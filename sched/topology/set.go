package topology

// A Set holds CPU or node numbers, laid out as the kernel's masks are on a
// 64-bit machine.
type Set [MaxCPUs / 64]uint64

// Add puts n in the set, unless it is out of range.
func (s *Set) Add(n int) {
	if uint(n) < MaxCPUs {
		s[n/64] |= 1 << (n % 64)
	}
}

// Has reports whether n is in the set.
func (s *Set) Has(n int) bool { return uint(n) < MaxCPUs && s[n/64]>>(n%64)&1 != 0 }

// Count returns the size of the set.
func (s *Set) Count() (n int) {
	for _, word := range s {
		for ; word != 0; word &= word - 1 {
			n++
		}
	}
	return n
}

// Next returns the lowest member that is at least n, or -1.
func (s *Set) Next(n int) int {
	for ; n < MaxCPUs; n++ {
		if rest := s[n/64] >> (n % 64); rest&1 != 0 {
			return n
		} else if rest == 0 {
			n |= 63
		}
	}
	return -1
}

// Intersect drops the members that other lacks.
func (s *Set) Intersect(other *Set) {
	for i := range s {
		s[i] &= other[i]
	}
}

// Parse sets s to a list such as "0-3,8", and reports whether it has members.
// A malformed list has none.
func (s *Set) Parse(list []byte) bool {
	*s = Set{}
	for len(list) > 0 {
		var item []byte
		item, list, _ = cut(list, ',')
		from, to, isRange := cut(item, '-')
		if !isRange {
			to = from
		}
		first, last := number(from), number(to)
		if first < 0 || last < first {
			*s = Set{}
			return false
		}
		for n := first; n <= min(last, MaxCPUs-1); n++ {
			s.Add(int(n))
		}
	}
	return s.Next(0) >= 0
}
