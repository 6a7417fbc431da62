// Package mutate checks that tests detect faults which are injected into source
// files by textual replacement. The files on disk stay as they are.
//
// Mutations inside function bodies share one build of each test package. In its
// overlay, the function starts with a mutated copy of its body that an environment
// variable selects, so such a function can have no label. Any other mutation, as of
// a constant, gets a build of its own.
package mutate

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// A Mutation is an injected fault, and the test that must detect it. Paths are
// relative to the working directory.
type Mutation struct {
	Name     string
	File     string
	Old, New string // Old must occur exactly once in File
	Package  string // the directory of the test; empty for the working directory
	Test     string // its full name, as in TestParent/subtest
	Expected string // text that its output must contain as it fails
}

// Run runs a parallel subtest of t for each mutation. It skips under -short.
func Run(t *testing.T, mutations []Mutation) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds mutated test binaries")
	}
	builds, err := planBuilds(mutations)
	if err != nil {
		t.Fatal(err)
	}
	for _, b := range builds {
		binary := compile(t, b)
		for _, index := range b.indexes {
			t.Run(mutations[index].Name, func(t *testing.T) {
				t.Parallel()
				if err := checkDetection(t, binary, index, mutations[index]); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

// compile returns the path of the test binary of b.
func compile(t *testing.T, b *build) string {
	t.Helper()
	directory := t.TempDir()
	writeFile := func(name string, content []byte) string {
		path := filepath.Join(directory, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	replacements := map[string]string{}
	for path, file := range b.files {
		replacements[path] = writeFile(fmt.Sprint(len(replacements), ".go"), []byte(file.render()))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": replacements})
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(directory, "mutant.test")
	cmd := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", binary, "-overlay", writeFile("overlay.json", overlay))
	cmd.Dir = b.directory
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("mutated source does not build: %v\n%s", err, output)
	}
	return binary
}

func checkDetection(t *testing.T, binary string, index int, m Mutation) error {
	pattern := "^" + strings.ReplaceAll(regexp.QuoteMeta(m.Test), "/", "$/^") + "$"
	cmd := exec.CommandContext(t.Context(), binary, "-test.timeout=5m", "-test.run="+pattern)
	cmd.Dir, cmd.Env = m.Package, append(os.Environ(), selectorVariable+"="+strconv.Itoa(index))
	output, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(output), m.Expected) {
		return fmt.Errorf("%s did not fail with %s:\n%s", m.Test, m.Expected, output)
	}
	t.Logf("%s", output)
	return nil
}
