//go:build linux

package sched

import (
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
)

// What is allocated while marking counts as live, so a collector that fell behind
// would raise its own goal. The peak is 2.6 times the live heap on stock Go.
func TestHeapStaysNearItsGoalWhileCollectorYields(t *testing.T) {
	forEachProcCount(t, func(t *testing.T, procs int) {
		assertWithin(t, newRun(procs, "garbage-from-short-work"),
			atMost("peak over goal", 1.15), atMost("peak over live heap", 3.5), atLeast(getMetricName(counters.GCYields), 1))
	})
}
