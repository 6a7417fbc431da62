//go:build linux

package top

import (
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/magpie-sched/magpie/internal/live"
	"github.com/magpie-sched/magpie/internal/top"
	"github.com/magpie-sched/magpie/internal/topology"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

// favoured returns a command for one P on one CPU, with a priority that makes
// the machine's other work count for little.
func favoured(t *testing.T, args ...string) *exec.Cmd {
	needRoot(t, "to raise a priority")
	allowed, cpu := &topology.Read().Allowed, 0
	for !allowed.Has(cpu) {
		cpu++
	}
	// Where Linux groups processes by session, it is the session's priority that counts.
	const script = `renice --priority -15 $$ >/dev/null && { [ ! -e /proc/self/autogroup ] || echo -15 >/proc/self/autogroup; } && exec taskset -c "$@"`
	cmd := rig.Command(t, "", "sh", append([]string{"-c", script, "sh", strconv.Itoa(cpu)}, args...)...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return withProcs(1, cmd)
}

// waitForUncontendedReport returns the first report of an interval in which s, which
// is CPU-bound on one CPU, had that CPU almost to itself. The wait ignores the verdict.
func waitForUncontendedReport(t *testing.T, s *subject) (r *top.Report) {
	t.Helper()
	waitUntil(t, func() (bool, string) {
		r = s.report()
		return r.Kernel.Used >= 0.93, r.Text(80)
	})
	return r
}

// expectVerdict ignores HypervisorSteal, which no test controls.
func expectVerdict(t *testing.T, r *top.Report, want ...live.Cause) {
	t.Helper()
	var got []live.Cause
	for _, f := range r.Causes {
		if f.Cause != live.HypervisorSteal {
			got = append(got, f.Cause)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got causes %v, expected %v\n%s", got, want, r.Text(80))
	}
}

func TestHogIsToldFromOverload(t *testing.T) {
	for load, want := range map[string]live.Cause{"hogs": live.CPUHog, "crowd": live.Overload} {
		t.Run(load, func(t *testing.T) {
			expectVerdict(t, waitForUncontendedReport(t, start(t, favoured(t, stripped(t), load))), want)
		})
	}
}

func TestHealthyProcessMeetsNoisyNeighbours(t *testing.T) {
	s := start(t, favoured(t, stripped(t), "lone"))
	expectVerdict(t, waitForUncontendedReport(t, s))
	start(t, favoured(t, stock(t), "hogs"))
	expectVerdict(t, s.report(), live.Neighbour)
}

func TestLightLoadWaitsForNoisyNeighbours(t *testing.T) {
	for range 4 {
		start(t, favoured(t, stock(t), "hogs"))
	}
	expectVerdict(t, start(t, favoured(t, stripped(t), "requests")).report(), live.Neighbour)
}

func TestTooManyPsAreNotTakenForNeighbours(t *testing.T) {
	s := start(t, withProcs(4, favoured(t, stripped(t), "hogs")))
	expectVerdict(t, waitForUncontendedReport(t, s), live.OwnThreads)
}

func TestQuotaIsToldFromHogsAndNeighbours(t *testing.T) {
	inquota := rig.BuildStock(t, "../inquota")
	if out, err := exec.Command(inquota, "1", "true").CombinedOutput(); err != nil {
		rig.Unavailable(t, "%s", out)
	}
	for name, args := range map[string][]string{"magpie": {stripped(t), "hogs"}, "stock": {stock(t), "hogs"}} {
		t.Run(name, func(t *testing.T) {
			s := start(t, withProcs(2, rig.Command(t, "", inquota, append([]string{"0.1"}, args...)...)))
			expectVerdict(t, s.report(), live.Quota)
		})
	}
}

func TestStockProcessShowsTheKernelsSide(t *testing.T) {
	s := start(t, favoured(t, stock(t), "hogs"))
	expectVerdict(t, waitForUncontendedReport(t, s), live.Saturated)
	wantText(t, rig.Output(t, s.top("--interval=200ms")), "built with stock Go", "'magpie build' would add", "waited for a CPU", "Quota", "Hypervisor")
}
