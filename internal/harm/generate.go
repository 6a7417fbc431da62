package harm

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

const (
	maxParts         = 4
	saturatedShare   = 0.8 // of the generated programs
	smallestWorkTime = 15  // µs for each operation at 1 P
)

// Generate returns the program for a seed, with minProcs to maxProcs Ps.
func Generate(seed uint64, minProcs, maxProcs int) Spec {
	s := &sampler{Random: program.Random(seed)}
	s.Random = program.Random(s.Uint64()) // decorrelates it from the run's own seed
	// The exponent skews a log-uniform distribution toward minProcs, where runs are cheap.
	span := float64(maxProcs+1) / float64(minProcs)
	s.procs = float64(min(maxProcs, int(float64(minProcs)*math.Pow(span, math.Pow(s.Fraction(), 1+math.Log10(span)/2)))))
	spec := Spec{Seed: seed, Procs: int(s.procs)}

	s.saturated, s.partCount = s.Fraction() < saturatedShare, choose(s, 1, 2, 2, 2, 3, 3, maxParts)
	for index := range s.partCount {
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(templates)), func(name string) bool {
			demand := templates[name].demand
			return demand == unlimited && !s.saturated || demand == limited && s.saturated && index == 0
		})
		name := choose(s, names...)
		s.part = Part{name, fmt.Sprint(name, index+1), map[string]int{}, map[string]string{}}
		templates[name].sample(s)
		spec.Parts = slices.Insert(spec.Parts, s.Below(index+1), s.part)
	}
	return spec
}

// A sampler draws the parameters of a part. Times are in microseconds.
type sampler struct {
	program.Random
	procs     float64
	saturated bool
	partCount int
	part      Part
}

func choose[T any](s *sampler, options ...T) T { return options[s.Below(len(options))] }

func (s *sampler) drawLogUniform(low, high float64) float64 {
	return low * math.Pow(high/low, s.Fraction())
}

func (s *sampler) setCount(name string, count float64) float64 {
	s.part.Counts[name] = max(1, int(math.Round(count)))
	return float64(s.part.Counts[name])
}

func (s *sampler) setTime(name string, time float64) float64 {
	time = max(1, math.Round(time))
	s.part.Values[name] = fmt.Sprintf("%.0fus", time)
	return time
}

func (s *sampler) setChoice(name string, options ...string) {
	s.part.Values[name] = choose(s, options...)
}

// drawCountPerP sets a count of low to high for each P.
func (s *sampler) drawCountPerP(name string, low, high float64) float64 {
	return s.setCount(name, s.procs*s.drawLogUniform(low, high))
}

// drawShortTime sets the CPU time of a short operation. Its minimum grows with the Ps, to bound the event count.
func (s *sampler) drawShortTime(name string) float64 {
	low := smallestWorkTime * math.Pow(s.procs, 0.75)
	return s.setTime(name, s.drawLogUniform(low, max(600, 3*low)))
}

// drawAnyTime sets a CPU time that is short, or in one case of four several milliseconds.
func (s *sampler) drawAnyTime(name string) float64 {
	if s.Below(4) == 0 {
		return s.setTime(name, s.drawLogUniform(1000, 20_000))
	}
	return s.drawShortTime(name)
}

// drawOpenLoad returns a demand in CPUs. Those of all parts sum to less than the Ps.
func (s *sampler) drawOpenLoad() float64 {
	return s.procs * s.drawLogUniform(0.08, 0.8) / float64(s.partCount)
}

// drawThinkTime sets the pause of closed-loop clients that together compute for totalWork in each round.
func (s *sampler) drawThinkTime(totalWork float64) {
	load := s.drawOpenLoad()
	if s.saturated {
		load = s.procs * s.drawLogUniform(0.7, 12)
	}
	s.setTime("think", max(20, totalWork/load))
}
