package wakeup

import (
	"cmp"
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

type actionMap = map[host.G][]action

var scenarios = []scenario{
	// Go's protocol, with CanSkipWake and NeedsSuccessor.
	{
		name: "ready and block", procCount: 2, running: []host.G{g1, g2},
		actions: actionMap{g1: {ready(g3)}, g2: {block}},
	},
	{
		name: "ready with stale needspinning", procCount: 2, running: []host.G{g1},
		setup: []action{requestSpinner}, actions: actionMap{g1: {ready(g2)}},
	},
	{
		name: "ready, spinner and syscall return", preemptionBound: 3, procCount: 2, running: []host.G{g1},
		blocked: map[host.G]core.StopReason{g3: core.BlockedInSyscall},
		setup:   []action{startSpinner}, actions: actionMap{g1: {ready(g2)}, g3: {block}}, external: []action{returnFromSyscall(g3)},
	},
	{
		name: "two goroutines, spinner and idle P", preemptionBound: 3, procCount: 3, running: []host.G{g1},
		setup: []action{ready(g2)}, actions: actionMap{g1: {ready(g3)}},
	},
	{
		name: "two goroutines, spinner and block", procCount: 3, running: []host.G{g1, g2},
		setup: []action{ready(g3), ready(g4)}, actions: actionMap{g2: {block}},
	},
	{
		name: "two goroutines, spinner and non-spinner", procCount: 3, running: []host.G{g1, g2},
		setup: []action{ready(g3), ready(g4)}, actions: actionMap{g2: {blockWithoutSpinning}},
	},
	{
		name: "two wakers and non-spinner", procCount: 3, running: []host.G{g1, g2, g3},
		actions: actionMap{g1: {ready(g4)}, g2: {ready(g5)}, g3: {blockWithoutSpinning}},
	},
	{
		name: "two wakers and idle P", procCount: 3, running: []host.G{g1, g2},
		actions: actionMap{g1: {ready(g3)}, g2: {ready(g4)}},
	},
	{
		name: "thief takes a batch", procCount: 3, running: []host.G{g1},
		setup: []action{ready(g2), ready(g3), ready(g4), ready(g5)}, actions: actionMap{g1: {block}, g5: {block}},
	},
	{
		name: "yield and spinner", preemptionBound: 3, procCount: 3, running: []host.G{g1},
		setup: []action{ready(g2), ready(g3)}, actions: actionMap{g1: {yield}},
	},
	{
		name: "sole spinner and global queue", procCount: 3, external: []action{enqueueAndWake(g1, g2)},
	},

	// needsWake: what is queued between runs.
	{
		name: "timer fires and block", preemptionBound: 3, procCount: 2, running: []host.G{g1, g2}, hasTimers: true,
		actions: actionMap{g1: {startTimer(g3, 0), yield}, g2: {block}},
	},
	{
		name: "preemption and idle P", procCount: 2, running: []host.G{g1}, isTrained: true,
		actions: actionMap{g1: {ready(g2), preempted}}, reaches: []counters.Key{counters.HandOffs},
	},
	{
		name: "yield and idle P", procCount: 2, running: []host.G{g1}, isTrained: true,
		actions: actionMap{g1: {ready(g2), yield}}, reaches: []counters.Key{counters.HandOffs},
	},
	{
		name: "timer fires beside a hand-off", procCount: 2, running: []host.G{g1}, isTrained: true, hasTimers: true,
		actions: actionMap{g1: {ready(g2), ready(g3), block}, g3: {startTimer(g4, 0), block}}, reaches: []counters.Key{counters.HandOffs},
	},

	// Reservations.
	{
		name: "hand-off and spinner", preemptionBound: 4, procCount: 2, running: []host.G{g1}, isTrained: true,
		setup: []action{startSpinner}, actions: actionMap{g1: {ready(g2), ready(g3), block}},
		reaches: []counters.Key{counters.HandOffs, counters.RefusedReserved, counters.LateHandOffs},
	},
	{
		name: "hand-off and periodic visit", preemptionBound: 2, procCount: 2, running: []host.G{g1}, isTrained: true,
		setup: []action{advanceClock(maxVisitInterval / 2), advanceToScan}, actions: actionMap{g1: {block}, g2: {ready(g3)}},
		external: []action{injectGoroutines(g2)}, reaches: []counters.Key{counters.HandOffs, counters.LateHandOffs},
	},
	{
		name: "hand-off and cancellation", preemptionBound: 2, procCount: 3, running: []host.G{g1}, isTrained: true,
		setup: []action{ready(g2), advanceToScan}, actions: actionMap{g1: {ready(g3)}},
		reaches: []counters.Key{counters.HandOffs, counters.LateHandOffs},
	},
	{
		name: "hand-off unparks the monitor", procCount: 2, isTrained: true,
		blocked: map[host.G]core.StopReason{g3: core.BlockedInSyscall},
		setup:   []action{advanceClock(200 * millisecond)}, actions: actionMap{g3: {ready(g1)}}, external: []action{returnFromSyscall(g3)},
		reaches: []counters.Key{counters.HandOffs, counters.LateHandOffs},
	},

	// Deferred wake-ups for the poller and the timers.
	{
		name: "sole spinner leaves the poller", preemptionBound: 2, procCount: 2, running: []host.G{g1}, hasNetworkWaiters: true,
		hasTimers: true, actions: actionMap{g1: {startTimer(g2, 2*millisecond), block}},
	},
	{
		name: "timer and idle P", preemptionBound: 2, procCount: 2, running: []host.G{g1}, hasTimers: true,
		setup: []action{advanceClock(3 * millisecond), advanceToScan}, actions: actionMap{g1: {startTimer(g2, 2*millisecond)}},
	},
	{
		name: "timer and block", procCount: 2, running: []host.G{g1, g2}, hasTimers: true,
		actions: actionMap{g1: {startTimer(g3, 2*millisecond)}, g2: {block}},
	},
	{ // a thread that has passed its last check for timers may yet block in the poller
		name: "timer and thread entering the poller", procCount: 2, running: []host.G{g1, g2}, hasTimers: true, hasNetworkWaiters: true,
		actions: actionMap{g1: {startTimer(g3, 2*millisecond)}, g2: {block}},
	},

	// Requests to the monitor.
	{
		name: "requests on the timer", procCount: 2, running: []host.G{g1},
		setup: []action{wakeMonitorEarly}, external: []action{requestVisit(2 * millisecond), requestVisit(3 * millisecond)},
	},
	{ // the thread that pushes the P may not be the one with the earlier deadline
		name: "requests while parked", procCount: 2, running: []host.G{g1}, isTimerRefused: true,
		setup: []action{wakeMonitorEarly}, external: []action{requestVisit(2 * millisecond), requestVisit(3 * millisecond)},
	},
	{
		name: "request during a visit", procCount: 2, running: []host.G{g1},
		setup: []action{advanceToScan}, external: []action{requestVisit(2 * millisecond)},
	},
	{
		name: "two Ps acquired during a scan", preemptionBound: 2, procCount: 2,
		blocked: map[host.G]core.StopReason{g1: core.BlockedInSyscall, g2: core.BlockedInSyscall},
		setup:   []action{advanceToScan}, external: []action{returnFromSyscall(g1), returnFromSyscall(g2)},
	},
	{
		name: "P acquired during its visit", procCount: 2, running: []host.G{g1},
		blocked: map[host.G]core.StopReason{g2: core.BlockedInSyscall},
		setup:   []action{block, goIdle, advanceToScan}, external: []action{returnFromSyscall(g2)},
	},

	// Exactly once, and "occupied".
	{
		name: "next slot and ring", preemptionBound: 3, procCount: 2, running: []host.G{g1, g2},
		setup: []action{ready(g3)}, actions: actionMap{g1: {ready(g4), block}, g2: {block}, g3: {block}, g4: {ready(g5)}},
	},
	{
		name: "overflow list", preemptionBound: 3, procCount: 2, running: []host.G{g1, g2},
		setup: []action{fillOverflow(0, g3, g4, g5), markBackground}, actions: actionMap{g1: {yield}, g2: {block}},
		reaches: []counters.Key{counters.Overflows, counters.Hits},
	},
	{
		name: "ring and overflow list", procCount: 2, running: []host.G{g1, g2},
		setup: []action{fillOverflow(1, g3, g4, g5)}, actions: actionMap{g1: {block}, g2: {block}},
		reaches: []counters.Key{counters.Overflows, counters.Hits},
	},
	{
		name: "overflow to the global queue", preemptionBound: 2, procCount: 2, running: []host.G{g1, g2}, hasManyGoroutines: true,
		setup: []action{fillRing}, actions: actionMap{g1: {ready(g3)}, g2: {block}},
		reaches: []counters.Key{counters.Overflows, counters.Hits},
	},
	{
		name: "Suspended", procCount: 2, running: []host.G{g1, g2},
		setup: []action{ready(g3)}, actions: actionMap{g1: {preempted}, g2: {block}},
	},
	{
		name: "Tree", procCount: 2, running: []host.G{g1, g2},
		setup: []action{spawn(g3), spawn(g4)}, actions: actionMap{g1: {spawn(g5), block}, g2: {block}, g5: {block}},
	},
	{
		name: "urgent goroutines", preemptionBound: 2, procCount: 2, running: []host.G{g1, g2},
		blocked: map[host.G]core.StopReason{g3: core.BlockedOnNetwork, g4: core.BlockedOnNetwork},
		setup:   []action{advanceClock(maxVisitInterval), injectGoroutines(g5)},
		actions: actionMap{g1: {preempted}, g2: {block}}, external: []action{injectGoroutines(g3, g4)},
		reaches: []counters.Key{counters.FromPoller},
	},
	{
		name: "migration, owner and thief", preemptionBound: 2, procCount: 2, running: []host.G{g1, g2},
		setup:   []action{ready(g3), spawn(g4), ready(g5), advanceToMigration},
		actions: actionMap{g1: {block}, g2: {block}}, reaches: []counters.Key{counters.Rebalanced, counters.Hits},
	},
}

func TestScenarios(t *testing.T) {
	for _, c := range scenarios {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := search{scenario: c}
			stateCount, err := explore.Search(s.buildModel, cmp.Or(c.preemptionBound, explore.Unbounded))
			if err != nil {
				t.Fatal(err)
			}
			for _, key := range c.reaches {
				if s.counts[key] == 0 {
					t.Errorf("counter %d is 0 in every schedule", key)
				}
			}
			t.Logf("%d states", stateCount)
		})
	}
}
