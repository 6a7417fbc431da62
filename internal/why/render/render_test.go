package render

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// largest is a report with all that an input can put in one, under a given name.
func largest(name string) *why.Report {
	r := &why.Report{
		Duration: 1, Procs: 64, Wait: 800, Warnings: []string{name, name, name, name}, Limits: []string{"limits"},
		Inputs: []why.Input{{Name: name}}, Log: &why.Log{},
		Trace: &why.Trace{Busy: []float64{1}, Blocks: []why.Block{{Kind: name, Function: name}}, Waits: why.Waits{Total: 800, Max: 1}},
	}
	var parties []why.Party
	for range 10 {
		parties = append(parties, why.Party{Function: name, Wait: 1, Stack: []stack.Frame{{Function: name, File: name}}})
		r.Log.Processes = append(r.Log.Processes, why.Process{Name: name})
		r.Profiles = append(r.Profiles, why.Profile{Kind: "cpu", Uses: []why.Use{{Name: name, Function: name, Victim: name}}})
	}
	timeline := &why.Timeline{End: 50, Procs: make([][]why.Span, 60)}
	for i := range 3000 {
		timeline.Procs[i/50] = append(timeline.Procs[i/50], why.Span{Start: float64(i % 50), End: float64(i%50 + 1), Function: name})
	}
	for cause := range why.NumCauses {
		r.Causes = append(r.Causes, why.Blame{
			Cause: cause, Wait: 100, Culprits: parties, Victims: parties, Worst: &why.Episode{Victim: name, Culprit: name, Timeline: timeline},
		})
	}
	r.OverTime.Add(0, 1, &why.Shares{1, 1, 1, 1, 1, 1, 1, 1})
	r.Conclude()
	return r
}

var hostile = strings.Repeat("<script>\x1b[2J\n\u202e{{.}} ", 300)

func TestSummaryFitsAScreen(t *testing.T) {
	for _, name := range []string{"main.f", hostile} {
		r := largest(name)
		c, err := why.Compare(r, r)
		if err != nil {
			t.Fatal(err)
		}
		for _, summary := range []string{Summary(r), ComparisonSummary(c)} {
			if strings.Count(summary, "\n") > screenHeight || strings.ContainsAny(summary, "\x1b\u202e") {
				t.Errorf("too long, or not plain:\n%s", summary)
			}
			for line := range strings.SplitSeq(summary, "\n") {
				if utf8.RuneCountInString(line) > screenWidth {
					t.Errorf("too wide: %s", line)
				}
			}
		}
	}
}

func TestPageIsSmallAndInert(t *testing.T) {
	r := largest(hostile)
	c, err := why.Compare(r, r)
	if err != nil {
		t.Fatal(err)
	}
	var single, compared strings.Builder
	if err := Page(&single, r); err != nil {
		t.Fatal(err)
	}
	if err := ComparisonPage(&compared, c); err != nil {
		t.Fatal(err)
	}
	for _, page := range []string{single.String(), compared.String()} {
		if len(page) > 5e6 || strings.Contains(page, "<script") || strings.Contains(page, "NaN") {
			t.Errorf("the page has %d bytes, or a script or NaN", len(page))
		}
	}
}
