package gosuite

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/magpie-sched/magpie/internal/gosuite/gotest"
)

// isolatedRunCount is how often a failed test is repeated alone on one scheduler.
const isolatedRunCount = 3

// crash matches a fatal runtime error or a data race, which load cannot explain.
var crash = regexp.MustCompile(`fatal error: |SIGSEGV|SIGQUIT|DATA RACE`)

// judge returns the failures in results that stock Go does not share.
// runStockSuite repeats all the jobs on stock Go, which recreates their load.
// It is called at most once.
func (s Suite) judge(ctx context.Context, results []gotest.Result, runStockSuite func() []gotest.Result) error {
	runStockSuite = sync.OnceValue(runStockSuite)
	var faults []error
	var total gotest.Tally
	for jobIndex, r := range results {
		faults = append(faults, r.Broken)
		total.Add(r.Tests.Total())
		for _, name := range r.Tests.Failures() {
			runAlone := func(on gotest.Scheduler) gotest.Tally {
				return s.Test(ctx, on, r.Only(name, isolatedRunCount)).Tests.Around(name)
			}
			runStockUnderLoad := func() gotest.Tally { return runStockSuite()[jobIndex].Tests[name] }
			if excuse := findExcuse(r.Tests.Around(name).Output, runAlone, runStockUnderLoad); excuse != "" {
				s.progressf("note: %s %s %s:\n%s", r.Package, name, excuse, r.Tests[name].Output)
			} else {
				faults = append(faults, fmt.Errorf("%s %s fails on Magpie:\n%s", r.Package, name, r.Tests.Around(name).Output))
			}
		}
	}
	s.progressf("In %d packages, tests and subtests: %v", len(results), total)
	if err := errors.Join(faults...); err != nil || total.Passed > 0 {
		return err
	}
	return errors.New("no test passed")
}

// findExcuse says how stock Go shares a test's failure, or returns "" if it does
// not. Passing alone is not sufficient: a scheduler's faults appear under load.
func findExcuse(output string, runAlone func(gotest.Scheduler) gotest.Tally, runStockUnderLoad func() gotest.Tally) string {
	if stock := runAlone(gotest.Stock); stock.Failed > 0 && stock.Passed == 0 {
		return "fails on stock Go on this machine too"
	}
	if !crash.MatchString(output) && runAlone(gotest.Magpie).Passed == isolatedRunCount && runStockUnderLoad().Failed > 0 {
		return "passes alone, and fails on stock Go under the same load too"
	}
	return ""
}
