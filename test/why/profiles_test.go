package why_test

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

// totals returns the seconds in each column of a profile.
func totals(t *testing.T, file string) []float64 {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	p, err := profile.ParseData(data)
	if err != nil {
		t.Fatal(err)
	}
	sums := make([]float64, len(p.SampleType))
	for _, s := range p.Sample {
		for i, value := range s.Value {
			sums[i] += float64(value) / 1e9
		}
	}
	return sums
}

func TestAgreesWithGoToolTrace(t *testing.T) {
	for _, shape := range []string{"hog-spin", "burst-spawn", "gc-allocate", "syscall-sleep", "stw-stacks"} {
		t.Run(shape, func(t *testing.T) {
			// In a live trace a stall can make generations overlap, and go tool trace then moves events.
			trace := decompressTrace(t, getStoredTrace(t, shape))
			theirs, ours := trace+".theirs", trace+".ours"
			if err := os.WriteFile(theirs, []byte(rig.Output(t, exec.Command("go", "tool", "trace", "-pprof=sched", trace))), 0o600); err != nil {
				t.Fatal(err)
			}
			a := ask(t, trace, theirs, "--pprof", ours)
			if kind := a.Profiles[0].Kind; kind != "scheduler" {
				t.Errorf("go tool trace's profile is taken for a %s profile", kind)
			}
			for _, total := range totals(t, ours) {
				if math.Abs(total-a.Wait) > 1e-4*a.Wait {
					t.Errorf("%s: a column of the profile has %v of %v", shape, total, a.Wait)
				}
			}
			got, want := a.Wait-a.Trace.Unfinished-a.Trace.FirstWaits, totals(t, theirs)[1]
			if math.Abs(got-want) > 0.01*want {
				t.Errorf("%s: waiting between runs is %v, want %v", shape, got, want)
			}
		})
	}
}

func TestJoinsCPUProfile(t *testing.T) {
	dir := t.TempDir()
	a := ask(t, record(t, "hog-library", "-profiles", dir, "-for", "1s"), filepath.Join(dir, "cpu"))
	if use := a.Profiles[0].Uses[0]; use.Name != "program" || use.Function != "main.digest" || use.Caused < a.Wait/2 {
		t.Errorf("the largest use of CPU is %+v, with %v of waiting in all", use, a.Wait)
	}
	if culprit := a.Causes[0].Culprits[0]; culprit.Profiled["cpu"] == 0 {
		t.Errorf("the culprit has no CPU time: %+v", culprit)
	}
}

func TestTellsProfilesApart(t *testing.T) {
	dir := t.TempDir()
	trace := record(t, "contended", "-profiles", dir)
	for _, kind := range []string{"block", "mutex"} {
		p := ask(t, trace, filepath.Join(dir, kind)).Profiles[0]
		if p.Kind != kind || p.Uses[0].Name != "main.contend" {
			t.Errorf("the %s profile gives %+v", kind, p)
		}
	}
	for want, inputs := range map[string][]string{
		"says nothing of scheduling": {trace, filepath.Join(dir, "heap")},
		"beside an execution trace":  {filepath.Join(dir, "block")},
	} {
		out, err := rig.Command(t, "", rig.Magpie(t), append([]string{"why"}, inputs...)...).CombinedOutput()
		if err == nil || !strings.Contains(string(out), want) {
			t.Errorf("want an error with %q, got %v: %s", want, err, out)
		}
	}
}
