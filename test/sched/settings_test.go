//go:build linux

package sched

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestBadSettingPrintsOneLineAndTheProgramRunsOn(t *testing.T) {
	for item, want := range map[string]string{
		"slise=1ms":               `"slise=1ms" in MAGPIE: no such setting`,
		"slice=1ns":               `"slice=1ns" in MAGPIE: the value is too small`,
		"lifo=maybe":              `"lifo=maybe" in MAGPIE: want on or off`,
		"a\nb\x1b[2J\xff":         `"a?b?[2J?" in MAGPIE: no such setting`,
		strings.Repeat("x", 5000): `"` + strings.Repeat("x", 64) + `" in MAGPIE: no such setting`,
	} {
		r := newRun(1, "identity").with("adaptive=off," + item + ",slice=300us")
		end := r.runToExit(t)
		if want = "magpie: ignoring " + want + "\n"; end.stderr != want || end.status != 0 {
			t.Fatalf("wait status %#x and %q, want 0 and %q", end.status, end.stderr, want)
		}
		if got := parseResults(t, end.stdout); got["on Magpie"] != 1 || got["slice"] != 300*us {
			t.Errorf("the good settings beside %.20q were lost: %v", item, got)
		}
	}
}

func TestSetuidProgramIgnoresTheVariable(t *testing.T) {
	if os.Geteuid() != 0 {
		rig.Unavailable(t, "needs root, to give a file to another user")
	}
	const nobody = 65534
	r := newRun(1, "identity").with("off")
	program, err := os.ReadFile(r.buildBinary(t))
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "fixture")
	if err := errors.Join(os.WriteFile(binary, program, 0o700), os.Chown(binary, nobody, -1), os.Chmod(binary, 0o700|os.ModeSetuid)); err != nil {
		rig.Unavailable(t, "cannot make a setuid file: %v", err)
	}
	got := parseResults(t, rig.Output(t, r.newCommand(t, binary)))
	if got["effective user"] != nobody {
		rig.Unavailable(t, "needs a temporary directory in which setuid takes effect")
	}
	if got["on Magpie"] != 1 {
		t.Error("MAGPIE=off was obeyed")
	}
}
