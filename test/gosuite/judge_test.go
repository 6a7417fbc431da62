package gosuite

import (
	"fmt"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/internal/gosuite"
	"github.com/magpie-sched/magpie/internal/gosuite/gotest"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestFailureUnderLoadIsExcusedOnlyIfStockSharesIt(t *testing.T) {
	rig.NeedLinux(t)
	rig.DependOn(t, "testdata")
	var notes strings.Builder
	suite := gosuite.Suite{Runner: gotest.Runner{Magpie: rig.Magpie(t)}, Progress: &notes}
	faults := fmt.Sprint(suite.RunJobs(t.Context(), []gotest.Job{{Package: "./testdata/underload"}}))
	if strings.Count(faults, "fails on Magpie") != 1 || !strings.Contains(faults, "TestFailsOnMagpie fails on Magpie") {
		t.Errorf("expected only TestFailsOnMagpie among the faults: %s", faults)
	}
	if !strings.Contains(notes.String(), "TestFailsOnBoth passes alone, and fails on stock Go under the same load") {
		t.Errorf("expected an excuse for TestFailsOnBoth in the notes:\n%s", &notes)
	}
	if count := strings.Count(notes.String(), "repeating all packages"); count != 1 {
		t.Errorf("the suite ran %d times on stock Go, expected 1", count)
	}
}
