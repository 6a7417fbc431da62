package harm

import (
	"reflect"
	"slices"
	"testing"
)

func TestShrinkKeepsOnlyWhatTheLossNeeds(t *testing.T) {
	newSpec := func() Spec {
		return Spec{Procs: 16, Parts: []Part{
			{Template: "timers", Counts: map[string]int{"timers": 9}},
			{Template: "fanout", Counts: map[string]int{"jobs": 640, "parents": 3}},
			{Template: "hogs", Counts: map[string]int{"hogs": 5}},
		}}
	}
	original := newSpec()
	got, err := Shrink(original, func(s Spec) (bool, error) {
		return s.Procs >= 2 && slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Counts["jobs"] >= 20 }), nil
	})
	want := Spec{Procs: 2, Parts: []Part{{Template: "fanout", Counts: map[string]int{"jobs": 20, "parents": 1}}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v), want %+v", got, err, want)
	}
	if !reflect.DeepEqual(original, newSpec()) {
		t.Errorf("Shrink modified its argument: %+v", original)
	}
}

// Go 1.1 has no preemption, so hogs starve timers there whatever Magpie's scheduler does.
func TestShrinkIsolatesASimulatedLoss(t *testing.T) {
	backend := Simulator{Candidate: "go1.1"}
	spec := Spec{Procs: 4, Parts: []Part{
		{"sleeppoll", "poll", map[string]int{"pollers": 2}, map[string]string{"period": "1ms"}},
		{"timers", "timer", map[string]int{"timers": 8}, map[string]string{"period": "10ms", "work": "10us"}},
		{"hogs", "hog", map[string]int{"hogs": 8}, map[string]string{"compute": "cpu"}},
	}}
	losses, err := FindLosses(t.Context(), backend, spec.Case())
	index := slices.IndexFunc(losses, func(l Loss) bool { return l.Subject == "timer" })
	if err != nil || index < 0 {
		t.Fatalf("got %v (%v); expected a loss of the timers", losses, err)
	}
	got, err := Shrink(spec, func(s Spec) (bool, error) { return HasLoss(t.Context(), backend, s.Case(), losses[index]) })
	if err != nil || got.Procs >= spec.Procs || !slices.Equal(got.TemplateNames(), []string{"timers", "hogs"}) {
		t.Errorf("got %+v (%v); expected timers and hogs on fewer Ps", got, err)
	}
}
