package why_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestPlantedCauses(t *testing.T) {
	for _, want := range []struct{ shape, cause, culprit string }{
		{"hog-spin", "cpu-hog", "main.spin"},
		{"hog-library", "cpu-hog", "main.digest"},
		{"burst-spawn", "burst", "main.fanOut"},
		{"burst-tree", "burst", "main.branch"},
		{"burst-wake", "burst", "main.broadcast"},
		{"burst-timers", "burst", "main.onTheDot"},
		{"overload-sleep", "overload", "main.serve"},
		{"overload-yield", "overload", "main.takeTurns"},
		{"gc-allocate", "gc", "main.allocate"},
		{"gc-forced", "gc", "main.forceGC"},
		{"stw-stacks", "stop-the-world", "main.dumpStacks"},
		{"stw-memstats", "stop-the-world", "main.readStats"},
		{"syscall-sleep", "syscall", "main.sleepInKernel"},
		{"syscall-pipe", "syscall", "main.readByte"},
		{"locked-pair", "locked-thread", "main.lockedEcho"},
		{"locked-workers", "locked-thread", "main.lockedEcho"},
		{"wakeup-timer", "wakeup", "main.tick"},
		{"wakeup-handoff", "wakeup", "main.produce"},
	} {
		t.Run("stored/"+want.shape, func(t *testing.T) {
			a := ask(t, getStoredTrace(t, want.shape))
			a.expectCausesSumToWait(t)
			a.expectFirstCause(t, want.cause, want.culprit)
		})
		t.Run("live/"+want.shape, func(t *testing.T) {
			a := ask(t, record(t, want.shape))
			a.expectCausesSumToWait(t)
			if !a.hasCulprit(want.cause, want.culprit) {
				t.Errorf("expected cause %s with culprit %s, got %+v", want.cause, want.culprit, a.Causes)
			}
		})
	}
}

func (a answer) expectCausesSumToWait(t *testing.T) {
	t.Helper()
	sum := 0.0
	for _, c := range a.Causes {
		sum += c.Wait
	}
	if math.Abs(sum-a.Wait) > 1e-9*a.Wait {
		t.Errorf("the causes add up to %v, expected %v", sum, a.Wait)
	}
}

func (a answer) expectFirstCause(t *testing.T, cause, culprit string) {
	t.Helper()
	if first := a.Causes[0]; first.Cause != cause || first.Culprits[0].Function != culprit {
		t.Errorf("expected cause %s with culprit %s first, got %+v", cause, culprit, a.Causes)
	}
}

func (a answer) hasCulprit(cause, function string) bool {
	for _, c := range a.Causes {
		for _, culprit := range c.Culprits {
			if c.Cause == cause && culprit.Function == function {
				return true
			}
		}
	}
	return false
}

func TestHealthy(t *testing.T) {
	if a := ask(t, getStoredTrace(t, "healthy")); !a.Healthy {
		t.Errorf("not healthy: %+v", a)
	}
}

// With a hog on each P, sleepers are overdue without being runnable.
func TestLateTimers(t *testing.T) {
	if a := ask(t, getStoredTrace(t, "hog-per-p")); a.Healthy || len(a.Warnings) == 0 {
		t.Errorf("no sign of the late timers: %+v", a)
	}
}

func TestPreemptionIsNotYielding(t *testing.T) {
	if got := ask(t, record(t, "hog-spin")).Trace; got.Preempted.Count <= got.Yielded.Count {
		t.Errorf("hogs: %+v", got)
	}
	if got := ask(t, record(t, "overload-yield")).Trace; got.Yielded.Count <= got.Preempted.Count {
		t.Errorf("yielders: %+v", got)
	}
}

func TestBlocks(t *testing.T) {
	blamed := map[string]string{}
	for _, b := range ask(t, record(t, "contended")).Trace.Blocks {
		if blamed[b.Kind] = b.Function; b.Idle {
			blamed[b.Kind] += "idle"
		}
	}
	if blamed["mutex"] != "main.contend" || blamed["sleep"] != "idle" {
		t.Errorf("got %v", blamed)
	}
}

func TestFlightRecorder(t *testing.T) {
	snapshot := filepath.Join(t.TempDir(), "snapshot")
	rig.Output(t, planted(t, "-snapshot", snapshot, "hog-spin"))
	ask(t, snapshot).expectFirstCause(t, "cpu-hog", "main.spin")
}

func TestCutOff(t *testing.T) {
	trace := record(t, "overload-yield", "-for", "2500ms")
	whole := ask(t, trace)
	info, err := os.Stat(trace)
	if err == nil {
		err = os.Truncate(trace, info.Size()-100)
	}
	if err != nil {
		t.Fatal(err)
	}
	cut := ask(t, trace)
	if whole.Trace.CutOff || !cut.Trace.CutOff || len(cut.Warnings) == 0 || cut.Wait <= 0 || cut.Duration >= whole.Duration {
		t.Errorf("whole: %+v\ncut: %+v", whole, cut)
	}
}

func TestLogs(t *testing.T) {
	for name, build := range map[string]func(testing.TB, string, ...string) string{"stock": rig.BuildStock, "magpie": rig.Build} {
		for _, godebug := range []string{"schedtrace=50,gctrace=1", "schedtrace=50,scheddetail=1"} {
			t.Run(name+"/"+godebug, func(t *testing.T) {
				rig.NeedLinux(t)
				cmd := rig.Command(t, "", build(t, plantedDir), "hog-spin")
				cmd.Env = append(cmd.Env, "GOMAXPROCS=2", "GODEBUG="+godebug)
				output, err := cmd.CombinedOutput()
				log := filepath.Join(t.TempDir(), "log")
				if err != nil || os.WriteFile(log, output, 0o600) != nil {
					t.Fatalf("%v: %s", err, output)
				}
				a := ask(t, log)
				hasSteals := slices.ContainsFunc(a.Log.Processes, func(p struct{ Steals *struct{ Searches int } }) bool { return p.Steals != nil })
				if a.Samples < 3 || hasSteals != (name == "magpie") || name == "stock" && (a.Healthy || a.Causes[0].Cause != "cpu-hog") {
					t.Errorf("got %+v from\n%s", a, output)
				}
			})
		}
	}
}
