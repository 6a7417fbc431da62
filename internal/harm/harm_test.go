package harm

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

const batchSize = 60

var magpie = Simulator{Candidate: "magpie"}

// assertLosses expects losses in exactly the given metrics, which are sorted.
func assertLosses(t *testing.T, backend Backend, c Case, expected ...string) {
	t.Run(fmt.Sprintf("%s.%dp", c.Name, c.Procs), func(t *testing.T) {
		t.Parallel()
		losses, err := FindLosses(t.Context(), backend, c)
		if err != nil {
			t.Fatal(err)
		}
		var metrics []string
		for _, loss := range losses {
			metrics = append(metrics, string(loss.Metric))
			t.Logf("%s %s: %.4g on stock, %.4g on the candidate, ratio %.2f", loss.Metric, loss.Subject, loss.Baseline, loss.Candidate, loss.Ratio())
		}
		slices.Sort(metrics)
		if metrics = slices.Compact(metrics); !slices.Equal(metrics, expected) {
			t.Errorf("losses in %q, expected in %q", metrics, expected)
		}
	})
}

func readRegressions(t *testing.T) (cases []Case) {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no workloads in testdata (%v)", err)
	}
	for _, path := range paths {
		c, err := ReadCase(path)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

func generateBatch() (cases []Case) {
	for seed := range uint64(batchSize) {
		cases = append(cases, Generate(seed+1, 1, 64).Case())
	}
	return cases
}

func TestStockAgainstStockHasNoLoss(t *testing.T) {
	for _, c := range append(generateBatch(), readRegressions(t)...) {
		assertLosses(t, NewControl(), c)
	}
}

// knownLosses has the metrics in which a program of the batch breaks the promise.
// docs/promises.md describes their kinds.
var knownLosses = map[string][]string{
	"seed12": {"memory"},
	"seed13": {"memory"},
	"seed17": {"throughput"},
	"seed19": {"cpu", "stream-rate"},
	"seed20": {"awaited-rate"},
	"seed31": {"stream-rate"},
	"seed33": {"cpu"},
	"seed34": {"memory"},
	"seed39": {"awaited-rate"},
	"seed40": {"other-rate"},
	"seed59": {"memory"},
}

// A program that is cured fails too, until its entry is removed.
// To inspect a failure: go run ./internal/harm/search -show -seed N
func TestGeneratedProgramsHaveNoNewLoss(t *testing.T) {
	for _, c := range generateBatch() {
		assertLosses(t, magpie, c, knownLosses[c.Name]...)
	}
}

func TestRegressionsHaveNoLoss(t *testing.T) {
	for _, c := range readRegressions(t) {
		assertLosses(t, magpie, c)
	}
}
