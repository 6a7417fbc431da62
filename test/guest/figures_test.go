//go:build linux && amd64

package guest

import (
	"math"
	"testing"

	"github.com/magpie-sched/magpie/test/guest/plan"
)

// figures judges the output of one probe.
type figures struct {
	t   *testing.T
	run string
	of  plan.Figures
}

func sum(all ...figures) figures {
	total := figures{all[0].t, all[0].run, plan.Figures{}}
	for _, f := range all {
		for name, value := range f.of {
			total.of[name] += value
		}
	}
	return total
}

func (f figures) within(name string, least, most float64) {
	f.t.Helper()
	if got, ok := f.of[name]; !ok || got < least || got > most {
		f.t.Errorf("%s: %s is %v (reported: %t), want %v to %v", f.run, name, got, ok, least, most)
	}
}

func (f figures) are(want plan.Figures) {
	f.t.Helper()
	for name, value := range want {
		f.within(name, value, value)
	}
}

func (f figures) positive(names ...string) {
	f.t.Helper()
	for _, name := range names {
		f.within(name, 1, math.Inf(1))
	}
}

// share bounds how often something was so, out of the times that it was looked at.
func (f figures) share(name string, least, most float64) {
	f.t.Helper()
	yes, all := f.of[name+": yes"], f.of[name]
	if all == 0 || yes < least*all || yes > most*all {
		f.t.Errorf("%s: %s in %v of %v, want a share of %v to %v", f.run, name, yes, all, least, most)
	}
}

func (f figures) always(names ...string) {
	f.t.Helper()
	for _, name := range names {
		f.share(name, 1, 1)
	}
}
