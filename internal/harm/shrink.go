package harm

import (
	"maps"
	"slices"
)

// Shrink greedily reduces spec while hasLoss holds, until no single reduction keeps it.
func Shrink(spec Spec, hasLoss func(Spec) (bool, error)) (Spec, error) {
	for reduced := true; reduced; {
		reduced = false
		for _, smaller := range spec.listReductions() {
			var err error
			if reduced, err = hasLoss(smaller); err != nil {
				return spec, err
			} else if reduced {
				spec = smaller
				break
			}
		}
	}
	return spec, nil
}

// listReductions returns smaller specs, those that save most simulation time first.
func (s Spec) listReductions() []Spec {
	var all []Spec
	if s.Procs > 1 {
		fewerProcs := s.clone()
		fewerProcs.Procs /= 2
		scaled := fewerProcs.clone() // keeps the load on each P
		for _, part := range scaled.Parts {
			for name, count := range part.Counts {
				part.Counts[name] = max(1, count/2)
			}
		}
		all = append(all, scaled, fewerProcs)
	}
	for i := 0; len(s.Parts) > 1 && i < len(s.Parts); i++ {
		smaller := s.clone()
		smaller.Parts = slices.Delete(smaller.Parts, i, i+1)
		all = append(all, smaller)
	}
	for i, part := range s.Parts {
		for _, name := range slices.Sorted(maps.Keys(part.Counts)) {
			if part.Counts[name] > 1 {
				smaller := s.clone()
				smaller.Parts[i].Counts[name] /= 2
				all = append(all, smaller)
			}
		}
	}
	return all
}

func (s Spec) clone() Spec {
	s.Parts = slices.Clone(s.Parts)
	for i := range s.Parts {
		s.Parts[i].Counts = maps.Clone(s.Parts[i].Counts)
	}
	return s
}
