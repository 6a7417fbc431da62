package counters_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
)

// metrics lists all that Magpie adds to runtime/metrics.
var metrics = append(counters.Table[:], counters.Others[:]...)

func TestEveryKeyHasARow(t *testing.T) {
	for key, c := range counters.Table {
		if c.Name == "" {
			t.Errorf("key %d has no row", key)
		}
	}
}

func TestRowsSuitRuntimeMetrics(t *testing.T) {
	// The format of metrics.Description.Name, narrowed to its conventions.
	const word = `[a-z]+(-[a-z]+)*`
	format := regexp.MustCompile(`^/magpie(/` + word + `)+:` + word + `([*/]` + word + `)*$`)
	for _, c := range metrics {
		if !format.MatchString(c.Name) {
			t.Errorf("the name %q is malformed", c.Name)
		}
		if !strings.HasSuffix(c.Doc, ".") {
			t.Errorf("%s: %q is not a sentence", c.Name, c.Doc)
		}
	}
}

// Prometheus writes each separator as an underscore, so names must differ in
// more than those.
func TestNamesAreUnique(t *testing.T) {
	flatten := strings.NewReplacer("/", "_", "-", "_", ":", "_")
	seen := make(map[string]string)
	for _, c := range metrics {
		flat := flatten.Replace(c.Name)
		if other, ok := seen[flat]; ok {
			t.Errorf("%q collides with %q", c.Name, other)
		}
		seen[flat] = c.Name
	}
}

func TestInSeconds(t *testing.T) {
	for _, c := range metrics {
		if _, unit, _ := strings.Cut(c.Name, ":"); c.InSeconds() != (unit == "seconds") {
			t.Errorf("%s: InSeconds is %t", c.Name, c.InSeconds())
		}
	}
}
