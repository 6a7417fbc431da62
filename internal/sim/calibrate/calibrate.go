package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/workload"
	"github.com/magpie-sched/magpie/internal/stat"
)

// A probe is a tiny workload whose time depends on one cost that is not yet
// known. That cost is set so that the model takes as long as the real program.
type probe struct {
	cost      machine.Cost
	scheduler string
	procs     int
	text      string
}

const (
	switching = "{channels: {a: 0}, goroutines: {main: [go x, repeat 60000: [send a]], x: [repeat 60000: [recv a]]}"
	yielding  = "{goroutines: {main: [go x 2], x: [repeat 50000: [yield]]}"
	spawning  = "{goroutines: {main: [repeat 6000: [go x 16, wait]], x: [count]}"
	growing   = "{goroutines: {main: [repeat 500: [go x 8, wait]], x: [stack 12KiB]}"
)

// probes are in order: each may rely on the costs above it.
var probes = []probe{
	{machine.Step, "stock", 1, "{goroutines: {main: [repeat 500000: [count]]}"},
	{machine.Channel, "stock", 1, "{channels: {a: 1}, goroutines: {main: [repeat 200000: [send a, recv a]]}"},
	{machine.Switch, "stock", 1, switching},
	{machine.MagpieSwitch, "magpie", 1, switching},
	{machine.Schedule, "stock", 1, yielding},
	{machine.MagpieSchedule, "magpie", 1, yielding},
	{machine.Spawn, "stock", 1, spawning},
	{machine.MagpieSpawn, "magpie", 1, spawning},
	{machine.NewG, "stock", 1, "{channels: {a: 0}, goroutines: {main: [go x 30000, repeat 30000: [send a]], x: [recv a]}"},
	{machine.Timer, "stock", 1, "{goroutines: {main: [go x 200], x: [repeat 300: [sleep 100ns]]}"},
	{machine.NetIO, "stock", 1, "{goroutines: {main: [go x 100], x: [repeat 100: [net 50us..150us]]}"},
	{machine.Frame, "stock", 1, "{goroutines: {main: [repeat 40000: [stack 12KiB]]}"},
	{machine.StackGrowth, "stock", 1, growing},
	{machine.StackLoan, "magpie", 1, growing},
	{machine.Alloc, "stock", 1, "{heap: 16MiB, goroutines: {main: [alloc 256MiB]}"},
	{machine.Migration, "stock", 2, "{goroutines: {main: [repeat 300: [go x 200, wait]], x: [cpu 500ns]}"},
}

// probeRounds is how often each probe is timed in a run. They are brief.
const probeRounds = 2

// Calibrate measures this machine so many times, and takes the medians. It takes
// everything in turn, so that a slow spell spoils no one cost. Those that cannot
// be measured keep their defaults.
func (r *Rig) Calibrate(ctx context.Context, runs int) (file machine.File, err error) {
	file = machine.Default()
	file.Host = host()
	trials, times, measured := make([]trial, len(probes)), make([][]float64, len(probes)), map[string][]float64{}
	for i, p := range probes {
		if trials[i], err = p.trial(); err != nil {
			return file, err
		}
	}
	for run := range runs {
		r.progress(fmt.Sprintf("Timing the machine: %d of %d", run+1, runs))
		var costs map[string]float64
		if err := r.ask(ctx, "stock", 2, []string{"GODEBUG=asyncpreemptoff=1"}, nil, &costs, "costs"); err != nil {
			return file, err
		}
		for name, value := range costs {
			measured[name] = append(measured[name], value)
		}
		for n := range probeRounds * len(trials) {
			i := n % len(trials)
			outcome, err := trials[i].real(ctx, r, 1)
			if err != nil {
				return file, err
			}
			times[i] = append(times[i], outcome.Seconds)
		}
	}
	r.progress("Fitting the model")
	for name, values := range measured {
		cost, _ := machine.Find(name)
		err = cmp.Or(err, file.Costs.Set(cost, rounded(stat.Median(values))))
	}
	for i := 0; err == nil && i < len(probes); i++ {
		err = cmp.Or(ctx.Err(), solve(trials[i], &file.Costs, probes[i].cost, stat.Median(times[i])))
	}
	return file, err
}

func (p probe) trial() (trial, error) {
	w, err := workload.Parse(strings.NewReader(p.text + ", version: 1}"))
	if err != nil {
		return trial{}, err
	}
	compiled, err := w.Compile(p.procs, nil)
	return trial{*compiled, p.scheduler, p.procs}, err
}

// solve bisects for the cost at which a trial takes so long.
func solve(t trial, costs *machine.Costs, cost machine.Cost, seconds float64) error {
	low, high := 0.0, cost.Most()
	costs[cost] = max(1, costs[cost])
	for high-low > 0.01*low+0.1 {
		outcome, err := t.simulated(*costs, 1)
		if err != nil {
			return err
		}
		if outcome.Seconds < seconds {
			low = costs[cost]
		} else {
			high = costs[cost]
		}
		costs[cost] = min(2*costs[cost], (low+high)/2)
	}
	costs[cost] = rounded(costs[cost])
	return nil
}

func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return x
}
