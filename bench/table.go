package main

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// A table prints each row as soon as it is measured.
type table struct {
	out      io.Writer
	markdown bool

	rows    []summary
	targets int
	ratios  []float64 // of the rows that have a target, shares aside
	missed  []string
}

func (t *table) row(cells ...any) {
	format := "%-10s %-14s %-4s %-21s %9s %9s %7s %13s %7s %s"
	if t.markdown {
		format = strings.Repeat("| %s ", len(cells)) + "|"
	}
	fmt.Fprintln(t.out, strings.TrimSpace(fmt.Sprintf(format, cells...)))
}

func (t *table) header() {
	t.row("group", "workload", "cpus", "metric", "stock", "magpie", "ratio", "95% interval", "target", "")
	if t.markdown {
		fmt.Fprintln(t.out, "|---|---|---|---|--:|--:|--:|--:|--:|---|")
	}
}

func (t *table) add(s summary) {
	t.rows = append(t.rows, s)
	least, verdict := "-", ""
	if s.least > 0 {
		least = number(s.least)
		t.targets++
		if !s.isShare() {
			t.ratios = append(t.ratios, s.ratio)
		}
	}
	if s.missed() {
		verdict = "MISSED"
		t.missed = append(t.missed, fmt.Sprintf("%s %s %s %.3f<%g", s.run.workload, s.run.cpus, s.metric, s.ratio, s.least))
	}
	t.row(s.group, s.run.workload, s.run.cpus, s.metric, number(s.stock), number(s.magpie),
		number(s.ratio), number(s.low)+".."+number(s.high), least, verdict)
}

// verdict closes the table, and returns an error that names each missed target.
func (t *table) verdict() error {
	fmt.Fprintf(t.out, "\n%d of %d targets met.", t.targets-len(t.missed), t.targets)
	if len(t.ratios) > 0 {
		fmt.Fprintf(t.out, " The geometric mean of their ratios is %.3f.", geometricMean(t.ratios))
	}
	fmt.Fprintln(t.out)
	if len(t.missed) > 0 {
		return fmt.Errorf("missed: %s", strings.Join(t.missed, ", "))
	}
	return nil
}

func number(x float64) string {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return "-"
	case x >= 100:
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.2f", x)
}
