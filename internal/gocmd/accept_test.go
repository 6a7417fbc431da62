package gocmd

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/internal/overlay"
)

// changedToolchain selects a GOROOT that holds just the files which Magpie
// reads, with a change to schedinit.
func changedToolchain(t *testing.T) {
	t.Helper()
	env, err := readGoEnv(t.Context(), "go")
	if err != nil {
		t.Fatal(err)
	}
	goroot := t.TempDir()
	copyFile := func(file string) ([]byte, error) {
		text, err := overlay.FromGOROOT(env.GOROOT)(file)
		if err != nil {
			return nil, err
		}
		text = bytes.Replace(text, []byte("func schedinit() {"), []byte("func schedinit() { _ = 0"), 1)
		name := filepath.Join(goroot, "src", file)
		return text, errors.Join(os.MkdirAll(filepath.Dir(name), 0o750), os.WriteFile(name, text, 0o600))
	}
	if _, err := overlay.TakeFingerprint(copyFile); err != nil {
		t.Fatal(err)
	}
	if err := overlay.CheckEdits(copyFile); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", filepath.Join(env.GOROOT, "bin"))
	t.Setenv("GOTOOLCHAIN", "local")
	t.Setenv("GOROOT", goroot)
}

func TestAcceptNeedsTheTrialToPass(t *testing.T) {
	if runtime.GOOS != "linux" && os.Getenv("CI") != "true" {
		t.Skip("a trial needs Linux")
	}
	changedToolchain(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	trials := 0
	accept := func(verdict error) (string, error) {
		return Accept(t.Context(), func(_ context.Context, env []string) error {
			if trials++; !slices.Contains(env, trialVar+"=1") {
				t.Errorf("the trial could not build with %q", env)
			}
			return verdict
		})
	}

	failure := errors.New("TestSomething failed")
	if _, err := accept(failure); !errors.Is(err, failure) {
		t.Fatalf("after a failed trial: %v", err)
	}
	for _, want := range []string{"Accepted go1", "already builds"} {
		if outcome, err := accept(nil); err != nil || !strings.Contains(outcome, want) {
			t.Fatalf("got %q, %v; want %q", outcome, err, want)
		}
	}
	if trials != 2 {
		t.Errorf("ran %d trials, want 2", trials)
	}
}
