// Package modules makes go test ./... cover the nested modules, which the
// pattern alone leaves out.
package modules

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestGoroutine(t *testing.T) { testModule(t, "go", "goroutine") }

func TestGoroutineOnMagpie(t *testing.T) {
	rig.NeedLinux(t)
	t.Setenv("MAGPIE", "")
	if out := testModule(t, rig.Magpie(t), "goroutine", "-v"); strings.Contains(out, "--- SKIP") {
		t.Error("a test that needs Magpie did not find it")
	}
}

func TestBench(t *testing.T) {
	rig.NeedLinux(t)
	testModule(t, "go", "bench")
}

// testModule runs a module's tests with go or magpie, and returns their output.
func testModule(t *testing.T, tool, name string, flags ...string) string {
	dir := filepath.Join(rig.Root(t), name)
	rig.DependOn(t, dir)
	if out, err := exec.Command("go", "-C", dir, "list", "-deps", "-test", "./...").CombinedOutput(); err != nil {
		rig.Unavailable(t, "cannot load the module and download what it requires: %v\n%s", err, out)
	}
	cmd := exec.Command(tool, append([]string{"test", fmt.Sprint("-short=", testing.Short()), "./..."}, flags...)...)
	cmd.Dir = dir
	out := rig.Output(t, cmd)
	t.Log(out)
	return out
}
