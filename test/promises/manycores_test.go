package promises

import (
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/internal/sim/model"
	"github.com/magpie-sched/magpie/sched/counters"
)

func newManyCores(stream, load string, params ...string) scenario {
	s := newCompetition(stream, load, append(params, "warmup=40ms", "duration=60ms")...)
	s.procCounts = []int{2, 64, 192}
	return s
}

// getCount returns a counter's growth after the warm-up.
func (r run) getCount(key counters.Key) float64 {
	return float64(r.Counters[key] - r.Bounds.WarmupCounters[key])
}

func TestSwitchSharesNothing(t *testing.T) {
	p := readPromise(t)
	newMeasure := func(name, boundText string, getTotal func(model.Sharing) int64) func(run) measurement {
		bound := p.requireNumber(boundText)
		return func(r run) measurement {
			count := getTotal(r.Sharing) - getTotal(r.Bounds.WarmupSharing)
			return expectAtMost(name+" per dispatch", float64(count)/float64(r.Dispatches), bound)
		}
	}
	writes := newMeasure("shared writes", "1/50", func(s model.Sharing) int64 { return s.SharedWrites })
	locks := newMeasure("global locks", "1/50", func(s model.Sharing) int64 { return s.GlobalLocks })
	transfers := newMeasure("line transfers", "1/10", func(s model.Sharing) int64 { return s.LineTransfers })
	for stream := range strings.FieldsSeq("channels spawns timers") {
		for _, load := range []string{"none", "global_hogs"} {
			p.checkDefaults(newManyCores(stream, load, "work=20us", "start=25ms"), writes, locks, transfers)
		}
	}
	// A preemption for a request does share, so it serves as the control.
	preempting := newManyCores("requests", "hogs")
	preempting.checkControl(t, "magpie", writes)
	preempting.checkControl(t, "magpie", locks)
	preempting.checkControl(t, "magpie", transfers)
}

// The same requests arrive at every P count, and each P is busy throughout.
func TestMonitorVisitsFollowEvents(t *testing.T) {
	p := readPromise(t)
	period, perPreemption, perScan := p.requireSeconds("10 ms"), p.requireNumber("4"), p.requireNumber("2")
	countExtraVisits := func(r run) float64 {
		return r.getCount(counters.MonitorVisits) - float64(r.procCount)*r.Seconds/period
	}
	measurePerPreemption := func(r run) measurement {
		return expectAtMost("extra visits per preemption", countExtraVisits(r)/r.getCount(counters.Preemptions), perPreemption)
	}
	measurePerScan := func(r run) measurement {
		return expectAtMost("extra visits per scan", countExtraVisits(r)/r.getCount(counters.MonitorScans), perScan)
	}
	for _, load := range []string{"hog_per_p", "hogs"} {
		s := newManyCores("ten_connections", load)
		p.checkDefaults(s, measurePerPreemption, measurePerScan)

		s.procCounts = s.procCounts[1:] // a steal filter makes the monitor poll each P
		s.checkControl(t, "magpie:window=4", measurePerPreemption)
		s.checkControl(t, "magpie:window=4", measurePerScan)
	}
}
