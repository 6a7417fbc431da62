package why

import (
	"strings"
	"testing"
)

func TestMagpieIsNamedOnlyWhereItHelps(t *testing.T) {
	for _, c := range []struct {
		blame    Blame
		onMagpie bool
		named    bool
	}{
		{Blame{Cause: CPUHog, Woken: 1}, false, true},
		{Blame{Cause: CPUHog, Woken: 1}, true, false},
		{Blame{Cause: CPUHog}, false, false}, // a batch job
		{Blame{Cause: Burst}, false, true},
		{Blame{Cause: Overload}, false, false},
		{Blame{Cause: GC}, false, false},
		{Blame{Cause: StopTheWorld}, false, false},
	} {
		c.blame.Wait = 5
		r := Report{Duration: 1, Procs: 2, Wait: 5, Causes: []Blame{c.blame}, OnMagpie: c.onMagpie, Trace: &Trace{Waits: Waits{Total: 5}}}
		r.Conclude()
		if remedy := r.Causes[0].Remedy; r.Healthy || strings.Contains(remedy, "magpie") != c.named {
			t.Errorf("%+v: healthy is %v, and the remedy %q", c, r.Healthy, remedy)
		}
	}
}

func TestBoundsOfHealth(t *testing.T) {
	for _, c := range []struct {
		waits   Waits
		healthy bool
	}{
		{Waits{Total: 7.9, Slow: 0.9, Max: 0.09}, true},
		{Waits{Total: 8.1}, false},
		{Waits{Total: 1.1, Slow: 1.1}, false},
		{Waits{Total: 0.1, Max: 0.1}, false},
	} {
		r := Report{Duration: 10, Procs: 4, Wait: c.waits.Total, Causes: []Blame{{Wait: c.waits.Total}}, Trace: &Trace{Waits: c.waits}}
		if r.Conclude(); r.Healthy != c.healthy {
			t.Errorf("%+v: %s", c.waits, r.Verdict)
		}
	}
}
