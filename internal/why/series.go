package why

// maxSteps bounds a Series, whatever the length of the input.
const maxSteps = 256

// A Series is waiting by cause over time. Its steps widen as it grows.
type Series struct {
	Step  float64  // seconds
	Steps []Shares // seconds of waiting
}

// Add spreads waiting evenly over the time from start to end.
func (s *Series) Add(start, end float64, waiting *Shares) {
	if s.Step == 0 {
		s.Step = 1e-5
	}
	for end >= s.Step*maxSteps {
		s.widen()
	}
	first, last := int(start/s.Step), int(end/s.Step)
	for len(s.Steps) <= last {
		s.Steps = append(s.Steps, Shares{})
	}
	for i := first; i <= last; i++ {
		part := 1.0
		if first != last {
			part = (min(end, float64(i+1)*s.Step) - max(start, float64(i)*s.Step)) / (end - start)
		}
		s.Steps[i].Add(waiting, part)
	}
}

func (s *Series) widen() {
	wide := make([]Shares, (len(s.Steps)+1)/2, maxSteps)
	for i := range s.Steps {
		wide[i/2].Add(&s.Steps[i], 1)
	}
	s.Step, s.Steps = 2*s.Step, wide
}
