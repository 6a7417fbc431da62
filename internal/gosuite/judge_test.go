package gosuite

import (
	"errors"
	"testing"

	"github.com/magpie-sched/magpie/internal/gosuite/gotest"
)

func TestFindExcuse(t *testing.T) {
	var (
		passes = gotest.Tally{Passed: isolatedRunCount}
		flakes = gotest.Tally{Passed: isolatedRunCount - 1, Failed: 1}
		fails  = gotest.Tally{Failed: isolatedRunCount}
		notRun = gotest.Tally{}
	)
	for name, test := range map[string]struct {
		output                                  string
		stockAlone, magpieAlone, stockUnderLoad gotest.Tally
		excused                                 bool
	}{
		"fails alone on both":             {"too slow", fails, fails, notRun, true},
		"fails under load on both":        {"too slow", passes, passes, fails, true},
		"fails under load only on Magpie": {"too slow", passes, passes, passes, false},
		"not run under load on stock":     {"too slow", passes, passes, notRun, false},
		"fails alone only on Magpie":      {"too slow", passes, fails, fails, false},
		"flakes alone on Magpie":          {"too slow", passes, flakes, fails, false},
		"only flakes on stock":            {"too slow", flakes, fails, fails, false},
		"cannot be run again":             {"too slow", notRun, notRun, notRun, false},
		"crashed once":                    {"fatal error: bad g status", passes, passes, fails, false},
	} {
		alone := map[gotest.Scheduler]gotest.Tally{gotest.Stock: test.stockAlone, gotest.Magpie: test.magpieAlone}
		excuse := findExcuse(test.output,
			func(on gotest.Scheduler) gotest.Tally { return alone[on] },
			func() gotest.Tally { return test.stockUnderLoad })
		if (excuse != "") != test.excused {
			t.Errorf("%s: the excuse is %q, expected excused=%v", name, excuse, test.excused)
		}
	}
}

func TestJudgeWantsTestsRunAndNothingBroken(t *testing.T) {
	hang := errors.New("hung")
	passed := gotest.Result{Tests: gotest.Tests{"TestA": {Passed: 1}}}
	skipped := gotest.Result{Tests: gotest.Tests{"TestB": {Skipped: 1}}}
	if err := (Suite{}).judge(t.Context(), []gotest.Result{passed, {Broken: hang}}, nil); !errors.Is(err, hang) {
		t.Errorf("a broken package: %v", err)
	}
	if (Suite{}).judge(t.Context(), []gotest.Result{skipped}, nil) == nil {
		t.Error("a suite in which nothing ran passes")
	}
	if err := (Suite{}).judge(t.Context(), []gotest.Result{passed, skipped}, nil); err != nil {
		t.Error(err)
	}
}
