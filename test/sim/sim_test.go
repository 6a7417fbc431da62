// Package sim_test runs the real programs behind "magpie sim calibrate" and
// "validate", and checks the manual against the code.
package sim_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/internal/harm"
	"github.com/magpie-sched/magpie/internal/sim"
	"github.com/magpie-sched/magpie/internal/sim/calibrate"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func requireTwoCPUs(t *testing.T) {
	t.Helper()
	if rig.NeedLinux(t); runtime.NumCPU() < 2 {
		rig.Unavailable(t, "needs two CPUs")
	}
}

func ask(t *testing.T, answer any, args ...string) {
	t.Helper()
	requireTwoCPUs(t)
	if err := json.Unmarshal([]byte(rig.Output(t, rig.Command(t, "", rig.Magpie(t), append([]string{"sim"}, args...)...))), answer); err != nil {
		t.Fatal(err)
	}
}

func TestCalibrationMeasuresEveryCostThatHasNoSource(t *testing.T) {
	var file machine.File
	ask(t, &file, "calibrate", "--runs", "1")
	defaults, same := machine.Default().Costs, 0
	for cost, row := range machine.Table {
		switch unchanged := file.Costs[cost] == defaults[cost]; {
		case row.Source != "" && !unchanged:
			t.Errorf("%s has changed", row.Name)
		case row.Source == "" && unchanged:
			same++
		}
	}
	if same > 10 || file.Costs[machine.WakeDelay] < 100 {
		t.Errorf("%d costs are just as they were: %+v", same, file)
	}
}

// everyStep runs to completion, so its counters do not depend on speed. The repeat
// counts are random, so they match only if the runner draws the model's numbers.
const everyStep = `{version: 1, heap: 1MiB, channels: {calls: 2, queue: unbounded of 64KiB}, goroutines: {
main: [go worker 4, go node, repeat 40: [recv calls, reply, count], wait, retain 8MiB: [repeat 1000 while queue: [recv queue, count]]],
node: [go node 1..3 depth 4, count, wait],
worker: [lockthread, repeat 10: [request 100us, cpu 1ms, spin 100us, cgo 100us, syscall 100us, net 100us, timer 100us,
  alloc 4KiB, stack 8KiB, yield, lock m: [cpu 1us], call calls, repeat 1..9: [send queue], done]]}}`

func TestTheRealProgramCountsWhatTheModelDoes(t *testing.T) {
	requireTwoCPUs(t)
	harness, err := calibrate.NewRig(t.Context(), rig.Magpie(t), func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	defer harness.Close()
	for procs := 1; procs <= 2; procs++ {
		c := harm.Case{Procs: procs, Text: everyStep}
		p, err := c.Compile(0)
		if err != nil {
			t.Fatal(err)
		}
		simulated, err := harm.Simulator{Candidate: "magpie"}.RunPair(t.Context(), c, 0)
		if err != nil {
			t.Fatal(err)
		}
		for scheduler, want := range map[string]program.Outcome{"stock": simulated.Baseline, "magpie": simulated.Candidate} {
			got, err := harness.RunPinned(t.Context(), p, scheduler, "", procs)
			if err != nil {
				t.Fatal(err)
			}
			sameCounts := slices.EqualFunc(got.Kinds, want.Kinds, func(a, b program.KindOutcome) bool {
				return a.Name == b.Name && a.Operations > 0 && a.Operations == b.Operations && a.Latency.Count == b.Latency.Count
			})
			// Each P batches up to 64 KiB, and a few stacks may outlive the wait.
			const memoryTolerance, minCPUSeconds = 256 << 10, 0.03
			if !sameCounts || max(got.PeakMemory-want.PeakMemory, want.PeakMemory-got.PeakMemory) > memoryTolerance || got.CPUSeconds < minCPUSeconds {
				t.Errorf("%s at %d Ps:\n got %+v\nwant %+v", scheduler, procs, got, want)
			}
		}
	}
}

func TestValidateComparesBothSchedulersAtOneAndTwoPs(t *testing.T) {
	file := filepath.Join(t.TempDir(), "every.yaml")
	if err := os.WriteFile(file, []byte(everyStep), 0o600); err != nil {
		t.Fatal(err)
	}
	var v calibrate.Validation
	if ask(t, &v, "validate", "--json", "--runs", "1", file); len(v.Comparisons) != 4 {
		t.Fatalf("got %+v", v)
	}
	for _, c := range v.Comparisons {
		if min(c.Real.Throughput, c.Simulated.Throughput) <= 0 || min(c.Real.P99, c.Simulated.P99) <= 0 {
			t.Errorf("%+v", c)
		}
	}
}

func TestTheManualIsCurrent(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(rig.Root(t), "docs", "sim.md"))
	if err != nil {
		t.Fatal(err)
	}
	manual := strings.ReplaceAll(string(text), "\r\n", "\n")
	for _, table := range []string{sim.SchedulerTable().Markdown(), sim.WorkloadTable().Markdown(), sim.CostTable().Markdown()} {
		if !strings.Contains(manual, table) {
			t.Errorf("run: go run ./internal/sim/figures reference\n%s", table)
		}
	}
	_, example, _ := strings.Cut(manual, "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	cmd := rig.Command(t, "", rig.Magpie(t), "sim", "-", "--procs", "2")
	cmd.Stdin = strings.NewReader(example)
	if out := rig.Output(t, cmd); !strings.Contains(out, "\nmagpie ") {
		t.Errorf("its example gives\n%s", out)
	}
}
