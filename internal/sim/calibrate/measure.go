package calibrate

import (
	"context"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A PinnedOutcome is the outcome of a run on a fixed set of CPUs.
type PinnedOutcome struct {
	program.Outcome
	// Interference is the share of those CPUs' time that went to other processes or the hypervisor.
	Interference float64
}

// RunPinned runs p once on the "stock" or "magpie" binary, with procs Ps on as many CPUs.
// The MAGPIE variable is set to settings. Concurrent calls distort each other's Interference.
func (r *Rig) RunPinned(ctx context.Context, p *program.Program, scheduler, settings string, procs int) (result PinnedOutcome, err error) {
	result.Interference, err = runWithAffinity(procs, func() error {
		return r.ask(ctx, scheduler, procs, []string{"MAGPIE=" + settings}, p, &result.Outcome)
	})
	return result, err
}
