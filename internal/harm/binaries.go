package harm

import (
	"context"
	"errors"
	"time"

	"github.com/magpie-sched/magpie/internal/sim/calibrate"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A run is discarded if other processes took over maxInterference of its CPUs, whatever its outcome.
const (
	maxInterference = 0.05
	maxAttempts     = 3
)

// ErrInterference means that a program could not be measured.
var ErrInterference = errors.New("other processes used its CPUs in every attempt: run it on an idle machine")

// Binaries is the Backend that runs real programs, pinned to a CPU for each P.
type Binaries struct {
	Rig      *calibrate.Rig
	Settings string // the MAGPIE variable
	// RunTime replaces a workload's warm-up and duration, in the ratio 1 to 5. Zero keeps them.
	RunTime time.Duration
	// OnComparison, if set, receives the real and the simulated figures of each run in round 0.
	OnComparison func(calibrate.Comparison)
}

// RunPair implements Backend. The order of the two runs alternates with round.
func (b Binaries) RunPair(ctx context.Context, c Case, round int) (Pair, error) {
	p, err := c.Compile(round)
	if err != nil {
		return Pair{}, err
	}
	if b.RunTime > 0 && p.Duration > 0 {
		p.Warmup = b.RunTime.Nanoseconds() / 6
		p.Duration = b.RunTime.Nanoseconds() - p.Warmup
	}
	// The model supplies OperationCosts, which a real binary cannot measure without overhead.
	pair, simulated, err := Simulator{Candidate: "magpie:" + b.Settings}.simulatePair(p, c.Procs)
	if err != nil {
		return Pair{}, err
	}
	outcomes := [2]*program.Outcome{&pair.Baseline, &pair.Candidate}
	for step := range outcomes {
		i := (step + round) % 2
		scheduler := [2]string{"stock", "magpie"}[i]
		if *outcomes[i], err = b.runUndisturbed(ctx, p, scheduler, c.Procs); err != nil {
			return Pair{}, err
		}
		if round == 0 && b.OnComparison != nil {
			b.OnComparison(calibrate.Comparison{
				Workload: c.Name, Procs: c.Procs, Scheduler: scheduler,
				Real:      calibrate.Figures{Throughput: outcomes[i].Throughput, P99: outcomes[i].Latency.P99},
				Simulated: calibrate.Figures{Throughput: simulated[i].Throughput, P99: simulated[i].Completed.P99},
			})
		}
	}
	return pair, nil
}

func (b Binaries) runUndisturbed(ctx context.Context, p *program.Program, scheduler string, procs int) (program.Outcome, error) {
	for range maxAttempts {
		if result, err := b.Rig.RunPinned(ctx, p, scheduler, b.Settings, procs); err != nil || result.Interference <= maxInterference {
			return result.Outcome, err
		}
	}
	return program.Outcome{}, ErrInterference
}
