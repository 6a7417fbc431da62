//go:build linux

package watch

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func promtool(t *testing.T, input string, args ...string) {
	if _, err := exec.LookPath("promtool"); err != nil {
		rig.Unavailable(t, "needs promtool, from Debian's package prometheus")
	}
	cmd := exec.Command("promtool", args...)
	cmd.Dir, cmd.Stdin = filepath.Join(rig.Root(t), "deploy"), strings.NewReader(input)
	rig.Output(t, cmd)
}

func TestRules(t *testing.T) {
	promtool(t, "", "test", "rules", "rules_test.yml")
	for _, rule := range regexp.MustCompile(`alert: (\w+)`).FindAllStringSubmatch(deployed(t, "rules.yml"), -1) {
		if !strings.Contains(deployed(t, "rules_test.yml"), "- alertname: "+rule[1]+"\n") {
			t.Errorf("%s has no test", rule[1])
		}
	}
}

func TestDashboardQueriesFindData(t *testing.T) {
	needRoot(t)
	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	check(t, json.Unmarshal([]byte(deployed(t, "dashboard.json")), &dashboard))
	victim, _ := starve(t, rig.Build(t, "subject"), "hogs")
	w := watch(t, []*child{victim}, "--per-p", "--webhook", newInbox(t, 0).URL)
	p := w.waitFor(1, "magpie_p_dispatches_total")
	promtool(t, string(p), "check", "metrics")
	if bound := regexp.MustCompile(`le="[^"]+"`).FindString(deployed(t, "rules.yml")); p.values("magpie_go_short_wait_seconds_bucket", bound) == nil {
		t.Errorf("the rules rely on a bucket with %s", bound)
	}

	server := rig.Prometheus{Config: fmt.Sprintf("scrape_configs: [{job_name: magpie, scrape_interval: 250ms, static_configs: [{targets: [%q]}]}]", w.address)}.Start(t)
	variables := strings.NewReplacer("$instance", ".*", "$program", "subject", "$__rate_interval", "1m")
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			// This process has no quota and no steals, so those need only be valid.
			mayBeEmpty := strings.Contains(target.Expr, "_quota_") || strings.Contains(target.Expr, "_steal_cost_")
			waitUntil(t, "there is data for "+target.Expr, func() bool {
				answer := get(t, "http://"+server+"/api/v1/query?query="+url.QueryEscape(variables.Replace(target.Expr)))
				return mayBeEmpty || strings.Contains(answer, `"value":`)
			})
		}
	}
}

// podSpec returns the DaemonSet's arguments, and its capabilities as setpriv names them.
func podSpec(t *testing.T) (args, capabilities []string) {
	type container struct {
		Args     []string
		Security struct{ Capabilities struct{ Add []string } } `yaml:"securityContext"`
	}
	var set struct {
		Spec struct {
			Template struct {
				Spec struct{ Containers []container }
			}
		}
	}
	check(t, yaml.Unmarshal([]byte(deployed(t, "daemonset.yml")), &set))
	c := set.Spec.Template.Spec.Containers[0]
	for _, key := range []string{"AmbientCapabilities", "CapabilityBoundingSet"} {
		if want := "\n" + key + "=CAP_" + strings.Join(c.Security.Capabilities.Add, " CAP_") + "\n"; !strings.Contains(deployed(t, "magpie-watch.service"), want) {
			t.Errorf("the unit lacks %q", want)
		}
	}
	return c.Args, strings.Fields(strings.ToLower(strings.Join(c.Security.Capabilities.Add, " ")))
}

// as returns the words that run a command as a user, with only some capabilities.
func as(user string, capabilities ...string) []string {
	set := strings.Join(append([]string{"-all"}, capabilities...), ",+")
	return []string{"setpriv", "--reuid", user, "--regid", user, "--clear-groups", "--no-new-privs", "--bounding-set", set, "--inh-caps", set, "--ambient-caps", set}
}

// public copies a binary to where any user can run it.
func public(t *testing.T, binary string) string {
	dir := t.TempDir()
	check(t, os.Chmod(filepath.Dir(dir), 0o755))
	rig.Output(t, exec.Command("install", "-m", "755", binary, dir))
	return filepath.Join(dir, filepath.Base(binary))
}

func TestDeployedPrivilegeIsEnoughAndTheLeast(t *testing.T) {
	needRoot(t)
	const owner, service, root = "61001", "61002", "0"
	args, granted := podSpec(t)
	magpie := public(t, rig.Magpie(t))
	subject := append(as(owner), "env", "GOMAXPROCS=1", public(t, rig.Build(t, "subject")), "quiet")
	c := start(t, subject...)
	// Kubernetes would fill these in. A later --listen overrides the pod's.
	args = strings.Fields(strings.NewReplacer("$(POD_IP)", "127.0.0.1", "$(NODE_NAME)", "node1").Replace(strings.Join(args, " ")))
	args = slices.Concat([]string{magpie}, args, []string{"--interval=100ms", "--pid", c.pid()})
	watch(t, []*child{c}).waitFor(1, "magpie_gomaxprocs") // so the export is written

	seen := func(user string, capabilities ...string) (sides []string) {
		w := launch(t, append(as(user, capabilities...), args...)...)
		defer w.stop()
		p := w.scrape()
		for side, has := range map[string]bool{
			"go": p.sum("magpie_gomaxprocs") > 0, "proc": p.values("magpie_kernel_runs_total") != nil,
			"ebpf": p.values("magpie_kernel_wait_seconds_count") != nil, "perf": p.sum("magpie_perf_available", "migrations") > 0,
		} {
			if has {
				sides = append(sides, side)
			}
		}
		if slices.Contains(sides, "ebpf") == strings.Contains(w.log(), "averages in /proc") {
			t.Errorf("with %v it logged\n%s", sides, w.log())
		}
		return sides
	}
	for _, user := range []string{service, root} {
		if sides := seen(user, granted...); len(sides) != 4 {
			t.Errorf("user %s sees only %v", user, sides)
		}
	}
	// This limit, like a container's seccomp filter, leaves the export no descriptor.
	confined := start(t, append([]string{"prlimit", "--fsize=0"}, subject...)...)
	launch(t, slices.Concat(as(service, granted...), args, []string{"--pid", confined.pid()})...).waitFor(2, "magpie_gomaxprocs")

	if sides := seen(owner); !slices.Contains(sides, "go") || !slices.Contains(sides, "proc") || slices.Contains(sides, "ebpf") {
		t.Errorf("the process's own user, with no capability, sees %v", sides)
	}
	for i, capability := range granted {
		rest := slices.Delete(slices.Clone(granted), i, i+1)
		if capability == "sys_ptrace" {
			out, err := rig.Command(t, "", "setpriv", slices.Concat(as(service, rest...)[1:], args, []string{"--listen=127.0.0.1:0"})...).CombinedOutput()
			if err == nil || !strings.Contains(string(out), "CAP_SYS_PTRACE") {
				t.Errorf("without %s: %v\n%s", capability, err, out)
			}
		} else if sides := seen(service, rest...); len(sides) == 4 {
			t.Errorf("%s is not needed", capability)
		}
	}
}
