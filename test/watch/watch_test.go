//go:build linux

package watch

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/prometheus/procfs"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestEBPFAgreesWithSchedstat(t *testing.T) {
	needRoot(t)
	c := start(t, rig.Build(t, "subject"), "http")
	w := watch(t, []*child{c}, "--overhead=100")
	w.waitFor(5000, "magpie_kernel_runs_total")
	c.tell("rest")
	p := w.waitFor(w.scrape().sum("magpie_ebpf_on_seconds_total")+0.5, "magpie_ebpf_on_seconds_total")
	for probed, summed := range map[string]string{
		"magpie_kernel_wait_seconds_sum": "magpie_kernel_delay_seconds_total", "magpie_kernel_wait_seconds_count": "magpie_kernel_runs_total",
	} {
		ratio := p.sum(probed) / p.sum(summed)
		t.Logf("%s is %.4f of %s, which is %g", probed, ratio, summed, p.sum(summed))
		if !(math.Abs(ratio-1) < 0.05) {
			t.Error("want it within 5%")
		}
	}
}

func TestProbesRestWhileThreadsSwitchTooOften(t *testing.T) {
	needRoot(t)
	c := start(t, rig.BuildStock(t, "subject"), "switch")
	// The whole machine's switches count towards eBPF's budget too, so this watcher
	// gets a copy of /proc/stat, in which other programs add none.
	const script = `cat /proc/stat >"$0" && mount --bind "$0" /proc/stat && exec "$@"`
	w := launch(t, "unshare", "--mount", "sh", "-c", script, t.TempDir()+"/stat",
		rig.Magpie(t), "watch", "--interval=100ms", "--pid="+c.pid(), "--overhead=0.02")
	p := w.waitFor(1, "magpie_cpu_seconds_total")
	seen := p.sum("magpie_kernel_wait_seconds_count") / p.sum("magpie_kernel_runs_total")
	counted := p.sum("magpie_perf_events_total", "context_switches") / p.sum("magpie_kernel_runs_total")
	if !(seen > 0 && seen < 0.7 && counted < 0.7) || !strings.Contains(w.log(), "eBPF is off for") {
		t.Errorf("eBPF saw %.2f of the switches, and perf %.2f", seen, counted)
	}
	c.tell("rest")
	w.waitFor(p.sum("magpie_ebpf_on_seconds_total")+1, "magpie_ebpf_on_seconds_total")
	w.waitFor(1, "magpie_perf_available", "context_switches")
}

// TestStarvationAlertsAndResolves has the third, a noisy neighbour.
func TestAHogAndAQuotaAreToldApart(t *testing.T) {
	inquota := rig.BuildStock(t, filepath.Join(rig.Root(t), "test", "inquota"))
	if out, err := exec.Command(inquota, "1", "true").CombinedOutput(); err != nil {
		rig.Unavailable(t, "%s", out)
	}
	// The same hogs run under each limit. The greatest weight, in either version
	// of cgroups, keeps the machine's other work from being their noisy neighbour.
	const script = `echo $$ >"$1"; cd "$QUOTA_CGROUP"
		if [ -e cpu.weight ]; then echo 10000 >cpu.weight; else echo 262144 >cpu.shares; fi
		GOMAXPROCS=1 exec "$0" hogs`
	for cause, cpus := range map[string]float64{"cpu-hog": 2, "quota": 0.1} {
		t.Run(cause, func(t *testing.T) {
			pidFile := t.TempDir() + "/pid"
			start(t, inquota, fmt.Sprint(cpus), "sh", "-c", script, rig.Build(t, "subject"), pidFile)
			pid, err := os.ReadFile(pidFile)
			check(t, err)
			const causes = "magpie_cause_seconds_total"
			p := watch(t, nil, "--interval=500ms", "--pid="+strings.TrimSpace(string(pid))).waitFor(2, causes)
			throttled := p.sum("magpie_quota_throttled_seconds_total") > 0
			if p.sum(causes, cause) < p.sum(causes)*2/3 || p.sum("magpie_quota_cpus") != cpus || throttled != (cause == "quota") {
				t.Errorf("got\n%s", p)
			}
		})
	}
}

func TestEveryGoProcessIsFound(t *testing.T) {
	w := watchAll(t, rig.Build(t, "subject"), 3, "--interval=100ms")
	w.waitFor(3, "magpie_process_info", `program="subject"`)

	// A stock process joins the namespace, and leaves it.
	late := start(t, "nsenter", "--pid", "--target", strconv.Itoa(w.pidInside()), rig.BuildStock(t, "subject"), "quiet")
	p := w.waitFor(1, "magpie_process_info", `slot="3"`, `magpie_version=""`)
	if p.sum("magpie_watch_processes") != 4 || len(p.values("magpie_kernel_wait_seconds_count")) != 4 {
		t.Errorf("want the four subjects alone, each with eBPF:\n%s", p)
	}
	late.stop()
	waitUntil(t, "it is dropped", func() bool { return w.scrape().sum("magpie_watch_processes") == 3 })
}

// watchAll starts a watcher of every Go process, in a PID namespace that holds
// only it and some quiet subjects.
func watchAll(t testing.TB, subject string, count int, flags ...string) *watcher {
	needRoot(t)
	input := t.TempDir() + "/input" // never written, and never at its end
	const script = `mkfifo "$3"; for i in $(seq $2); do "$1" quiet <>"$3" & done; shift 3; sleep 0.5; exec "$@"`
	return launch(t, slices.Concat([]string{
		"unshare", "--pid", "--mount-proc", "--kill-child", "sh", "-c", script, "sh", subject, strconv.Itoa(count), input, rig.Magpie(t), "watch",
	}, flags)...)
}

// pidInside returns our number for the watcher that watchAll started.
func (w *watcher) pidInside() int {
	all, err := procfs.AllProcs()
	check(w.t, err)
	for _, p := range all {
		if stat, err := p.Stat(); err == nil && stat.PPID == w.Process.Pid {
			return p.PID
		}
	}
	w.t.Fatal("the watcher has exited")
	return 0
}
