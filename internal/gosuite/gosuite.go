// Package gosuite runs Go's own tests on the Magpie runtime, and says which
// failures are Magpie's.
package gosuite

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/magpie-sched/magpie/internal/gosuite/gotest"
)

// standardPackages are those whose tests lean on the scheduler, slowest first.
var standardPackages = []string{
	"runtime/...", "net/http", "internal/trace", "net", "time",
	"os/signal", "os/exec", "sync", "context", "testing/synctest", "internal/synctest",
}

// reachesOut reports whether some tests of pkg send to other hosts, even with
// -short. Such a package runs only offline.
func reachesOut(pkg string) bool { return pkg == "net" || pkg == "net/http" }

// Short and Full are the flags of go test for the two depths of a suite.
var (
	Short = []string{"-short", "-timeout=15m"}
	Full  = []string{"-timeout=2h"}
)

// A Suite says which of Go's tests to run, and how.
type Suite struct {
	gotest.Runner
	Packages []string  // patterns; by default, all that lean on the scheduler
	Tests    string    // as for go test -run
	Progress io.Writer // gets a line as each package ends
}

// Run runs Go's tests, as RunJobs does.
func (s Suite) Run(ctx context.Context) error {
	jobs, err := s.jobs(ctx)
	if err != nil {
		return err
	}
	return s.RunJobs(ctx, jobs)
}

// RunJobs runs any module's tests on Magpie. It returns an error if a test
// fails that stock Go passes, with that test's output, or if none passed.
func (s Suite) RunJobs(ctx context.Context, jobs []gotest.Job) error {
	if err := s.Probe(ctx); err != nil {
		return err
	}
	results := s.TestAll(ctx, gotest.Magpie, jobs, s.summarise)
	if err := ctx.Err(); err != nil {
		return err
	}
	// Failed tests are repeated only now, so that no other job runs beside them.
	return s.judge(ctx, results, func() []gotest.Result {
		s.progressf("note: a test failed under load and passes alone; repeating all packages on stock Go")
		return s.TestAll(ctx, gotest.Stock, jobs, func(gotest.Result) {})
	})
}

// jobs gives each package a go command of its own, because -skip would
// otherwise hide the namesakes of an excluded test.
func (s Suite) jobs(ctx context.Context) ([]gotest.Job, error) {
	patterns := s.Packages
	if len(patterns) == 0 {
		patterns = standardPackages
	}
	packages, err := s.List(ctx, patterns)
	if err != nil {
		return nil, err
	}
	unfenced := gotest.CheckOffline()
	if unfenced != nil && slices.ContainsFunc(packages, reachesOut) {
		s.progressf("note: leaving out net and net/http, whose tests contact other hosts; it takes root to fence them in: %v", unfenced)
		packages = slices.DeleteFunc(packages, reachesOut)
	}
	for _, e := range exclusions {
		if slices.Contains(packages, e.pkg) {
			s.progressf("note: leaving out %s %s, which %s: %s", e.pkg, e.test, e.ground, e.reason)
		}
	}
	var jobs []gotest.Job
	for _, pkg := range packages {
		jobs = append(jobs, gotest.Job{Package: pkg, Run: s.Tests, Skip: skipPattern(pkg), Offline: unfenced == nil})
	}
	return jobs, nil
}

func (s Suite) summarise(r gotest.Result) {
	verdict, total := "ok", r.Tests.Total()
	if r.Broken != nil || total.Failed > 0 {
		verdict = "FAIL"
	}
	s.progressf("%-4s %-34s %v in %v", verdict, r.Package, total, r.Elapsed.Round(time.Second))
}

func (s Suite) progressf(format string, args ...any) {
	if s.Progress != nil {
		fmt.Fprintf(s.Progress, format+"\n", args...)
	}
}
