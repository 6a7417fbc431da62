package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/goproxytest"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs the scripts in testdata/script against an installed magpie.
// They share the user's build cache, as each new set of flags compiles the runtime.
func TestScripts(t *testing.T) {
	if runtime.GOOS != "linux" {
		unavailable(t, "the scripts run what they build, which needs Linux")
	}
	bin := filepath.Join(t.TempDir(), "program files")
	output(t, exec.Command("go", "build", "-o", filepath.Join(bin, "magpie"), "."))

	var goEnv map[string]string
	query := exec.Command("go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOPROXY", "GOSUMDB", "GONOSUMDB", "CGO_ENABLED")
	if err := json.Unmarshal([]byte(output(t, query)), &goEnv); err != nil {
		t.Fatal(err)
	}
	proxy, err := goproxytest.NewServer(filepath.Join("testdata", "mod"), "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Close)
	checkout, err := filepath.Abs(filepath.Join("..", ".."))
	if err != nil {
		t.Fatal(err)
	}

	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			for name, value := range goEnv {
				env.Setenv(name, value)
			}
			env.Setenv("PATH", bin+string(filepath.ListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("GOTOOLCHAIN", "local")
			env.Setenv("TEST_PROXY", proxy.URL)
			env.Setenv("CHECKOUT", checkout)
			env.Values[testKey{}] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"need": need, "hello": hello},
	})
}

type testKey struct{}

// need skips the script unless the machine has something:
//
//	need cgo
//	need goVERSION    which also sets $TOOLCHAIN to its GOROOT
func need(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value(testKey{}).(testscript.T)
	if args[0] == "cgo" {
		if ts.Getenv("CGO_ENABLED") != "1" {
			unavailable(t, "needs a C compiler")
		}
		return
	}
	cmd := exec.Command("go", "env", "GOROOT")
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN="+args[0], "GOROOT=")
	goroot, err := cmd.Output()
	if err != nil {
		unavailable(t, fmt.Sprintf("needs to download %s: %v", args[0], err))
	}
	ts.Setenv("TOOLCHAIN", strings.TrimSpace(string(goroot)))
}

// hello writes a module with a tiny program, also called hello, in a folder.
func hello(ts *testscript.TestScript, _ bool, args []string) {
	dir := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(dir, 0o750))
	ts.Check(os.WriteFile(filepath.Join(dir, "go.mod"), []byte("module hello\n\ngo 1.25\n"), 0o600))
	ts.Check(os.WriteFile(filepath.Join(dir, "hello.go"), []byte(helloSource), 0o600))
}

const helloSource = `package main

var greeting = "hello"

func main() { println(greeting) }
`

// unavailable skips a test, or fails it in CI, which is meant to have everything.
func unavailable(t interface {
	Skip(...any)
	Fatal(...any)
}, reason string) {
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, &stderr)
	}
	return string(out)
}
