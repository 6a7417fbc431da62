package profiles

import (
	"errors"
	"io"
	"math"

	"github.com/google/pprof/profile"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// These names are those of "go tool trace -pprof=sched".
const (
	delayType   = "delay"
	tracePeriod = "trace"
)

// Write writes the waiting in a trace as a pprof profile, with the label
// "cause". Its "delay" values lie on the culprits' stacks, and its "suffered"
// values, which have the same total, on the victims'.
func Write(w io.Writer, r *why.Report) error {
	if r.Trace == nil {
		return errors.New("a profile needs stacks, which a log does not have: give a trace")
	}
	b := builder{
		Profile: &profile.Profile{
			SampleType:        []*profile.ValueType{{Type: delayType, Unit: "nanoseconds"}, {Type: "suffered", Unit: "nanoseconds"}},
			DefaultSampleType: delayType,
			PeriodType:        &profile.ValueType{Type: tracePeriod, Unit: "count"},
			Period:            1,
			DurationNanos:     int64(r.Duration * 1e9),
			Mapping:           []*profile.Mapping{{ID: 1, HasFunctions: true, HasFilenames: true, HasLineNumbers: true}},
		},
		locations: map[stack.Frame]*profile.Location{},
	}
	for _, account := range r.Trace.Accounts {
		for cause := range why.NumCauses {
			caused, suffered := int64(math.Round(account.Caused[cause])), int64(math.Round(account.Suffered[cause]))
			if caused > 0 || suffered > 0 {
				b.Sample = append(b.Sample, &profile.Sample{
					Location: b.locate(account.Stack.Frames),
					Value:    []int64{caused, suffered},
					Label:    map[string][]string{"cause": {cause.String()}},
				})
			}
		}
	}
	return b.Compact().Write(w) // which merges the functions that locate repeats
}

type builder struct {
	*profile.Profile
	locations map[stack.Frame]*profile.Location
}

func (b *builder) locate(frames []stack.Frame) (locations []*profile.Location) {
	if len(frames) == 0 {
		frames = []stack.Frame{{Function: stack.Unknown}}
	}
	for _, f := range frames {
		if b.locations[f] == nil {
			id := uint64(len(b.Location) + 1)
			function := &profile.Function{ID: id, Name: f.Function, SystemName: f.Function, Filename: f.File}
			b.locations[f] = &profile.Location{ID: id, Mapping: b.Mapping[0], Line: []profile.Line{{Function: function, Line: f.Line}}}
			b.Function, b.Location = append(b.Function, function), append(b.Location, b.locations[f])
		}
		locations = append(locations, b.locations[f])
	}
	return locations
}
