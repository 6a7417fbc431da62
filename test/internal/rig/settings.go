package rig

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/magpie-sched/magpie/sched/settings"
)

// otherValues returns a few ways to set s to something other than its default.
func otherValues(s settings.Setting) (items []string) {
	values, unit := []int64{s.Min, min(max(4*s.Default, 4), s.Max)}, ""
	switch {
	case s.Kind == settings.Duration:
		values[0], unit = max(s.Default/4, s.Min), "ns"
	case s.Kind.Words() != "":
		values = append(values, 1)
	}
	for _, value := range slices.Compact(values) {
		if value != s.Default {
			items = append(items, fmt.Sprintf("%s=%d%s", s.Name, value, unit))
		}
	}
	return items
}

// EachSetting returns values of MAGPIE that each change one setting, and that
// together change them all.
func EachSetting() (items []string) {
	for _, s := range settings.Table {
		items = append(items, otherValues(s)...)
	}
	return items
}

// RandomSettings returns a value of MAGPIE that changes about half of them.
func RandomSettings(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var items []string
	for _, s := range settings.Table {
		if others := otherValues(s); random.IntN(2) == 0 {
			items = append(items, others[random.IntN(len(others))])
		}
	}
	return strings.Join(items, ",")
}
