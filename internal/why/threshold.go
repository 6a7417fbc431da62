package why

import (
	"errors"
	"fmt"
	"time"

	"github.com/magpie-sched/magpie/internal/report"
)

// Thresholds are the bounds that fail a CI job. A nil one is not checked.
type Thresholds struct {
	Unhealthy bool
	P99, Max  *time.Duration
	Waiting   *float64
}

// Check returns an error that names each bound that r exceeds.
func (t Thresholds) Check(r *Report) error {
	var errs []error
	if t.Unhealthy && !r.Healthy {
		errs = append(errs, errors.New("the program is not healthy"))
	}
	if t.Waiting != nil && r.Waiting() > *t.Waiting {
		errs = append(errs, fmt.Errorf("%.3g goroutines waited on average, over the threshold of %g", r.Waiting(), *t.Waiting))
	}
	check := func(name string, wait float64, bound *time.Duration) {
		if bound != nil && wait > bound.Seconds() {
			errs = append(errs, fmt.Errorf("the %s wait is %s, over the threshold of %v", name, report.Seconds(wait), *bound))
		}
	}
	if r.Trace != nil {
		check("p99", r.Trace.Waits.P99, t.P99)
		check("longest", r.Trace.Waits.Max, t.Max)
	} else if t.P99 != nil || t.Max != nil {
		errs = append(errs, errors.New("a log does not show single waits: give a trace, or use --fail-waiting"))
	}
	return errors.Join(errs...)
}
