package promises

import (
	"slices"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

func (r run) hasStealFilter() bool {
	filters := []settings.Key{settings.Window, settings.Imbalance, settings.GCBreaker, settings.GCReserve}
	return slices.ContainsFunc(filters, func(key settings.Key) bool { return r.values.Of[key] != 0 })
}

func newIdleScenario(stream string) scenario {
	return scenario{file: "idle", params: "stream=" + stream, procCounts: []int{2, 4, 16}}
}

func TestNoPStaysIdleBesideRunnableWork(t *testing.T) {
	p := readPromise(t)
	bound, filteredBound := p.requireSeconds("2 ms"), p.requireSeconds("3 ms")
	measure := func(r run) measurement {
		if r.hasStealFilter() {
			return expectAtMost("longest idle interval", toSeconds(r.Bounds.LongestIdle), filteredBound)
		}
		return expectAtMost("longest idle interval", toSeconds(r.Bounds.LongestIdle), bound)
	}
	for stream := range strings.FieldsSeq("mispredicted_wake tiny_spawns burst syscalls collector") {
		p.check(newIdleScenario(stream), measure)
	}
	// The monitor's rescue has no switch. With a slow thread wake-up in its place,
	// the meter must report the interval.
	slowWake := newIdleScenario("mispredicted_wake")
	slowWake.wakeDelay = 2 * bound
	slowWake.checkControl(t, "magpie", measure)
}

func TestEventIsNoticedBesideAnIdleP(t *testing.T) {
	p := readPromise(t)
	bound := p.requireSeconds("10.1 ms")
	measure := func(r run) measurement {
		return expectAtMost("longest idle interval", toSeconds(r.Bounds.LongestIdle), bound)
	}
	for _, stream := range []string{"timer", "network"} {
		s := newIdleScenario(stream)
		p.check(s, measure)
		s.wakeDelay = 2 * bound
		s.checkControl(t, "magpie", measure)
	}
}

func TestIdleScenariosDeferWakeups(t *testing.T) {
	for stream, key := range map[string]counters.Key{"mispredicted_wake": counters.LateHandOffs, "tiny_spawns": counters.RefusedPause} {
		newIdleScenario(stream).assert(t, "magpie", 2, func(r run) measurement {
			return expectAtLeast(counters.Table[key].Name, float64(r.Counters[key]), 1)
		})
	}
}

func TestUnpreemptiblePLosesItsQueue(t *testing.T) {
	p := readPromise(t)
	bound := p.requireSeconds("35 ms")
	measure := func(r run) measurement {
		return expectAtMost("longest wait", toSeconds(r.Bounds.KindLongestWait[r.findKind("stranded")]), bound*r.getScale(settings.MaxSlice))
	}
	s := newIdleScenario("stuck_p")
	s.isAsyncPreemptOff = true
	p.check(s, measure)
	s.checkControl(t, "magpie:balance=off", measure)
}
