package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/bench/measure"
)

func mustParse(t *testing.T, text string) []target {
	t.Helper()
	targets, err := parseTargets(text)
	if err != nil {
		t.Fatal(err)
	}
	return targets
}

// stockBuilder builds both sides with go: these tests are of the rig alone.
func stockBuilder(t *testing.T) *builder {
	return &builder{dir: t.TempDir(), magpie: "go", built: map[string]bool{}}
}

func TestBadTargetsAreRefused(t *testing.T) {
	for _, line := range []string{"g w all", "g w one,two wall_ms=1", "g w all wall_ms=fast"} {
		if _, err := parseTargets(line); err == nil {
			t.Errorf("%q was accepted", line)
		}
	}
}

func TestALineStandsForEachLayoutAndMetric(t *testing.T) {
	want := []target{
		{"g", run{"w", "one"}, "a", 2}, {"g", run{"w", "one"}, "b", 0},
		{"g", run{"w", "q0.5"}, "a", 2}, {"g", run{"w", "q0.5"}, "b", 0},
	}
	if got := mustParse(t, "g w one,q0.5 a=2 b"); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFilter(t *testing.T) {
	targets := mustParse(t, "a x one m=1\n a xy all m=1\n b x/p all m\n c z all m=1")
	for f, want := range map[filter]string{
		{}:                            "x xy x/p z",
		{groups: "a,c"}:               "x xy z",
		{workloads: "x"}:              "x x/p",
		{workloads: "x/p,z"}:          "x/p z",
		{workloads: "x", cpus: "one"}: "x",
	} {
		var got []string
		for _, target := range f.apply(targets) {
			got = append(got, target.run.workload)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%+v takes %v, want %s", f, got, want)
		}
	}
}

func TestTableJudgesEachKindOfMetric(t *testing.T) {
	stock := measure.Result{"p99_us": 800, "req_per_s": 10, "batch_share": 0.9, "cpu_ms": 1}
	var pairs []pair
	for _, p99 := range []float64{400, 100, 100, 100, 100, 50} {
		pairs = append(pairs, pair{stock, measure.Result{"p99_us": p99, "req_per_s": 5, "batch_share": 0.4, "cpu_ms": 4}})
	}
	var out strings.Builder
	table := table{out: &out, markdown: true}
	for _, target := range mustParse(t, "g w all p99_us=8\n g w all req_per_s=1\n g w all batch_share=0.33\n g w all cpu_ms") {
		s, err := summarize(target, pairs)
		if err != nil {
			t.Fatal(err)
		}
		table.add(s)
	}
	if err := table.verdict(); err == nil || err.Error() != "missed: w all req_per_s 0.500<1" {
		t.Errorf("the verdict is %v", err)
	}
	const want = `| g | w | all | p99_us | 800 | 100 | 8.00 | 2.00..16.00 | 8.00 |  |
| g | w | all | req_per_s | 10.00 | 5.00 | 0.50 | 0.50..0.50 | 1.00 | MISSED |
| g | w | all | batch_share | 0.90 | 0.40 | 0.40 | 0.40..0.40 | 0.33 |  |
| g | w | all | cpu_ms | 1.00 | 4.00 | 0.25 | 0.25..0.25 | - |  |

2 of 3 targets met. The geometric mean of their ratios is 2.000.
`
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}

func TestZeroShareMissesAndAbsentShareIsAnError(t *testing.T) {
	target := mustParse(t, "g w all consumed_share=0.95")[0]
	stock := measure.Result{"consumed_share": 1}
	if s, err := summarize(target, []pair{{stock, measure.Result{"consumed_share": 0}}}); err != nil || !s.missed() {
		t.Errorf("a share of 0 gave %+v and error %v, expected a miss", s, err)
	}
	if _, err := summarize(target, []pair{{stock, measure.Result{}}}); err == nil {
		t.Error("an absent share gave no error")
	}
}

func TestVersion1ResultsLoadWithOldMetricNames(t *testing.T) {
	file := filepath.Join(t.TempDir(), "results.json")
	const text = `{"Version":1,"Runs":{"saturate one":[{"Stock":{"neediest_per_s":80},"Magpie":{"neediest_per_s":100}}]}}`
	measure.Check(os.WriteFile(file, []byte(text), 0o600))
	stored, err := loadResults(file)
	if err != nil {
		t.Fatal(err)
	}
	target := mustParse(t, "noharm saturate one min_conn_per_s=0.85")[0]
	if s, err := summarize(target, stored.of(target.run)); err != nil || s.ratio != 1.25 {
		t.Errorf("got ratio %v and error %v, expected 1.25", s.ratio, err)
	}
}

func TestEachTargetNamesAWorkload(t *testing.T) {
	build := stockBuilder(t)
	var names []string
	for _, p := range []program{workloadsProgram, poolsProgram, realProgram} {
		binary, err := build.stock(p)
		if err != nil {
			t.Fatal(err)
		}
		more, err := listWorkloads([]string{binary})
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, more...)
	}
	for _, target := range mustParse(t, targetsText) {
		name := target.run.workload
		if !slices.ContainsFunc(names, func(n string) bool { return n == name || strings.HasPrefix(n, name+"/") }) {
			t.Errorf("no program has the workload %s", name)
		}
	}
}

