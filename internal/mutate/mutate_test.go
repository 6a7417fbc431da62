package mutate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fixtureSource = `package fixture

import "testing"

const factor = 2

func multiply(x int) int { return factor * x }

func TestMultiply(t *testing.T) {
	if got := multiply(3); got != 6 {
		t.Fatal("product is", got)
	}
}
`

// writeFixture makes a module, and returns a constructor of its mutations.
func writeFixture(t *testing.T) func(oldText, newText, expected string) Mutation {
	directory := t.TempDir()
	for name, content := range map[string]string{"go.mod": "module fixture\ngo 1.27", "fixture_test.go": fixtureSource} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return func(oldText, newText, expected string) Mutation {
		return Mutation{newText, filepath.Join(directory, "fixture_test.go"), oldText, newText, directory, "TestMultiply", expected}
	}
}

func TestRunAppliesEachMutationAlone(t *testing.T) {
	newMutation := writeFixture(t)
	Run(t, []Mutation{
		newMutation("factor * x", "factor + x", "fixture_test.go:11: product is 5"),
		newMutation("factor * x", "factor - x", "product is -1"),
		newMutation("multiply(3)", "multiply(4)", "fixture_test.go:11: product is 8"),
		newMutation("factor = 2", "factor = 3", "product is 9"),
	})
}

func TestUndetectedMutationIsAnError(t *testing.T) {
	newMutation := writeFixture(t)
	mutations := []Mutation{newMutation("factor * x", "x * factor", ""), newMutation("factor * x", "x", "another failure")}
	builds, err := planBuilds(mutations)
	if err != nil || len(builds) != 1 {
		t.Fatalf("got %d builds and error %v, want one build", len(builds), err)
	}
	binary := compile(t, builds[0])
	for index, m := range mutations {
		if checkDetection(t, binary, index, m) == nil {
			t.Errorf("%q counts as detected", m.Name)
		}
	}
}

func TestOldTextMustOccurOnce(t *testing.T) {
	newMutation := writeFixture(t)
	for _, oldText := range []string{"absent", "factor"} {
		if _, err := planBuilds([]Mutation{newMutation(oldText, "", "")}); err == nil || !strings.Contains(err.Error(), "expected once") {
			t.Errorf("%q: got error %v, want one about the number of matches", oldText, err)
		}
	}
}
