package settings_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/sched/settings"
)

type rejection struct{ item, reason string }

func apply(v settings.Values, text string) (settings.Values, []rejection) {
	var rejected []rejection
	v.Apply(text, func(item, reason string) { rejected = append(rejected, rejection{item, reason}) })
	return v, rejected
}

type changes map[settings.Key]int64

var accepted = []struct {
	text    string
	off     bool
	changes changes
}{
	{"", false, nil},
	{" , ,,", false, nil},
	{"off", true, nil},
	{"off,on", false, nil},
	{"rank=off,off", true, changes{settings.Rank: 0}},
	{"rank=0,lifo=off", false, changes{settings.Rank: 0, settings.LIFO: 0}},
	{"rank=0,rank=1,lifo=0,lifo=on", false, nil},
	{"slice=30000ns", false, changes{settings.Slice: 30e3}},
	{"slice=50us", false, changes{settings.Slice: 50e3}},
	{"slice=50\u00b5s", false, changes{settings.Slice: 50e3}},
	{"slice=50\u03bcs", false, changes{settings.Slice: 50e3}},
	{"slice=1ms,slice=2ms", false, changes{settings.Slice: 2e6}},
	{"maxslice=1s", false, changes{settings.MaxSlice: 1e9}},
	{"crowd=010", false, changes{settings.Crowd: 10}},
	{"\tcrowd = 3 , chaos=7\r\n", false, changes{settings.Crowd: 3, settings.Chaos: 7}},
}

func TestApplyAccepts(t *testing.T) {
	for _, test := range accepted {
		want := settings.Defaults()
		want.Off = test.off
		for key, value := range test.changes {
			want.Of[key] = value
		}
		if got, rejected := apply(settings.Defaults(), test.text); got != want || rejected != nil {
			t.Errorf("%q gave %v and rejected %q, want %v", test.text, got, rejected, want)
		}
	}
}

const (
	unknown      = "no such setting"
	tooSmall     = "the value is too small"
	tooLarge     = "the value is too large"
	wantSwitch   = "want on or off"
	wantNumber   = "want a whole number"
	wantDuration = "want a whole number of ns, us, ms or s"
)

var refused = []rejection{
	{"slise=1ms", unknown},
	{"Slice=1ms", unknown},
	{"=1", unknown},
	{"off=1", unknown},
	{"rank", wantSwitch},
	{"rank=2", wantSwitch},
	{"rank=off=on", wantSwitch},
	{"crowd=", wantNumber},
	{"crowd=-1", wantNumber},
	{"crowd=3ms", wantNumber},
	{"slice=200", wantDuration},
	{"slice=ms", wantDuration},
	{"slice=1.5ms", wantDuration},
	{"slice=1m", wantDuration},
	{"slice=0s", tooSmall},
	// Each of these would be in range if it wrapped at 64 bits.
	{"crowd=18446744073709551617", tooLarge},
	{"slice=18446744074s", tooLarge},
}

func TestApplyRejects(t *testing.T) {
	want := settings.Defaults()
	want.Of[settings.Slice], want.Of[settings.LIFO] = 1e6, 0
	for _, bad := range refused {
		got, rejected := apply(settings.Defaults(), "slice=1ms, "+bad.item+" ,lifo=off")
		if got != want || !slices.Equal(rejected, []rejection{bad}) {
			t.Errorf("%q gave %v and rejected %q, want %v and %q", bad.item, got, rejected, want, bad.reason)
		}
	}
}

// The runtime reads its settings before it can allocate.
func TestApplyDoesNotAllocate(t *testing.T) {
	allocations := testing.AllocsPerRun(10, func() {
		v := settings.Defaults()
		v.Apply("off,slice=1ms,rank=0,crowd=3,crowd=x,slice=2s,typo", func(_, _ string) {})
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func FuzzApply(f *testing.F) {
	for _, test := range accepted {
		f.Add(test.text)
	}
	for _, bad := range refused {
		f.Add("slice=1ms," + bad.item + ",off")
	}
	f.Fuzz(func(t *testing.T, text string) {
		want := settings.Defaults()
		var wantRejected []rejection
		for item := range strings.SplitSeq(text, ",") {
			next, rejected := apply(want, item)
			if rejected != nil && next != want {
				t.Fatalf("rejected %q, but changed %v to %v", item, want, next)
			}
			for key, s := range settings.Table {
				if value := next.Of[key]; value < s.Min || value > s.Max {
					t.Fatalf("%q set %s to %d", item, s.Name, value)
				}
			}
			want, wantRejected = next, append(wantRejected, rejected...)
		}
		if got, rejected := apply(settings.Defaults(), text); got != want || !slices.Equal(rejected, wantRejected) {
			t.Fatalf("together the items gave %v and rejected %q; one by one, %v and %q", got, rejected, want, wantRejected)
		}
	})
}
