package topology

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestParseSet(t *testing.T) {
	for list, want := range map[string][]int{
		"0": {0}, "1-3,63-64,900": {1, 2, 3, 63, 64, 900}, "4094-99999999999": {4094, 4095},
		"": nil, "5000": nil, "1,3-2": nil, "1,,2": nil, "-1": nil, "1-": nil, "0x1": nil,
	} {
		s := Set{1 << 7}
		if ok := s.Parse([]byte(list)); !slices.Equal(members(&s), want) || ok != (want != nil) || s.Count() != len(want) {
			t.Errorf("%q gives %v, %v; want %v", list, members(&s), ok, want)
		}
	}
}

func FuzzParseSet(f *testing.F) {
	f.Add("0-3,8,4000-5000")
	f.Fuzz(func(t *testing.T, list string) {
		var s, again Set
		s.Parse([]byte(list))
		spelt := strings.ReplaceAll(strings.Trim(fmt.Sprint(members(&s)), "[]"), " ", ",")
		if again.Parse([]byte(spelt)); again != s {
			t.Errorf("%q and %q differ", list, spelt)
		}
	})
}