func TestCompareMeasuresAServerOnce(t *testing.T) {
	file, picture := filepath.Join(t.TempDir(), "results.json"), filepath.Join(t.TempDir(), "plot.svg")
	var tables [2]strings.Builder
	for i, build := range []*builder{stockBuilder(t), nil} { // the second has only the file
		table := &table{out: &tables[i]}
		targets := mustParse(t, "handoff trickle all p99_us=1e9")
		if err := compare(runner{build: build, pairs: 1}, targets, measure.Must(loadResults(file)), table); err != nil {
			t.Fatal(err)
		}
		if err := table.verdict(); err == nil || !strings.HasPrefix(err.Error(), "missed: trickle all p99_us") {
			t.Errorf("stock against itself gave %v, want a missed target\n%s", err, &tables[i])
		}
		if err := plot(picture, table.rows); err != nil || !strings.Contains(string(measure.Must(os.ReadFile(picture))), "trickle: p99") {
			t.Errorf("the plot lacks its row: %v", err)
		}
	}
	if tables[0].String() != tables[1].String() {
		t.Errorf("measured\n%sbut kept\n%s", &tables[0], &tables[1])
	}
}

func TestSoakFailsOnAStallOrGrowth(t *testing.T) {
	for worse, want := range map[string]string{"": "<nil>", "max_us": "stalled", "heavy_max_us": "stalled", "rss_mb": "grew", "threads": "grew"} {
		got := measure.Result{"max_us": 9e5, "heavy_max_us": 9e6, "early_rss_mb": 60, "rss_mb": 63, "early_threads": 9, "threads": 10}
		got[worse] *= 1.3
		if err := judgeSoak(got); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with more %s: %v, want %s", worse, err, want)
		}
	}
}

func FuzzParseTargets(f *testing.F) {
	f.Add("a x one m=1.5 # why\n\nb x/p all m")
	f.Fuzz(func(t *testing.T, text string) {
		targets, err := parseTargets(text)
		if err != nil {
			t.Skip(err)
		}
		if twice := mustParse(t, text+"\n# a remark\n"+text); len(twice) != 2*len(targets) {
			t.Errorf("%d targets, but %d in two copies", len(targets), len(twice))
		}
	})
}

func TestSweepComparesWithTheDefaults(t *testing.T) {
	targets := mustParse(t, "g w all wall_ms=2\n g w all req_per_s=1\n g w all cpu_ms")
	results := map[run][][]measure.Result{targets[0].run: {
		{{"wall_ms": 10, "req_per_s": 8, "cpu_ms": 3}},
		{{"wall_ms": 5, "req_per_s": 1, "cpu_ms": 4}},
	}}
	got := sweepRows([]string{"", "steal=one"}, targets, results)[2]
	if want := []string{"steal=one", "4.00", "0.50", "0.12 w req_per_s"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
