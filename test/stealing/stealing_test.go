// Package stealing shows each setting for big machines acting in a real binary,
// and not acting when it is off. A run goes on until a counter reaches its goal,
// so a busy machine only makes it longer.
package stealing

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// metrics are the fixture's counters, by the middle part of their names.
type metrics map[string]float64

// runUntil runs a load on four Ps until a counter reaches the goal.
func runUntil(t *testing.T, settings, load, counter string, goal int, env ...string) metrics {
	t.Helper()
	rig.NeedLinux(t)
	cmd := rig.Command(t, settings, rig.Build(t, "fixture"), load, counter, fmt.Sprint(goal))
	cmd.Env = append(append(cmd.Env, "GOMAXPROCS=4"), env...)
	return runFixture(t, cmd)
}

func runFixture(t *testing.T, cmd *exec.Cmd) (f metrics) {
	t.Helper()
	if err := json.Unmarshal([]byte(rig.Output(t, cmd)), &f); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f metrics) assertZero(t *testing.T, counters ...string) {
	t.Helper()
	for _, counter := range counters {
		if got, ok := f[counter]; got != 0 || !ok {
			t.Errorf("%s is %g, expected 0: %v", counter, got, f)
		}
	}
}

func TestNoneActsByDefault(t *testing.T) {
	runUntil(t, "", "bursts", "steal/size", 16) // which the limits below would forbid
	runUntil(t, "", "collecting", "steal/while-marking", 20).assertZero(t,
		"steal/capped", "steal/chosen", "steal/hinted", "steal/backstop", "queue/spilled", "gc/reserved", "quota/holds",
		"steal/refused/window", "steal/refused/balanced", "steal/refused/marking", "steal/refused/sweeping")
}

func TestNoStealExceedsItsLimit(t *testing.T) {
	for _, test := range []struct {
		settings, counter string
		limit             float64
	}{
		{"steal=one", "steal/capped", 1},
		{"steal=quarter", "steal/capped", 32}, // of a burst of 100, rounded up to a bucket
		{"window=4", "steal/refused/window", 4},
		{"window=8", "steal/refused/window", 8},
	} {
		if f := runUntil(t, test.settings, "bursts", test.counter, 200); f["steal/size"] == 0 || f["steal/size"] > test.limit {
			t.Errorf("%s: the largest steal took up to %g", test.settings, f["steal/size"])
		}
	}
}

func TestPreferredVictimsAreTriedFirst(t *testing.T) {
	for _, settings := range []string{"victim=order", "victim=hot"} {
		if f := runUntil(t, settings, "bursts", "steal/hits", 300); f["steal/chosen"] < f["steal/hits"]/4 {
			t.Errorf("%s chose the victim of %g steals in %g", settings, f["steal/chosen"], f["steal/hits"])
		}
	}
}

func TestHintsAreUsedUntilStale(t *testing.T) {
	runUntil(t, "hint=on", "bursts", "steal/hinted", 20)
	runUntil(t, "hint=on", "collecting", "steal/stale-hints", 1)
}

func TestOnlyFallbackStealsPassAClosedImbalanceFilter(t *testing.T) {
	f := runUntil(t, "imbalance=1000", "bursts", "steal/backstop", 20)
	if f["steal/hits"] > f["steal/backstop"]+1 || f["steal/refused/balanced"] == 0 { // one may be half counted
		t.Errorf("expected only refusals and fallback steals: %v", f)
	}
	if f := runUntil(t, "imbalance=2", "bursts", "steal/hits", 300); f["steal/backstop"] > f["steal/hits"]/2 {
		t.Errorf("a burst of 100 does not open a filter of 2: %v", f)
	}
}

func TestNoFilterLeavesWorkBesideAnIdleP(t *testing.T) {
	for _, settings := range []string{"imbalance=1000", "window=1"} {
		runUntil(t, settings, "spinning", "steal/backstop", 20, "GODEBUG=asyncpreemptoff=1", "GOGC=off")
	}
}

func TestGlobalFirstKeepsLocalQueuesShallow(t *testing.T) {
	f := runUntil(t, "globalfirst=4", "bursts", "queue/spilled", 5000)
	if f["dispatch/global"] < f["dispatch/local"] {
		t.Errorf("most goroutines still ran from local queues: %v", f)
	}
}

func TestOnlyFallbackStealsOccurWhileMarking(t *testing.T) {
	runUntil(t, "gcbreaker=on", "collecting", "steal/refused/marking", 500).assertZero(t, "steal/while-marking")
	runUntil(t, "gcbreaker=on", "collecting", "steal/backstop", 1).assertZero(t, "steal/while-marking")
	runUntil(t, "gcbreaker=on", "bursts", "steal/hits", 100, "GOGC=off").assertZero(t, "steal/refused/marking", "steal/refused/sweeping")
}

func TestGCReserveNeedsFourPs(t *testing.T) {
	runUntil(t, "gcreserve=on", "collecting", "gc/reserved", 10)
	runUntil(t, "gcreserve=on", "collecting", "steal/while-marking", 20, "GOMAXPROCS=3").assertZero(t, "gc/reserved")
}

func TestStealsAreRateLimitedWhileSweeping(t *testing.T) {
	runUntil(t, "gcbreaker=on", "collecting", "steal/refused/sweeping", 1)
}

func TestAReservedPIsLeftOutOfStealing(t *testing.T) {
	runUntil(t, "gcreserve=on", "collecting", "steal/refused/reserve", 1)
}
