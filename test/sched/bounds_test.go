//go:build linux

package sched

import (
	"encoding/json"
	"math"
	"testing"
)

// Results give times in seconds.
const (
	us = 1e-6
	ms = 1e-3
	// livenessTimeout is far longer than a busy machine delays a thread.
	livenessTimeout = 5.0
)

// results are what a scenario reports, its /magpie/ metrics included.
type results map[string]float64

func parseResults(t *testing.T, output string) (parsed results) {
	t.Helper()
	if err := json.Unmarshal([]byte(output), &parsed); err != nil {
		t.Fatalf("%v: %q", err, output)
	}
	return parsed
}

// A bound is the range in which a result is expected.
type bound struct {
	name      string
	low, high float64
}

func between(name string, low, high float64) bound { return bound{name, low, high} }
func atMost(name string, high float64) bound       { return between(name, math.Inf(-1), high) }
func atLeast(name string, low float64) bound       { return between(name, low, math.Inf(1)) }
func exactly(name string, value float64) bound     { return between(name, value, value) }

// assertWithin runs the scenario once, and expects it to succeed and keep each bound.
func assertWithin(t *testing.T, r run, bounds ...bound) {
	t.Helper()
	got := r.getResults(t)
	for _, b := range bounds {
		got.assertBound(t, r, b, true)
	}
}

// assertOutside is for a control, which shows that the bound can be broken.
func assertOutside(t *testing.T, r run, b bound) {
	t.Helper()
	r.getResults(t).assertBound(t, r, b, false)
}

func (got results) assertBound(t *testing.T, r run, b bound, isExpectedWithin bool) {
	t.Helper()
	value, ok := got[b.name]
	if !ok {
		t.Fatalf("%v: no result %q in %v", r, b.name, got)
	}
	if isWithin := value >= b.low && value <= b.high; isWithin != isExpectedWithin {
		t.Errorf("%v: %s = %.4g; within [%.4g, %.4g] is %t, expected %t", r, b.name, value, b.low, b.high, isWithin, isExpectedWithin)
	} else {
		t.Logf("%v: %s = %.4g", r, b.name, value)
	}
}
