package core

import (
	"slices"
	"testing"
)

func TestProcsBounds(t *testing.T) {
	for _, test := range []struct {
		name                     string
		minProcs, maxProcs, cpus int
		quota                    int64 // in each 100
		lower, upper             int
	}{
		{"the CPUs", 1, 0, 8, 0, 1, 8},
		{"half a CPU", 1, 0, 8, 50, 1, 1},
		{"a quota rounds up", 1, 0, 8, 250, 1, 3},
		{"a quota above the CPUs", 1, 0, 8, 2000, 1, 8},
		{"the settings", 2, 6, 8, 0, 2, 6},
		{"maxprocs adds none", 1, 20, 8, 0, 1, 8},
		{"minprocs beats the quota", 4, 0, 8, 50, 4, 4},
		{"maxprocs beats minprocs", 6, 2, 8, 0, 2, 2},
	} {
		if lower, upper := computeProcsBounds(test.minProcs, test.maxProcs, test.cpus, test.quota, 100); lower != test.lower || upper != test.upper {
			t.Errorf("%s: got %d to %d, want %d to %d", test.name, lower, upper, test.lower, test.upper)
		}
	}
}

func TestDemandIsWeightedByTime(t *testing.T) {
	var d demandAverage
	d.observe(8, second)
	d.observe(0, second+second/4)
	if _, ok := d.take(); ok {
		t.Error("a quarter of a second was enough")
	}
	d.observe(1, 2*second)
	first, _ := d.take()
	d.observe(9, 3*second)
	if next, _ := d.take(); first != 200 || next != 100 {
		t.Errorf("got %d and %d, want 200 and 100", first, next)
	}
}

func TestProcsFollowDemand(t *testing.T) {
	plain := procsRange{min: 1, max: 16}
	for _, test := range []struct {
		name         string
		r            procsRange
		procs        int
		demand, want []int
	}{
		{"up at once", plain, 1, []int{400, 9000}, []int{6, 16}},
		{"down to the recent peak", plain, 16, []int{0, 280, 0, 0, 0, 0}, []int{16, 16, 4, 4, 4, 1}},
		{"a busy period restarts the wait", plain, 8, []int{0, 0, 500, 0, 0}, []int{8, 8, 8, 8, 8}},
		{"cores before siblings", procsRange{min: 1, max: 16, cores: 8}, 2, []int{9000, 9000}, []int{8, 16}},
		{"alike on each node", procsRange{min: 1, max: 16, nodes: 4}, 4, []int{400, 0, 0, 0}, []int{8, 8, 8, 4}},
		{"minprocs", procsRange{min: 3, max: 8}, 8, []int{0, 0, 0}, []int{8, 8, 3}},
		{"a new quota", procsRange{min: 1, max: 2}, 8, []int{9000}, []int{2}},
	} {
		var c procsControl
		var got []int
		for _, demand := range test.demand {
			test.procs = c.chooseNext(test.procs, demand, test.r)
			got = append(got, test.procs)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}

func TestProcsSettleUnderSteadyDemand(t *testing.T) {
	r := procsRange{min: 1, max: 16, cores: 8, nodes: 2}
	for demand := 0; demand < 2000; demand += 5 {
		for start := r.min; start <= r.max; start++ {
			var c procsControl
			for period, procs := 0, start; period < 20; period++ {
				next := c.chooseNext(procs, demand, r)
				if next != procs && period >= lowCountToShrink {
					t.Fatalf("demand %d from %d Ps: %d to %d in period %d", demand, start, procs, next, period)
				}
				procs = next
			}
		}
	}
}
