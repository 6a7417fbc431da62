package harm

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A streamFixture has the operations of a stream in 1 s. Each costs 10 µs, so 100,000 fill a P.
type streamFixture struct {
	Stream
	baseline, candidate int64
}

// newPair returns a saturated pair at 1 P, with streams named s0, s1 and so on.
func newPair(streams ...streamFixture) Pair {
	p := Pair{Procs: 1, Baseline: program.Outcome{Seconds: 1, CPUSeconds: 1}, Candidate: program.Outcome{Seconds: 1, CPUSeconds: 1}}
	for i, s := range streams {
		s.Kind = i
		name, latency := fmt.Sprint("s", i), program.Times{Count: 1, Median: 1e-3, P99: 1e-2}
		p.Streams, p.OperationCosts = append(p.Streams, s.Stream), append(p.OperationCosts, 1e-5)
		p.Baseline.Kinds = append(p.Baseline.Kinds, program.KindOutcome{Name: name, Operations: s.baseline, Latency: latency})
		p.Candidate.Kinds = append(p.Candidate.Kinds, program.KindOutcome{Name: name, Operations: s.candidate, Latency: latency})
	}
	return p
}

func TestJudgeAppliesEachLimit(t *testing.T) {
	type fixtures = []streamFixture
	plain, awaited, openLoop, hog := Stream{}, Stream{Awaited: true}, Stream{OpenLoop: true}, Stream{CPUBound: true}
	steady := fixtures{{plain, 100_000, 100_000}}
	setCPU := func(baseline, candidate float64) func(*Pair) {
		return func(p *Pair) { p.Baseline.CPUSeconds, p.Candidate.CPUSeconds = baseline, candidate }
	}
	setMemory := func(baseline, candidate int64) func(*Pair) {
		return func(p *Pair) { p.Baseline.PeakMemory, p.Candidate.PeakMemory = baseline<<20, candidate<<20 }
	}
	setGrowth := func(baseline, candidate int64) func(*Pair) {
		return func(p *Pair) {
			p.Baseline.Queues = []program.QueueOutcome{{Name: "q", Arrivals: 10_000, Growth: baseline}}
			p.Candidate.Queues = []program.QueueOutcome{{Name: "q", Arrivals: 10_000, Growth: candidate}}
		}
	}
	for _, test := range []struct {
		name    string
		streams fixtures
		adjust  func(*Pair)
		want    []Metric
	}{
		{"96% of the throughput", fixtures{{plain, 100_000, 96_000}}, nil, nil},
		{"94% of the throughput", fixtures{{plain, 100_000, 94_000}}, nil, []Metric{Throughput, StreamRate}},
		{"a difference within counting noise", fixtures{{plain, 20, 16}}, nil, nil},
		{"109% of the CPU time", steady, setCPU(0.5, 0.545), nil},
		{"111% of the CPU time", steady, setCPU(0.5, 0.555), []Metric{CPUTime}},
		{"more CPU time for more work", fixtures{{plain, 50_000, 100_000}}, setCPU(0.5, 1), nil},
		{"more CPU time for no work", nil, setCPU(0.01, 0.07), []Metric{CPUTime}},
		{"124% of the memory", steady, setMemory(94, 118), nil},
		{"126% of the memory", steady, setMemory(94, 120), []Metric{Memory}},
		{"memory that is small beside the base", steady, setMemory(0, 1), nil},
		{"a queue grows on the candidate", steady, setGrowth(0, 600), []Metric{QueueGrowth}},
		{"a queue grows on both", steady, setGrowth(300, 3000), nil},
		{"an awaited stream keeps 71%", fixtures{{awaited, 50_000, 35_500}, {plain, 50_000, 64_500}}, nil, nil},
		{"an awaited stream keeps 69%", fixtures{{awaited, 50_000, 34_500}, {plain, 50_000, 65_500}}, nil, []Metric{AwaitedRate}},
		{"another stream keeps 51%", fixtures{{plain, 50_000, 25_500}, {plain, 50_000, 74_500}}, nil, nil},
		{"another stream keeps 49%", fixtures{{plain, 50_000, 24_500}, {plain, 50_000, 75_500}}, nil, []Metric{OtherRate}},
		{"a stream loses beside idle CPUs", fixtures{{plain, 10_000, 9000}, {plain, 10_000, 11_000}}, setCPU(0.2, 0.2), []Metric{StreamRate}},
		{"a stream loses and none gains", fixtures{{plain, 10_000, 8000}, {plain, 90_000, 90_000}}, nil, []Metric{StreamRate}},
		{"a stream loses and another gains latency", fixtures{{plain, 10_000, 8000}, {plain, 90_000, 90_000}}, func(p *Pair) { p.Candidate.Kinds[1].Latency.P99 /= 10 }, nil},
		{"an open loop falls behind", fixtures{{openLoop, 50_000, 45_000}, {plain, 50_000, 55_000}}, nil, []Metric{Backlog}},
		{"CPU-bound work rises to a third", fixtures{{awaited, 99_000, 66_000}, {hog, 1000, 34_000}}, nil, nil},
		{"CPU-bound work rises beyond a third", fixtures{{awaited, 99_000, 45_000}, {hog, 1000, 55_000}}, nil, []Metric{AwaitedRate}},
		{"a backlog follows from that third", fixtures{{openLoop, 90_000, 67_000}, {hog, 10_000, 33_000}}, setMemory(0, 50), nil},
	} {
		pair := newPair(test.streams...)
		if test.adjust != nil {
			test.adjust(&pair)
		}
		var got []Metric
		for _, loss := range pair.Judge() {
			got = append(got, loss.Metric)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

// A scriptedBackend shows a memory loss in the rounds that pattern marks with x.
type scriptedBackend struct {
	pattern   string
	callCount int
}

func (b *scriptedBackend) RunPair(_ context.Context, _ Case, round int) (Pair, error) {
	b.callCount++
	pair := newPair()
	if b.pattern[round] == 'x' {
		pair.Candidate.PeakMemory = 1 << 30
	}
	return pair, nil
}

func TestOnlyLossesThatRepeatAreReported(t *testing.T) {
	for pattern, want := range map[string]struct{ lossCount, callCount int }{
		"xxxxxx": {1, 6}, "xx-xxx": {1, 6}, "xx-xx-": {0, 6}, "x--xxx": {0, 3}, "-xxxxx": {0, 1},
	} {
		backend := &scriptedBackend{pattern: pattern}
		losses, err := FindLosses(t.Context(), backend, Case{})
		if err != nil || len(losses) != want.lossCount || backend.callCount != want.callCount {
			t.Errorf("%s: got %v after %d pairs (%v), want %+v", pattern, losses, backend.callCount, err, want)
		}
	}
}
