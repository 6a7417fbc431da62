package settings_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/sched/settings"
)

func TestEveryKeyHasASoundRow(t *testing.T) {
	word := regexp.MustCompile(`^[a-z]+$`)
	taken := map[string]bool{"on": true, "off": true}
	defaults := settings.Defaults()
	for key, s := range settings.Table {
		if !word.MatchString(s.Name) || taken[s.Name] {
			t.Errorf("key %d: the name %q is malformed or taken", key, s.Name)
		}
		taken[s.Name] = true
		if s.Default < s.Min || s.Default > s.Max || defaults.Of[key] != s.Default {
			t.Errorf("%s starts at %d, want its default, in range: %+v", s.Name, defaults.Of[key], s)
		}
		if s.Kind == settings.Switch && (s.Min != 0 || s.Max != 1) {
			t.Errorf("%s is a switch, but ranges from %d to %d", s.Name, s.Min, s.Max)
		}
		if !strings.HasSuffix(s.Doc, ".") {
			t.Errorf("%s: %q is not a sentence", s.Name, s.Doc)
		}
	}
}

func TestEveryRangeIsInclusive(t *testing.T) {
	for key, s := range settings.Table {
		for value, valid := range map[int64]bool{s.Min - 1: false, s.Min: true, s.Max: true, s.Max + 1: false} {
			text := fmt.Sprintf("%s=%d", s.Name, value)
			if s.Kind == settings.Duration {
				text += "ns"
			}
			want := settings.Defaults()
			if valid {
				want.Of[key] = value
			}
			if got, rejected := apply(settings.Defaults(), text); got != want || valid != (rejected == nil) {
				t.Errorf("%q gave %v and rejected %q, want %v", text, got, rejected, want)
			}
		}
	}
}
