//go:build linux

// Package sched tests programs built with Magpie. Each test runs a scenario of
// ./fixture once, and checks counters and liveness, which hold on a busy machine.
// Package promises has the bounds on time.
package sched

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// A run says how to start a scenario.
type run struct {
	args              []string
	procs             int
	settings, godebug string
	cgo               bool
}

// newRun returns a run of a scenario with default settings on a number of Ps.
func newRun(procs int, args ...string) run { return run{args: args, procs: procs} }

// until makes a load go on until metric reaches goal.
func (r run) until(metric string, goal int) run {
	r.args = append(slices.Clone(r.args), metric, fmt.Sprint(goal))
	return r
}

// underFilter runs the scenario under a seccomp filter that answers call with action.
func (r run) underFilter(call, action string) run {
	r.args = append([]string{"filter-then-exec", call, action}, r.args...)
	return r
}

func (r run) with(settings string) run { r.settings = settings; return r }

func (r run) withGODEBUG(godebug string) run { r.godebug = godebug; return r }

func (r run) withC() run { r.cgo = true; return r }

func (r run) getEnvironment() []string {
	return []string{"MAGPIE=" + r.settings, "GODEBUG=" + r.godebug, fmt.Sprint("GOMAXPROCS=", r.procs)}
}

func (r run) String() string { return strings.Join(append(r.getEnvironment(), r.args...), " ") }

func (r run) buildBinary(t *testing.T) string {
	t.Helper()
	rig.DependOn(t, "fixture", filepath.Join(rig.Root(t), "goroutine"))
	if r.cgo {
		rig.NeedCgo(t)
		return rig.Build(t, "fixture/withc")
	}
	return rig.Build(t, "fixture", "-tags=netgo") // cgo would turn off deadlock detection
}

func (r run) newCommand(t *testing.T, binary string) *exec.Cmd {
	cmd := rig.Command(t, r.settings, binary, r.args...)
	cmd.Env = r.getEnvironment()
	return cmd
}

// getResults runs the scenario, which must succeed.
func (r run) getResults(t *testing.T) results {
	t.Helper()
	return parseResults(t, rig.Output(t, r.newCommand(t, r.buildBinary(t))))
}

// An exit is the output and wait status of a process.
type exit struct {
	stdout, stderr string
	status         syscall.WaitStatus
}

// runToExit runs the scenario, which may fail.
func (r run) runToExit(t *testing.T) exit {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := r.newCommand(t, r.buildBinary(t))
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return exit{stdout.String(), stderr.String(), cmd.ProcessState.Sys().(syscall.WaitStatus)}
}

// forEachProcCount runs f as a subtest with one P, and with Ps that can steal.
func forEachProcCount(t *testing.T, f func(t *testing.T, procs int)) {
	for _, procs := range []int{1, 2} {
		t.Run(fmt.Sprint("procs=", procs), func(t *testing.T) { f(t, procs) })
	}
}

// forEachName runs f as a subtest for each of the names, which spaces separate.
func forEachName(t *testing.T, names string, f func(t *testing.T, name string)) {
	for name := range strings.FieldsSeq(names) {
		t.Run(name, func(t *testing.T) { f(t, name) })
	}
}
