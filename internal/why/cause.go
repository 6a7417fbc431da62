package why

// A Cause is a reason why a goroutine that was ready to run did not.
type Cause uint8

// Every moment of waiting goes to these causes and no others.
const (
	CPUHog Cause = iota
	Burst
	Overload
	GC
	StopTheWorld
	Syscall
	LockedThread
	Wakeup
	NumCauses
)

var causes = [NumCauses]struct{ name, meaning string }{
	CPUHog:       {"cpu-hog", "goroutines that compute for long without blocking held the Ps"},
	Burst:        {"burst", "many goroutines were started or woken at once"},
	Overload:     {"overload", "there was more short work than the Ps could run"},
	GC:           {"gc", "the garbage collector held the Ps"},
	StopTheWorld: {"stop-the-world", "the program stopped the world"},
	Syscall:      {"syscall", "threads blocked in system calls or C while they held Ps"},
	LockedThread: {"locked-thread", "Ps were handed to and from locked threads"},
	Wakeup:       {"wakeup", "a P was free, but its thread had yet to wake and find the work"},
}

func (c Cause) String() string { return causes[c].name }

// Meaning explains the cause in a clause.
func (c Cause) Meaning() string { return causes[c].meaning }

// MarshalText gives the cause's name.
func (c Cause) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// Shares holds an amount for each cause.
type Shares [NumCauses]float64

// Total adds up the shares.
func (s *Shares) Total() (total float64) {
	for _, share := range s {
		total += share
	}
	return total
}

// Add adds a multiple of other to s.
func (s *Shares) Add(other *Shares, times float64) {
	for c := range s {
		s[c] += other[c] * times
	}
}
