package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/magpie-sched/magpie/internal/report"
	"github.com/magpie-sched/magpie/internal/why"
)

// A summary fits a screen of this size.
const (
	screenWidth  = 100
	screenHeight = 36
)

const (
	labelWidth = 11
	// A cause with less of the waiting than this gets no details.
	notable = 0.1
)

// A screen is lines of safe text.
type screen []string

// say adds text, wrapped to at most limit lines, behind a label.
func (s *screen) say(label, text string, limit int) {
	indent := labelWidth
	if label == "" {
		indent = 0
	}
	lines := report.Wrap(report.Plain(text), screenWidth-indent-2)
	if len(lines) > limit {
		lines = lines[:limit]
		lines[limit-1] += " …"
	}
	for _, line := range lines {
		*s = append(*s, fmt.Sprintf("%-*s%s", indent, label, line))
		label = ""
	}
}

func (s *screen) blank() { *s = append(*s, "") }

func (s screen) String() string { return strings.Join(s, "\n") + "\n" }

// Summary is the report on one screen.
func Summary(r *why.Report) string {
	var head, details, foot screen
	head.say("", r.Verdict, 3)
	head.say("", overview(r), 2)
	for _, warning := range r.Warnings[:min(3, len(r.Warnings))] {
		head.say("Warning", warning, 2)
	}
	head.blank()
	for _, f := range facts(r) {
		details.say(f.Label, f.Text, 2)
	}
	foot.say("Not shown", strings.Join(r.Limits, " "), 2)

	// The causes come before the details in the claim on space.
	const fewestDetails = 6
	room := screenHeight - len(head) - len(foot)
	body := causes(r, room-min(len(details), fewestDetails))
	if room -= len(body); len(details) > room {
		details = append(details[:max(0, room-1)], "See --html or --json for the rest.")
	}
	return slices.Concat(head, body, details, foot).String()
}

// causes gives details of as many causes as fit in room, and lists the others.
func causes(r *why.Report, room int) (s screen) {
	var others []string
	for i, b := range r.Causes {
		share := report.Percent(b.Wait / r.Wait)
		block := cause(b, share)
		if i > 0 && (b.Wait < notable*r.Wait || len(s)+len(block)+3 > room) || r.Healthy || others != nil {
			others = append(others, b.Cause.String()+" "+share)
		} else {
			s = append(s, block...)
		}
	}
	if others != nil {
		label := "Also"
		if len(s) == 0 {
			label = "Causes"
		}
		s.say(label, strings.Join(others, ", "), 2)
		s.blank()
	}
	return s
}

func cause(b why.Blame, share string) (s screen) {
	s = append(s, sayf("%s: %v, %s", b.Cause, b.Wait, share))
	s.say("  at fault", parties(b.Culprits, b.Wait), 2)
	s.say("  suffered", parties(b.Victims, b.Wait), 2)
	if b.Worst != nil {
		s.say("  worst", episode(b.Worst), 2)
	}
	s.say("  remedy", b.Remedy, 3)
	s.blank()
	return s
}

func parties(list []why.Party, total float64) string {
	var parts []string
	for _, p := range list[:min(3, len(list))] {
		parts = append(parts, report.Shorten(p.Function, 60)+" "+report.Percent(p.Wait/total))
	}
	return strings.Join(parts, ", ")
}

// ComparisonSummary is a comparison on one screen.
func ComparisonSummary(c *why.Comparison) string {
	var s screen
	for i, r := range []*why.Report{c.Before, c.After} {
		s.say([]string{"Before", "After"}[i], inputs(r)+": "+r.Verdict, 3)
		for _, warning := range r.Warnings[:min(2, len(r.Warnings))] {
			s.say("  warning", warning, 2)
		}
	}
	const row = "%-16s %10s %10s   %s"
	s = append(s, "", fmt.Sprintf(row, "", "before", "after", "change"))
	for _, change := range c.Changes {
		s = append(s, fmt.Sprintf(row, change.Measure, measure(change, change.Before), measure(change, change.After), trend(change)))
	}
	s.blank()
	s.say("", comparisonKey, 2)
	return s.String()
}
