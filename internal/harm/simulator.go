package harm

import (
	"cmp"
	"context"
	"fmt"

	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/model"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A Simulator is the Backend that runs the model, with a CPU for each P. Its baseline is stock Go.
type Simulator struct {
	Candidate string // for model.ParseScheduler
	// SeedOffset is added to the candidate's run seed, to measure false positives.
	SeedOffset uint64
}

// RunPair implements Backend.
func (s Simulator) RunPair(ctx context.Context, c Case, round int) (Pair, error) {
	p, err := c.Compile(round)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Pair{}, err
	}
	pair, _, err := s.simulatePair(p, c.Procs)
	return pair, err
}

// simulatePair also returns the results of the baseline and the candidate.
func (s Simulator) simulatePair(p *program.Program, procs int) (pair Pair, results [2]*model.Result, err error) {
	for i, name := range []string{"stock", s.Candidate} {
		seeded := *p
		seeded.Seed += uint64(i) * s.SeedOffset
		if results[i], err = simulate(&seeded, name, procs); err != nil {
			return pair, results, fmt.Errorf("simulating %s: %w", name, err)
		}
	}
	pair = Pair{procs, FindStreams(p), results[0].Outcome, results[1].Outcome, make([]float64, len(p.Kinds))}
	for kind := range p.Kinds {
		// The candidate gives the cost only of a stream that the baseline starves.
		for _, result := range results {
			if count := result.Kinds[kind].Operations; count > 0 {
				pair.OperationCosts[kind] = result.KindCPUSeconds[kind] / float64(count)
				break
			}
		}
	}
	return pair, results, nil
}

func simulate(p *program.Program, schedulerName string, procs int) (*model.Result, error) {
	scheduler, err := model.ParseScheduler(schedulerName)
	if err != nil {
		return nil, err
	}
	complete, err := machine.Machine{Procs: procs}.Complete()
	if err != nil {
		return nil, err
	}
	return model.Run(model.Config{Program: p, Machine: complete, Costs: machine.Default().Costs, Scheduler: scheduler})
}

// NewControl returns a Simulator of stock against stock with other run seeds. Any loss there is a false positive.
func NewControl() Simulator { return Simulator{Candidate: "stock", SeedOffset: 1000} }
