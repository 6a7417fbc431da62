// Package calibrate holds the model against real programs: it finds the costs of
// this machine, and the errors that remain.
package calibrate

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/magpie-sched/magpie/internal/kernel"
	"github.com/magpie-sched/magpie/internal/sim"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/model"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// runLimit ends a real run that hangs, or that asks too much.
const runLimit = 5 * time.Minute

// A Rig is package runner, built as stock and as Magpie.
type Rig struct {
	dir      string
	kernel   *kernel.Host
	progress func(status string)
}

// NewRig builds the runner with the go command, and with the given magpie.
func NewRig(ctx context.Context, magpie string, progress func(status string)) (*Rig, error) {
	if runtime.GOOS != "linux" || runtime.NumCPU() < 2 {
		return nil, errors.New("real runs need Linux and two CPUs: run this there, and give its output to --costs anywhere")
	}
	local, err := kernel.Local()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "magpie-sim")
	if err != nil {
		return nil, err
	}
	r := &Rig{dir, local, progress}
	err = errors.Join(
		os.CopyFS(filepath.Join(dir, "internal", "sim"), sim.Sources),
		os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module github.com/magpie-sched/magpie\n\ngo 1.26.0\n"), 0o600))
	for _, build := range [][2]string{{"stock", "go"}, {"magpie", magpie}} {
		if err == nil {
			progress("Building the " + build[0] + " program")
			cmd := exec.CommandContext(ctx, build[1], "build", "-o", build[0], "./internal/sim/runner")
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=off", "GOFLAGS=-buildvcs=false", "GOOS=", "GOARCH=", "MAGPIE_BAKE=")
			_, err = output(cmd)
		}
	}
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close removes the programs.
func (r *Rig) Close() { os.RemoveAll(r.dir) }

func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		complaint, _, _ := strings.Cut(stderr.String(), "\n\n") // not a dump of every goroutine
		return nil, fmt.Errorf("running %s: %w\n%s", filepath.Base(cmd.Path), err, strings.TrimSpace(complaint))
	}
	return out, nil
}

func (r *Rig) ask(ctx context.Context, scheduler string, procs int, env []string, input, answer any, args ...string) error {
	text, err := json.Marshal(input)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, runLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, filepath.Join(r.dir, scheduler), args...)
	cmd.Stdin, cmd.Env = bytes.NewReader(text), append([]string{fmt.Sprint("GOMAXPROCS=", procs)}, env...)
	if text, err = output(cmd); err != nil {
		return errors.Join(ctx.Err(), err)
	}
	return json.Unmarshal(text, answer)
}

// A trial is a program on "stock" or "magpie", which can be run both ways.
type trial struct {
	program   program.Program
	scheduler string
	procs     int
}

// real runs again, twice at most, if the hypervisor took the CPUs away for long
// enough to make the p99.
func (t trial) real(ctx context.Context, r *Rig, seed uint64) (outcome program.Outcome, err error) {
	const attempts, tolerated, tick = 3, 0.01, 10 * time.Millisecond
	t.program.Seed = seed
	for range attempts {
		before := r.stolen()
		if err = r.ask(ctx, t.scheduler, t.procs, nil, t.program, &outcome); err != nil || (r.stolen()-before-tick).Seconds() <= tolerated*outcome.Seconds {
			break
		}
	}
	return outcome, err
}

func (r *Rig) stolen() time.Duration {
	totals, _ := r.kernel.Machine() // Without them, no run is repeated.
	return totals.HypervisorSteal
}

func (t trial) simulated(costs machine.Costs, seed uint64) (program.Outcome, error) {
	t.program.Seed = seed
	scheduler, err := model.ParseScheduler(t.scheduler)
	if err != nil {
		return program.Outcome{}, err
	}
	box := machine.Machine{Procs: t.procs, Sockets: 1, Cores: min(runtime.NumCPU(), machine.MaxCPUs), SMT: 1}
	result, err := model.Run(model.Config{Program: &t.program, Machine: box, Costs: costs, Scheduler: scheduler})
	if err != nil {
		return program.Outcome{}, err
	}
	return result.Outcome, nil
}

// host says what the figures were measured on.
func host() string {
	name := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // The name is only a label.
	if _, rest, ok := strings.Cut(string(info), "model name\t: "); ok {
		name, _, _ = strings.Cut(rest, "\n")
	}
	return fmt.Sprintf("%s, %d CPUs", name, runtime.NumCPU())
}
