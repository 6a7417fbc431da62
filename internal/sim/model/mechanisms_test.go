package model

import (
	"testing"

	"github.com/magpie-sched/magpie/internal/sim/machine"
)

// Each mechanism must show: with it, some figure is so many times what it is without.
func TestEachMechanismActs(t *testing.T) {
	var (
		rate     = func(r *Result) float64 { return r.Throughput }
		prompt   = func(r *Result) float64 { return 1 / r.Latency.P99 }
		lean     = func(r *Result) float64 { return 1 / float64(r.PeakGoroutines) }
		unlocked = func(r *Result) float64 { return 1 / (r.LockWait + 0.01) }
		quiet    = func(r *Result) float64 { return 1 / float64(r.Wakeups+1) }
		near     = func(r *Result) float64 { return float64(r.Hits) / float64(r.FarSteals) }
		stranded = func(r *Result) float64 { return r.Stranded }
		unfrozen = func(r *Result) float64 { return 1 / (r.Throttled + 0.01) }
		loot     = func(r *Result) float64 { return float64(r.Stolen) / float64(r.Hits) }
		few      = func(r *Result) float64 { return 1 / float64(r.FinalProcs) }
	)
	const brief = "duration=200ms"
	for _, c := range []struct {
		with, without, workload string
		box                     machine.Machine
		figure                  func(*Result) float64
		times                   float64
		sets                    []string
	}{
		{"go1.0", "threads", "spawn", procs(4), rate, 5, []string{"goroutines=5000"}},
		{"go1.1", "go1.0", "tree", procs(32), unlocked, 5, []string{"depth=11"}},
		{"nosignal", "go1.1", "hogs", procs(2), prompt, 5, nil},
		{"stock", "nosignal", "hogs", procs(2), prompt, 5, []string{"hog=spin", "stretch=1s"}},
		{"magpie", "stock", "hogs", procs(2), prompt, 10, nil},
		{"magpie", "magpie:preempt=off", "hogs", procs(2), prompt, 4, nil},
		{"magpie", "magpie:lifo=off", "tree", procs(2), lean, 10, []string{"trees=1"}},
		{"magpie", "magpie:backpressure=off", "spawn", procs(1), lean, 10, []string{"goroutines=20000", "lifetime=500ns"}},
		{"magpie", "magpie:stackpool=0", "stacks", procs(2), rate, 1.5, []string{"batches=100"}},
		{"magpie", "magpie:handoff=off", "pingpong", procs(2), quiet, 10, []string{"duration=20ms"}},
		{"magpie", "magpie:lockedspin=off", "locked", procs(2), rate, 1.5, []string{"duration=20ms"}},
		{"magpie", "magpie:syscalls=0", "syscalls", procs(2), rate, 1.2, []string{brief}},
		{"magpie", "magpie:timers=off", "timers", procs(2), prompt, 2, []string{brief, "sleepers=1"}},
		{"magpie", "magpie:gcyield=off", "garbage", procs(1), prompt, 1.2, nil},
		{"magpie:quota=on", "magpie", "hogs", machine.Machine{Cores: 2, Quota: 1}, unfrozen, 5, nil},
		{"magpie:numa=on", "magpie", "forkjoin", machine.Machine{Procs: 16, Sockets: 2}, near, 2, []string{"batches=200"}},
		{"magpie:imbalance=50", "magpie", "forkjoin", procs(4), stranded, 1.5, []string{"batches=200"}},
		{"magpie:lifo=off", "magpie:lifo=off,steal=one", "spawn", procs(4), loot, 1.5, []string{"goroutines=5000"}},
		{"magpie:autoprocs=on", "magpie", "fanout", procs(32), few, 2, []string{"load=0.02", "warmup=5s", "duration=1s"}},
	} {
		with := c.figure(mustRun(t, configure(t, c.workload, c.with, c.box, c.sets...)))
		without := c.figure(mustRun(t, configure(t, c.workload, c.without, c.box, c.sets...)))
		if !(with >= c.times*without) {
			t.Errorf("%s: %s has %.3g and %s has %.3g, want %v times as much", c.workload, c.with, with, c.without, without, c.times)
		}
	}
}

// The wake-ups that Magpie spares on a small machine are needed on a big one.
func TestTimersAreAsPromptAsOnStockAmongManyPs(t *testing.T) {
	for _, n := range []int{28, 64} {
		p99 := func(scheduler string) float64 {
			return mustRun(t, configure(t, "timers", scheduler, machine.Machine{Procs: n, Sockets: 2}, "duration=2s/P")).Latency.P99
		}
		if stock, magpie := p99("stock"), p99("magpie"); magpie > 1.25*stock {
			t.Errorf("%d Ps: the p99 is %.3g s, and %.3g on stock", n, magpie, stock)
		}
	}
}

func TestTheMachineHasItsPrice(t *testing.T) {
	rate := func(box machine.Machine, change func(*machine.Costs)) float64 {
		c := configure(t, "forkjoin", "stock", box, "batches=200", "producers=4", "misses=100", "lifetime=5us")
		change(&c.Costs)
		return mustRun(t, c).Throughput
	}
	same := func(*machine.Costs) {}
	plain := rate(procs(8), same)
	for name, got := range map[string]float64{
		"four sockets": rate(machine.Machine{Procs: 8, Sockets: 4}, same),
		"SMT":          rate(machine.Machine{Procs: 8, SMT: 2}, same),
		"two cores":    rate(machine.Machine{Procs: 8, Cores: 2}, same),
		"a quota":      rate(machine.Machine{Procs: 8, Quota: 1}, same),
		"dear steals":  rate(procs(8), func(c *machine.Costs) { c[machine.StealNear] = 50e3 }),
	} {
		if got > 0.93*plain {
			t.Errorf("with %s it does %.0f a second, and without %.0f", name, got, plain)
		}
	}
}

func TestCollectionsKeepToTheHeapGoal(t *testing.T) {
	const allocate = "heap: 16MiB, goroutines: {main: [go x 4], x: [alloc 128MiB]}"
	for _, n := range []int{1, 2, 8} {
		// 512 MiB at GOGC=100 is a cycle for each 16 MiB, or fewer as what is new survives.
		if r := mustRun(t, configure(t, allocate, "stock", procs(n))); r.Collections < 20 || r.Collections > 40 || r.LongestPause == 0 || r.Shares.Marking < 0.1 {
			t.Errorf("at %d Ps: %d collections, a pause of %v s, and %v of the time marking", n, r.Collections, r.LongestPause, r.Shares.Marking)
		}
	}
}

func TestStarvedOperationsCount(t *testing.T) {
	r := mustRun(t, configure(t, "hogs", "go1.1", procs(2)))
	if r.Unfinished == 0 || r.Latency.Median < 1 {
		t.Errorf("%d are unfinished, and the median is %v s", r.Unfinished, r.Latency.Median)
	}
}
