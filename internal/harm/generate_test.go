package harm

import (
	"reflect"
	"strings"
	"testing"
)

func TestGeneratedProgramsCompileAndCoverTheTemplates(t *testing.T) {
	const programCount = 1000
	used, procsCounts := map[string]bool{}, map[int]int{}
	for seed := range uint64(programCount) {
		spec := Generate(seed, 1, 64)
		if len(spec.Parts) < 1 || len(spec.Parts) > maxParts || spec.Procs < 1 || spec.Procs > 64 {
			t.Fatalf("seed %d has %d parts and %d Ps", seed, len(spec.Parts), spec.Procs)
		}
		if _, err := spec.Case().Compile(0); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, spec.Render())
		}
		procsCounts[(spec.Procs-1)/8]++
		for _, name := range spec.TemplateNames() {
			used[name] = true
		}
	}
	if len(used) != len(templates) {
		t.Errorf("%d of %d templates were used", len(used), len(templates))
	}
	if procsCounts[0] < programCount*2/3 || procsCounts[7] == 0 {
		t.Errorf("programs by group of 8 Ps: %v; expected most in the first and some in the last", procsCounts)
	}
}

func TestGenerateDependsOnlyOnItsArguments(t *testing.T) {
	first := Generate(7, 3, 3)
	if first.Procs != 3 || first.Render() != Generate(7, 3, 3).Render() || reflect.DeepEqual(first.Parts, Generate(8, 3, 3).Parts) {
		t.Errorf("seed 7 at 3 Ps is not reproducible, or equals seed 8: %+v", first)
	}
}

func TestMostProgramsSaturateTheirCPUs(t *testing.T) {
	const programCount = 40
	saturatedCount := 0
	for seed := range uint64(programCount) {
		pair, err := NewControl().RunPair(t.Context(), Generate(seed, 1, 2).Case(), 0)
		if err != nil {
			t.Fatal(err)
		}
		if pair.isSaturated() {
			saturatedCount++
		}
	}
	if saturatedCount <= programCount/2 || saturatedCount == programCount {
		t.Errorf("%d of %d programs are saturated; expected most but not all", saturatedCount, programCount)
	}
}

func TestFindStreamsClassifiesKinds(t *testing.T) {
	p, err := Case{Procs: 1, Text: `{version: 1, duration: 1s, channels: {bounded: 4, queue: unbounded}, goroutines: {
main: [repeat forever: [request 1ms, go handler]],
handler: [cpu 10us, done],
caller: [call bounded, done],
holder: [lock m: [cpu 5ms], count],
consumer: [repeat forever: [recv queue, cpu 1ms, count]],
hog: [repeat forever: [cpu 100us, count]],
poller: [repeat forever: [yield]]}}`}.Compile(0)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range FindStreams(p) {
		got = append(got, p.Kinds[s.Kind].Name+s.String())
	}
	const want = "caller[awaited] consumer[] handler[open-loop] hog[CPU-bound] holder[awaited CPU-bound]"
	if strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
