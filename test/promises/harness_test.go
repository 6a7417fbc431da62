// Package promises asserts the bounds of docs/promises.md. It runs sched/core in
// the simulator, so each result is exact and repeats. The page supplies each
// number, and the settings under which a promise does not hold.
package promises

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/model"
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/internal/sim/workload"
	"github.com/magpie-sched/magpie/sched/settings"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

var isFull = flag.Bool("full", false, "run every setting at every P count")

// A scenario is a file of testdata with values for its parameters.
type scenario struct {
	file              string
	params            string // NAME=VALUE, separated by spaces
	procCounts        []int  // ascending
	isAsyncPreemptOff bool
	wakeDelay         float64 // in seconds; if set, replaces the kernel's for an idle CPU
}

// A run is the result of one scenario on one scheduler.
type run struct {
	*model.Result
	procCount int
	values    settings.Values
	// rerun simulates the same case with one more setting.
	rerun func(setting string) run
}

// A measurement is a value and the range in which it is expected.
type measurement struct {
	name             string
	value, low, high float64
}

func expectAtMost(name string, value, high float64) measurement {
	return measurement{name, value, math.Inf(-1), high}
}

func expectAtLeast(name string, value, low float64) measurement {
	return measurement{name, value, low, math.Inf(1)}
}

func (m measurement) isInRange() bool { return m.value >= m.low && m.value <= m.high }

func (m measurement) String() string {
	return fmt.Sprintf("%s is %.4g, expected in [%.4g, %.4g]", m.name, m.value, m.low, m.high)
}

// programs caches compilations, which take longer than most runs.
var programs sync.Map

func (s scenario) compile(procCount int) (*program.Program, error) {
	compile, _ := programs.LoadOrStore(fmt.Sprint(s.file, s.params, " ", procCount), sync.OnceValues(func() (*program.Program, error) {
		file, err := os.Open("testdata/" + s.file + ".yaml")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		parsed, err := workload.Parse(file)
		if err != nil {
			return nil, err
		}
		params := map[string]string{}
		for param := range strings.FieldsSeq(s.params) {
			name, value, _ := strings.Cut(param, "=")
			params[name] = value
		}
		return parsed.Compile(procCount, params)
	}))
	return compile.(func() (*program.Program, error))()
}

// simulate gives the machine a CPU for the monitor and one for a thread that
// returns from a syscall, so that no thread waits for the kernel.
func (s scenario) simulate(t *testing.T, scheduler string, procCount int) run {
	t.Helper()
	var errs [3]error
	config := model.Config{Costs: machine.Default().Costs, IsAsyncPreemptOff: s.isAsyncPreemptOff}
	if s.wakeDelay != 0 {
		config.Costs[machine.DeepWakeDelay] = s.wakeDelay * 1e9
	}
	box := machine.Machine{Procs: procCount, Cores: procCount + 2}
	if strings.Contains(scheduler, "numa=") {
		box.Sockets, box.Cores = 2, 2*box.Cores // a node may get every thread
	}
	config.Machine, errs[0] = box.Complete()
	config.Program, errs[1] = s.compile(procCount)
	config.Scheduler, errs[2] = model.ParseScheduler(scheduler)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	result, err := model.Run(config)
	if err != nil {
		t.Fatalf("%s: %v", s.describe(scheduler, procCount), err)
	}
	_, list, _ := strings.Cut(scheduler, ":")
	r := run{result, procCount, settings.Defaults(), func(setting string) run {
		return s.simulate(t, "magpie:"+list+","+setting, procCount)
	}}
	r.values.Apply(list, func(item, reason string) { t.Fatal(item, reason) })
	return r
}

func (s scenario) describe(scheduler string, procCount int) string {
	return fmt.Sprintf("%s.yaml %s, %s, %d Ps", s.file, s.params, scheduler, procCount)
}

// checkDefaults asserts measurements with default settings at each P count.
func (p promise) checkDefaults(s scenario, measures ...func(run) measurement) {
	p.checkSettings(s, nil, measures)
}

// check also asserts them under each setting that is not exempt.
func (p promise) check(s scenario, measures ...func(run) measurement) {
	p.checkSettings(s, slices.DeleteFunc(rig.EachSetting(), p.isExempt), measures)
}

func (p promise) checkSettings(s scenario, items []string, measures []func(run) measurement) {
	p.t.Run(s.params, func(t *testing.T) {
		t.Parallel()
		for _, procCount := range s.procCounts {
			s.assert(t, "magpie", procCount, measures...)
		}
		for i, item := range items {
			for _, procCount := range s.selectProcCounts(i) {
				s.assert(t, "magpie:"+item, procCount, measures...)
			}
		}
	})
}

// selectProcCounts alternates between the two lowest counts at which Ps can steal.
func (s scenario) selectProcCounts(index int) []int {
	if *isFull {
		return s.procCounts
	}
	counts := slices.DeleteFunc(slices.Clone(s.procCounts), func(count int) bool { return count == 1 })
	return []int{counts[index%min(2, len(counts))]}
}

func (s scenario) assert(t *testing.T, scheduler string, procCount int, measures ...func(run) measurement) {
	t.Helper()
	r := s.simulate(t, scheduler, procCount)
	for _, measure := range measures {
		if m := measure(r); !m.isInRange() {
			t.Errorf("out of range: %s: %v", s.describe(scheduler, procCount), m)
		} else if scheduler == "magpie" {
			t.Logf("%s: %v", s.describe(scheduler, procCount), m)
		}
	}
}

// checkControl asserts that scheduler breaks the bound, which shows that it can fail.
func (s scenario) checkControl(t *testing.T, scheduler string, measure func(run) measurement) {
	t.Helper()
	m := measure(s.simulate(t, scheduler, s.procCounts[0]))
	if t.Logf("control %s: %v", s.describe(scheduler, s.procCounts[0]), m); m.isInRange() {
		t.Errorf("the control keeps the bound: %s: %v", s.describe(scheduler, s.procCounts[0]), m)
	}
}

// getScale returns the factor by which a duration setting exceeds its default, or 1.
func (r run) getScale(key settings.Key) float64 {
	return max(1, float64(r.values.Of[key])/float64(settings.Table[key].Default))
}

func (r run) findKind(name string) int {
	return slices.IndexFunc(r.Kinds, func(kind program.KindOutcome) bool { return kind.Name == name })
}

// getCPUs returns the mean number of Ps that ran goroutines of a kind.
func (r run) getCPUs(kind string) float64 { return r.KindCPUSeconds[r.findKind(kind)] / r.Seconds }

func (r run) getShare(kind string) float64 { return r.getCPUs(kind) / float64(r.procCount) }

func toSeconds(nanoseconds int64) float64 { return float64(nanoseconds) / 1e9 }
