package harm

import (
	"testing"

	"github.com/magpie-sched/magpie/internal/mutate"
)

// Each mutation puts back a fault of release 0.1.0.
func TestSearchFindsInjectedFaults(t *testing.T) {
	const core, batch = "../../sched/core/", "TestGeneratedProgramsHaveNoNewLoss/"
	mutate.Run(t, []mutate.Mutation{
		{
			Name: "a preempted goroutine loses its position", File: core + "slice.go",
			Old: "case p.now < slice.end && (!slice.hasOverrun || !slice.isLimited):", New: "case false:",
			Test: batch + "seed37.1p", Expected: `losses in ["awaited-rate"]`,
		},
		{
			Name: "priority starts every job early", File: core + "budget.go",
			Old: "p.saturatedUntil.StoreRelaxed(t, until)", New: "",
			Test: batch + "seed29.1p", Expected: `losses in ["memory"]`,
		},
		{
			Name: "timers are never batched", File: core + "timer.go",
			Old: "rate != 0 {", New: "rate < 0 {",
			Test: "TestRegressionsHaveNoLoss/sleeploop.2p", Expected: `losses in ["cpu"]`,
		},
	})
}
