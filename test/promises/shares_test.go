package promises

import (
	"fmt"
	"strings"
	"testing"
)

func newCompetition(stream, load string, params ...string) scenario {
	params = append([]string{"stream=" + stream, "load=" + load}, params...)
	return scenario{file: "competition", params: strings.Join(params, " "), procCounts: []int{1, 2, 3, 8}}
}

const saturatingLoads = "network timers channels spawns"

func TestHogsKeepAThirdBesideSaturatingShortWork(t *testing.T) {
	p := readPromise(t)
	bound := p.requireNumber("1/3")
	measure := func(r run) measurement { return expectAtLeast("share of the hogs", r.getShare("measured_hog"), bound) }
	for load := range strings.FieldsSeq(saturatingLoads) {
		p.check(newCompetition("hog_per_p", load, "work=150us"), measure)
	}
	newCompetition("hog_per_p", "channels").checkControl(t, "stock", measure)
}

// What the clients gain over stock Go's order is what ran ahead of the load. The
// gaps put their demand on both sides of each limit.
func TestShortWorkKeepsToItsBudget(t *testing.T) {
	p := readPromise(t)
	burst := p.requireSeconds("40 ms")
	newMeasure := func(limit float64) func(run) measurement {
		return func(r run) measurement {
			gain := r.getShare("client") - r.rerun("rank=off").getShare("client")
			return expectAtMost("share gained by short work", gain, limit*(1+burst/r.Seconds))
		}
	}
	measureOther, measureBatch := newMeasure(p.requireNumber("2/7")), newMeasure(p.requireNumber("8/17"))
	newClients := func(load string, gap int) scenario {
		return newCompetition("clients", load, fmt.Sprintf("gap=%dus", gap), "work=150us", "duration=500ms")
	}
	for _, gap := range []int{1000, 700, 200} {
		p.check(newClients("producers", gap), measureOther)
	}
	for _, gap := range []int{450, 100} {
		p.check(newClients("hogs", gap), measureBatch)
	}
	// The budget has no switch, so the control is a load that allows more.
	newCompetition("clients", "hogs", "gap=600us", "work=150us", "duration=2s").checkControl(t, "magpie", measureOther)
}

func TestBackgroundGetsItsShare(t *testing.T) {
	p := readPromise(t)
	share, tolerance := p.requireNumber("1/32"), p.requireNumber("1/3")
	measure := func(r run) measurement {
		return measurement{"share of a P", r.getCPUs("background_hog"), share * (1 - tolerance), share * (1 + tolerance)}
	}
	for _, load := range []string{"hogs", "network", "everything"} {
		p.check(newCompetition("background_hog", load, "work=150us"), measure)
	}
	newCompetition("background_hog", "hogs").checkControl(t, "stock", measure)
}
