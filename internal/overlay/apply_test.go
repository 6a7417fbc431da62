package overlay

import (
	"bytes"
	"strings"
	"testing"
)

const upstream = `package p

type T[E any] struct {
	a int // first
}

type empty struct{}

var limit = 10

func (t *T[E]) get() int { return t.a }

func f(n int) int {
	start()
	if n > 0 {
		step()
	} else if n < -1 {
		down(n >> 1)
	} else {
		step()
	}
top:
	for i := 0; i < n; i++ {
		switch i {
		case 1:
			step()
			continue top
		}
	}
	if long(n, // why
		limit,
	) && n != x.limit {
		run(func() {
			step()
		})
	}
	return n
}
`

func TestApply(t *testing.T) {
	for _, test := range []struct {
		name     string
		edits    []Edit
		old, new string // the change to upstream
	}{
		{"enter", []Edit{{In: "f", Op: Enter, Text: "x()"}}, "func f(n int) int {", "func f(n int) int { x();"},
		{"enter a method", []Edit{{In: "T.get", Op: Enter, Text: "x()"}}, "{ return t.a", "{ x(); return t.a"},
		{"before", []Edit{{In: "f", Op: Before, At: "start ( ) // any layout", Text: "x()"}}, "start()", "x(); start()"},
		{"after", []Edit{{In: "f", Op: After, At: "start()", Text: "x()"}}, "start()", "start(); x()"},
		{"before a header", []Edit{{In: "f", Op: Before, At: "if n > 0 {", Text: "x()"}}, "if n > 0", "x(); if n > 0"},
		{"after a header", []Edit{{In: "f", Op: After, At: "if n > 0 {", Text: "x()"}}, "}\ntop:", "}; x()\ntop:"},
		{"before a label", []Edit{{In: "f", Op: Before, At: "top:", Text: "x()"}}, "top:", "x(); top:"},
		{"replace a header", []Edit{{In: "f", Op: Replace, At: "if n < -1 {", Text: "if x() {"}}, "n < -1", "x()"},
		{"replace a statement", []Edit{{In: "f", Op: Replace, At: "start()", Text: "x()"}}, "start()", "x()"},
		{"replace a shift", []Edit{{In: "f", Op: Replace, At: "n >> 1", Text: "n"}}, "n >> 1", "n"},
		{"replace a name, not a field", []Edit{{In: "f", Op: Replace, At: "limit", Text: "x()"}}, "\tlimit,", "\tx(),"},
		{"replace in a variable", []Edit{{In: "limit", Op: Replace, At: "10", Text: "20"}}, "= 10", "= 20"},
		{
			"replace several lines", []Edit{{In: "f", Op: Replace, At: "long(n, limit)", Text: "x()"}},
			"long(n, // why\n\t\tlimit,\n\t) && n != x.limit {", "x() && n != x.limit {\n\n",
		},
		{"path to a branch", []Edit{{In: "f", Op: After, At: "if n > 0 { >> step()", Text: "x()"}}, "step()\n\t} else if", "step(); x()\n\t} else if"},
		{"path to else", []Edit{{In: "f", Op: After, At: "if n < -1 { >> else { >> step()", Text: "x()"}}, "step()\n\t}\ntop", "step(); x()\n\t}\ntop"},
		{"path to a case", []Edit{{In: "f", Op: After, At: "top: >> case 1: >> step()", Text: "x()"}}, "\n\t\t\tcontinue", "; x()\n\t\t\tcontinue"},
		{"path to a closure", []Edit{{In: "f", Op: After, At: "func() { >> step()", Text: "x()"}}, "\n\t\t})", "; x()\n\t\t})"},
		{"fields", []Edit{{In: "T", Op: AddField, Text: "b int"}, {In: "T", Op: AddField, Text: "c int"}}, "a int", "a int; b int; c int"},
		{"first field", []Edit{{In: "empty", Op: AddField, Text: "b int"}}, "struct{}", "struct{b int; }"},
		{"all at one place", []Edit{
			{In: "f", Op: After, At: "start()", Text: "d()"},
			{In: "f", Op: Replace, At: "start()", Text: "c()"},
			{In: "f", Op: Before, At: "start()", Text: "a()"},
			{In: "f", Op: Before, At: "start()", Text: "b()"},
		}, "start()", "a(); b(); c(); d()"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := apply("p.go", []byte(upstream), test.edits)
			if want := strings.Replace(upstream, test.old, test.new, 1); err != nil || string(got) != want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}

func TestApplyRefuses(t *testing.T) {
	for want, edits := range map[string][]Edit{
		`p.go: in f: cannot place "x()" at "stop()": nothing matches`: {{In: "f", Op: Before, At: "stop()", Text: "x()"}},

		"4 places match, on lines [16 20 26 34]": {{In: "f", Op: Before, At: "step()", Text: "x()"}},
		`"if n < -1 {": nothing matches`:         {{In: "f", Op: Before, At: "if n < -1 {", Text: "x()"}},
		`"i++": nothing matches`:                 {{In: "f", Op: After, At: "i++", Text: "x()"}},
		"names no target":                        {{In: "f", Op: Before, At: "top: >>", Text: "x()"}},
		"g is declared 0 times":                  {{In: "g", Op: Enter, Text: "x()"}},
		"not a function":                         {{In: "T", Op: Enter, Text: "x()"}},
		"not a struct":                           {{In: "f", Op: AddField, Text: "x int"}},
		"must be one line":                       {{In: "f", Op: Enter, Text: "x()\ny()"}},
		"without a // comment":                   {{In: "f", Op: Before, At: "start()", Text: "x() // why"}},
		"not valid Go":                           {{In: "f", Op: Enter, Text: "x("}},
		"another edit replaces": {
			{In: "f", Op: Replace, At: "n >> 1", Text: "n"},
			{In: "f", Op: Replace, At: "down(n >> 1)", Text: "x()"},
		},
	} {
		if _, err := apply("p.go", []byte(upstream), edits); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// Whatever the edit, it fails or leaves each line where it was.
func FuzzApply(f *testing.F) {
	f.Add(upstream, "f", uint8(Replace), "long(n, limit)", "x()")
	f.Add(upstream, "f", uint8(After), "if n < -1 { >> else { >> step()", "x()")
	f.Add(upstream, "T", uint8(AddField), "", "b int")
	f.Add("package p\nfunc f() { g(h(\n1), `\n`) }", "f", uint8(Replace), "h(1)", "2")
	f.Fuzz(func(t *testing.T, src, in string, op uint8, at, text string) {
		got, err := apply("p.go", []byte(src), []Edit{{In: in, Op: Op(op) % (AddField + 1), At: at, Text: text}})
		if err == nil && bytes.Count(got, []byte("\n")) != strings.Count(src, "\n") {
			t.Errorf("lines moved:\n%s", got)
		}
	})
}

func TestPaddingStaysOutOfRawStrings(t *testing.T) {
	got, err := apply("p.go", []byte("package p\nvar v = g(h(\n1), `\n`)\n"), []Edit{{In: "v", Op: Replace, At: "h(1)", Text: "2"}})
	if want := "package p\nvar v = g(2, `\n`)\n\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
