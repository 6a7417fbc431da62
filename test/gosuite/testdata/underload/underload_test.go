// Package underload has tests that pass alone and fail in a run of the whole package.
package underload

import (
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
)

var isLoaded bool

func TestStartsLoad(*testing.T) { isLoaded = true }

func TestFailsOnBoth(t *testing.T) {
	if isLoaded {
		t.Fail()
	}
}

func TestFailsOnMagpie(t *testing.T) {
	isMagpieMetric := func(d metrics.Description) bool { return strings.HasPrefix(d.Name, "/magpie/") }
	if isLoaded && slices.ContainsFunc(metrics.All(), isMagpieMetric) {
		t.Fail()
	}
}
