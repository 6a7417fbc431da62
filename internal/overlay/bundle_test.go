package overlay

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var linuxAMD64 = Target{GOOS: "linux", GOARCH: "amd64", GoVersion: "go1.26.8"}

// treeOf makes a sched folder. In the sources, SCHED/ stands for its import path.
func treeOf(sources map[string]string) fstest.MapFS {
	tree := make(fstest.MapFS)
	for name, text := range sources {
		tree[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "SCHED/", schedPath))}
	}
	return tree
}

func TestBundleRenames(t *testing.T) {
	// Each «a|b» reads a in the source and b in the bundle.
	marked := map[string]string{
		"queue/ring.go": `package «queue|runtime»

import (
	"unsafe"

	"internal/runtime/atomic"
	«"SCHED/host"|»
	«rules "SCHED/core"|»
)

const «size|magpie_queue_size» = «rules.Size|magpie_core_Size»

type «Ring|magpie_queue_Ring»[T any] struct {
	*«base|magpie_queue_base»
	size  atomic.Uint32
	head  «host.Word|magpieHostWord»
	slots [«size|magpie_queue_size»]T
}

type «base|magpie_queue_base» struct{ at unsafe.Pointer }

var «names|magpie_queue_names» = [...]string{«size|magpie_queue_size»: "size"}

//go:nosplit
func (r *«Ring|magpie_queue_Ring»[T]) New() *«Ring|magpie_queue_Ring»[T] {
	r.size.Store(«size|magpie_queue_size»)
	size := r.«base|magpie_queue_base».at
	_ = size
	return &«Ring|magpie_queue_Ring»[T]{«base|magpie_queue_base»: nil, size: r.size}
}

//go:linkname «New|magpie_queue_New» elsewhere.New
func «New|magpie_queue_New»() { «New|magpie_queue_New»() }

func init() {}

var _ = atomic.Pair{size: «size|magpie_queue_size»}
`,
		"core/size.go": "package «core|runtime»\n\nconst «Size|magpie_core_Size» = 4\n",
		"_runtime/glue.go": `package runtime

«import "SCHED/queue"|»

type magpieP struct{ queue «queue.Ring|magpie_queue_Ring»[guintptr] }

func size(pp *p) {
	pp.queue.New()
	unknown[«queue.New|magpie_queue_New»].field = unknownType{queue: «queue.New|magpie_queue_New»}
	systemstack(func() {
		«queue.New|magpie_queue_New»()
		queue := pp.queue
		queue.New()
	})
	for _, queue := range allp {
		unknown(queue.New)
	}
}
`,
	}
	side := func(text string, keep int) string {
		parts := strings.FieldsFunc(text, func(r rune) bool { return r == '«' || r == '»' })
		for i := 1; i < len(parts); i += 2 {
			parts[i] = strings.Split(parts[i], "|")[keep]
		}
		return strings.Join(parts, "")
	}
	sources, want := make(map[string]string), make(map[string]string)
	for name, text := range marked {
		sources[name] = side(text, 0)
		want["magpie-"+strings.ReplaceAll(name, "/", "-")] = "//line " + schedPath + name + ":1\n" + side(text, 1)
	}
	sources["host/host.go"] = "package host\n\ntype Word int64\n" // which is left out
	files, err := bundle(treeOf(sources), "runtime", linuxAMD64)
	if err != nil || len(files) != len(want) {
		t.Fatalf("got %d files and %v, want %d", len(files), err, len(want))
	}
	for _, file := range files {
		if string(file.Data) != want[file.Name] {
			t.Errorf("got\n%s\nwant\n%s", file.Data, want[file.Name])
		}
	}
}

func TestBundleSelectsFiles(t *testing.T) {
	tree := treeOf(map[string]string{
		"_runtime/a.go":         "package runtime\nimport _ \"SCHED/core\"",
		"_runtime/a_test.go":    "package runtime",
		"_runtime/b_amd64.go":   "package runtime",
		"_runtime/b_arm64.s":    "",
		"_runtime/new.go":       "//go:build go1.27\n\npackage runtime",
		"_runtime/race.go":      "//go:build race\n\npackage runtime",
		"_runtime/README.md":    "",
		"_runtime/metrics/m.go": "package metrics\nimport _ \"SCHED/counters\"",
		"counters/c.go":         "package counters",
		"core/p.go":             "package core",
		"unused/u.go":           "package unused",
	})
	for _, test := range []struct {
		pkg    string
		target Target
		want   string
	}{
		{"runtime", linuxAMD64, "_runtime-a.go _runtime-b_amd64.go core-p.go"},
		{
			"runtime", Target{GOOS: "linux", GOARCH: "arm64", GoVersion: "go1.27rc1", Tags: []string{"race"}},
			"_runtime-a.go _runtime-b_arm64.s _runtime-new.go _runtime-race.go core-p.go",
		},
		{"runtime/metrics", linuxAMD64, "_runtime-metrics-m.go counters-c.go"},
		{"runtime/pprof", linuxAMD64, ""},
		{"time", linuxAMD64, ""},
	} {
		files, err := bundle(tree, test.pkg, test.target)
		var names []string
		for _, file := range files {
			names = append(names, strings.TrimPrefix(file.Name, "magpie-"))
		}
		slices.Sort(names)
		if got := strings.Join(names, " "); err != nil || got != test.want {
			t.Errorf("%s for %v: got %q, %v; want %q", test.pkg, test.target, got, err, test.want)
		}
	}
}

func TestBundleRefuses(t *testing.T) {
	const glue = "package runtime\nimport _ \"SCHED/a\""
	for want, sources := range map[string]map[string]string{
		"embedded in sched.Source": {"_runtime/g.go": glue},
		"a/a.go:1:":                {"_runtime/g.go": glue, "a/a.go": "package a; func"},
		"import cycle":             {"_runtime/g.go": glue, "a/a.go": "package a\nimport _ \"SCHED/a\""},
	} {
		if _, err := bundle(treeOf(sources), "runtime", linuxAMD64); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
