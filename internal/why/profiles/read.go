// Package profiles joins pprof profiles to a trace's report, and writes that
// report as a profile.
package profiles

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/pprof/profile"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// The kinds of profile.
const (
	cpu       = "cpu"
	block     = "block"
	mutex     = "mutex"
	scheduler = "scheduler"
)

// ErrForeign says that an input is not a pprof profile.
var ErrForeign = errors.New("not a profile")

// A Profile is time by stack.
type Profile struct {
	Kind    string
	samples []sample
}

type sample struct {
	frames  []stack.Frame
	seconds float64
}

// Parse reads a CPU, block, mutex or scheduler profile.
func Parse(data []byte) (*Profile, error) {
	raw, err := profile.ParseUncompressed(data)
	if err != nil || raw.CheckValid() != nil || len(raw.SampleType) == 0 {
		return nil, ErrForeign
	}
	column := slices.IndexFunc(raw.SampleType, func(t *profile.ValueType) bool {
		return t.Unit == "nanoseconds" && (t.Type == cpu || t.Type == delayType)
	})
	if column < 0 {
		return nil, fmt.Errorf("a profile of %q says nothing of scheduling: give a CPU, block, mutex or scheduler profile", raw.SampleType[0].Type)
	}
	p := &Profile{Kind: block}
	for _, s := range raw.Sample {
		var frames []stack.Frame
		for _, location := range s.Location {
			for _, line := range location.Line {
				if line.Function != nil {
					frames = append(frames, stack.Frame{Function: line.Function.Name})
				}
			}
		}
		p.samples = append(p.samples, sample{frames, float64(s.Value[column]) / 1e9})
		// Block and mutex profiles differ only in that the latter's stacks are the holders'.
		if stack.Calls(frames[:min(1, len(frames))], "sync.(*Mutex).Unlock", "internal/sync.(*Mutex).Unlock",
			"sync.(*RWMutex).Unlock", "sync.(*RWMutex).RUnlock", "runtime.unlock", "runtime._LostContendedRuntimeLock") {
			p.Kind = mutex
		}
	}
	switch {
	case raw.SampleType[column].Type == cpu:
		p.Kind = cpu
	case raw.PeriodType != nil && raw.PeriodType.Type == tracePeriod:
		p.Kind = scheduler
	case len(p.samples) == 0:
		p.Kind = block + " or " + mutex
	}
	return p, nil
}

// activities are the ways in which the runtime spends CPU. The first to match has the sample.
var activities = []struct {
	name      string
	functions []string
}{
	{"GC", []string{"runtime.gcBgMarkWorker", "runtime.gcAssistAlloc", "runtime.gcDrain", "runtime.gcStart", "runtime.gcMarkDone",
		"runtime.bgsweep", "runtime.sweepone", "runtime.bgscavenge", "runtime.wbBufFlush", "runtime._GC"}},
	{"growing stacks", []string{"runtime.copystack"}},
	{"waking", []string{"runtime.wakep", "runtime.startm", "runtime.handoffp", "runtime.startlockedm"}},
	{"searching", []string{"runtime.findRunnable", "runtime.findrunnable"}},
	{"switching", []string{"runtime.schedule", "runtime.mcall"}},
}

func (p *Profile) useOf(frames []stack.Frame) string {
	if p.Kind != cpu {
		return stack.Name(frames)
	}
	for _, activity := range activities {
		if stack.Calls(frames, activity.functions...) {
			return activity.name
		}
	}
	return "program"
}

// uses splits the profile by use, and each use by function.
func (p *Profile) uses() (uses []why.Use, total float64) {
	const most = 6
	byUse := map[string]map[string]float64{}
	for _, s := range p.samples {
		use := p.useOf(s.frames)
		if p.Kind == block && stack.System(use) {
			continue // The runtime's goroutines block for want of work.
		}
		if byUse[use] == nil {
			byUse[use] = map[string]float64{}
		}
		byUse[use][stack.Name(s.frames)] += s.seconds
		total += s.seconds
	}
	uses = []why.Use{}
	for name, byFunction := range byUse {
		use := why.Use{Name: name, Function: why.Heaviest(byFunction)}
		for _, seconds := range byFunction {
			use.Time += seconds
		}
		uses = append(uses, use)
	}
	return why.Largest(uses, most, func(u why.Use) (float64, string) { return u.Time, u.Name }), total
}
