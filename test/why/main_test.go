// Package why_test plants causes of waiting in a real program, and checks what
// "magpie why" makes of them.
package why_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// An answer is the JSON output, as another program would read it.
type answer struct {
	Format   int
	Healthy  bool
	Wait     float64 `json:"wait_seconds"`
	Duration float64 `json:"duration_seconds"`
	Samples  int
	Warnings []string
	Causes   []struct {
		Cause             string
		Wait              float64 `json:"wait_seconds"`
		Culprits, Victims []struct {
			Function string
			Profiled map[string]float64 `json:"profile_seconds"`
		}
	}
	Trace struct {
		CutOff             bool    `json:"cut_off"`
		Unfinished         float64 `json:"unfinished_wait_seconds"`
		FirstWaits         float64 `json:"first_wait_seconds"`
		Preempted, Yielded struct{ Count int }
		Blocks             []struct {
			Kind, Function string
			Idle           bool
		} `json:"blocks_over_10ms"`
	}
	Log struct {
		Processes []struct{ Steals *struct{ Searches int } }
	}
	Profiles []struct {
		Kind string
		Uses []struct {
			Name, Function string
			Caused         float64 `json:"caused_wait_seconds"`
		}
	}
}

func ask(t *testing.T, args ...string) (a answer) {
	t.Helper()
	out := rig.Output(t, rig.Command(t, "", rig.Magpie(t), append([]string{"why", "--json"}, args...)...))
	if err := json.Unmarshal([]byte(out), &a); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return a
}

const plantedDir = "testdata/planted"

// planted prepares the stock build of the program, on two Ps.
func planted(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	rig.NeedLinux(t)
	cmd := rig.Command(t, "", rig.BuildStock(t, plantedDir), args...)
	cmd.Env = append(cmd.Env, "GOMAXPROCS=2")
	return cmd
}

func record(t *testing.T, shape string, flags ...string) (trace string) {
	t.Helper()
	trace = filepath.Join(t.TempDir(), "trace")
	rig.Output(t, planted(t, append(flags, "-trace", trace, shape)...))
	return trace
}
