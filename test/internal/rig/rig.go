// Package rig is what the tests under test/ share: the magpie command, built
// once from this checkout, and programs built and run with it.
package rig

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// scratch holds the binaries, which outlive the test that first asks for them.
var scratch string

// Main is the body of TestMain in each package that uses Magpie or Build.
func Main(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "magpie-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// Root returns the top folder of the checkout.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := root()
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

var root = sync.OnceValues(func() (string, error) {
	dir, err := output(exec.Command("go", "list", "-m", "-f", "{{.Dir}}"))
	return strings.TrimSpace(dir), err
})

// Magpie returns the path of the magpie command.
func Magpie(t testing.TB) string {
	t.Helper()
	top := Root(t)
	DependOn(t, filepath.Join(top, "cmd"), filepath.Join(top, "internal"), filepath.Join(top, "sched"))
	return buildOnce(t, "go", filepath.Join(top, "cmd", "magpie"), nil)
}

// Build compiles the main package in dir with magpie build and the given
// flags, and returns the binary. Tests that ask for the same build share it.
func Build(t testing.TB, dir string, flags ...string) string {
	t.Helper()
	DependOn(t, dir)
	return buildOnce(t, Magpie(t), dir, flags)
}

// BuildStock is Build with the go command.
func BuildStock(t testing.TB, dir string, flags ...string) string {
	t.Helper()
	DependOn(t, dir)
	return buildOnce(t, "go", dir, flags)
}

// builds maps a command line to the function that runs it once.
var builds sync.Map

func buildOnce(t testing.TB, tool, dir string, flags []string) string {
	t.Helper()
	if scratch == "" {
		t.Fatal("TestMain must call rig.Main")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	build, _ := builds.LoadOrStore(fmt.Sprintf("%q %q %q", tool, dir, flags), sync.OnceValues(func() (string, error) {
		folder, err := os.MkdirTemp(scratch, "") //nolint:usetesting // Later tests share the binary.
		if err != nil {
			return "", err
		}
		binary := filepath.Join(folder, filepath.Base(dir))
		cmd := exec.Command(tool, append([]string{"build", "-o", binary}, flags...)...)
		cmd.Dir = dir
		_, err = output(cmd)
		return binary, err
	}))
	binary, err := build.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// DependOn makes go test drop its cached result when a file below dirs
// changes. It notes what a test opens, but not what the test's children do.
func DependOn(t testing.TB, dirs ...string) {
	t.Helper()
	for _, dir := range dirs {
		if err := filepath.WalkDir(dir, func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
}
