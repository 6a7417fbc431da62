//go:build linux

package sched

import (
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

var backPressure = getMetricName(counters.BackPressure)

// Only a goroutine in the Tree level can be promoted. The peak number of goroutines
// grows with the wall time, so the simulator's TestEachMechanismActs asserts that.
func TestSpawnTreeIsRecognised(t *testing.T) {
	forEachProcCount(t, func(t *testing.T, procs int) {
		assertCountsOnlyWhenOn(t, newRun(procs, "tree"), counters.Promotions, 1, "lifo=off")
	})
}

// A spawner that always yielded would do so once for each 128 goroutines.
func TestBackPressureAppliesOnlyToTinyChildren(t *testing.T) {
	many := atLeast(backPressure, 100_000/128/4)
	assertWithin(t, newRun(1, "burst"), many)
	assertWithin(t, newRun(1, "burst").with("backpressure=off"), exactly(backPressure, 0))
	assertWithin(t, newRun(1, "burst-of-slow-children"), atMost(backPressure, 10_000/128/4))
}

func TestBackPressureUnderAMutexThatTheChildrenWant(t *testing.T) {
	assertWithin(t, newRun(1, "burst-under-mutex"), exactly("finished", 10_000), atLeast(backPressure, 1))
	assertWithin(t, newRun(2, "burst-under-mutex"), exactly("finished", 10_000))
}

func TestBackPressureWithChildrenThatWaitForTheirParent(t *testing.T) {
	assertWithin(t, newRun(1, "burst-waiting-for-parent"), atLeast(backPressure, 1))
	assertWithin(t, newRun(2, "burst-waiting-for-parent"))
}

func TestBackPressureIsSkipped(t *testing.T) {
	forEachName(t, "on-locked-thread in-init", func(t *testing.T, where string) {
		assertWithin(t, newRun(1, "burst-"+where), exactly(backPressure, 0), atLeast(getMetricName(counters.Overflows), 1000))
	})
}

func TestDeepHandlersStartOnLargeStacks(t *testing.T) {
	nearlyAll := atLeast("preallocations per handler", 0.9)
	forEachProcCount(t, func(t *testing.T, procs int) { assertWithin(t, newRun(procs, "deep-handlers"), nearlyAll) })
	assertOutside(t, newRun(1, "deep-handlers").with("stackpool=0"), nearlyAll)
}

func TestPreallocatedStacksStayWithinTheirBound(t *testing.T) {
	pool := float64(settings.Table[settings.StackPool].Default << 10)
	bounded := between("extra stack", pool/2, 2*pool) // preallocated, and at most as much cached
	assertWithin(t, newRun(1, "deep-handlers"), bounded, atMost("extra stack after collections", pool/4))
	assertOutside(t, newRun(1, "deep-handlers").with("stackpool=65536"), bounded)
}

// The pool holds 32 of these stacks, and the runtime's own goroutines may add a few.
func TestBusyGoroutinesKeepTheirStacksWithinTheBound(t *testing.T) {
	r, some := newRun(1, "deep-connections"), between("most deferred in a collection", 1, 40)
	assertWithin(t, r, some, exactly("deferred when asked to collect", 0), atMost("deferred when idle", 4))
	assertOutside(t, r.with("stackpool=0"), some)
}

func TestGoroutineIDsStayUniqueInLargerBatches(t *testing.T) {
	forEachProcCount(t, func(t *testing.T, procs int) {
		assertWithin(t, newRun(procs, "goroutine-ids"), exactly("repeated ids", 0))
	})
}
