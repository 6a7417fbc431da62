package workload

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

func TestAmounts(t *testing.T) {
	for text, want := range map[string]program.Amount{
		"50us": {Mean: 50e3}, "1.5 ms": {Mean: 1.5e6}, "10µs*64/P": {Mean: 80e3}, "0": {}, "1ms/0.5": {Mean: 2e6},
		"exp 2s": {Mean: 2e9, Spread: program.Exponential}, "1us..3us": {Mean: 2e3, Spread: 2e3},
	} {
		if got, err := timeUnit().amount(text, 8); got != want || err != nil {
			t.Errorf("%q gave %+v (%v), want %+v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "5", "-1ms", "1ms*1ms", "1/1ms", "1ms/0", "3us..1us", "2h", "NaNs", "4000s", "1,5ms"} {
		if got, err := timeUnit().amount(text, 8); err == nil {
			t.Errorf("%q gave %+v", text, got)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	const head = "version: 1\ngoroutines:\n  main:\n"
	for text, want := range map[string]string{
		"":                                            `needs the line "version: 1"`,
		"version: 2\nother: 1":                        `version "2"`,
		"version: 1\nheep: 1MiB":                      "line 2: field heep is none of",
		"version: 1\ngoroutines: 3":                   "line 2: did not expect !!int `3`",
		"version: 1\nversion: 1":                      `line 2: mapping key "version" already defined`,
		"version: 1\n\tabout: x":                      "workload file: line 2: found a tab",
		"version: 1":                                  "there is no main",
		head + "  - cpus 1us":                         `line 4: "cpus" is not a step`,
		head + "  - cpu 10":                           `line 4: "10" is not a time`,
		head + "  - go task":                          `"task" is not under goroutines`,
		head + "  - send jobs":                        `"jobs" is not under channels`,
		head + "  - repeat 2 while q: [count]":        `"q" is not under channels`,
		head + "  - retain 5: [count]":                `"5" is not a size`,
		head + "  - call q\nchannels: {q: unbounded}": "call needs a channel with a capacity",
		head + "  - count\nchannels: {q: 1 of 2}":     `line 5: "2" is not a size`,
		head + "  - cpu $work":                        "$work is not under params",
		head + "  - repeat forever: [count]":          "needs a line such as",
		head + "  - lock a: [lock a: [count]]":        "already locked",
		head + "  - count\n---\nversion: 1":           "goes on after ---",
		head + strings.Repeat("  - count\n", 1e6):     "at most 1 MiB",
	} {
		if _, err := Parse(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q gave %v, want %q", text, err, want)
		}
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	compile := func(text string) *program.Program {
		f, err := Parse(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		p, err := f.Compile(4, nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	for _, name := range Names() {
		clean, _ := Source(name)
		windows := "\ufeff" + strings.ReplaceAll(string(clean), "\n", "\r\n")
		var wide []byte
		for _, unit := range utf16.Encode([]rune(windows)) {
			wide = append(wide, byte(unit), byte(unit>>8))
		}
		if want := compile(string(clean)); !reflect.DeepEqual(compile(windows), want) || !reflect.DeepEqual(compile(string(wide)), want) {
			t.Errorf("%s compiles to something else", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range Names() {
		text, _ := Source(name)
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(strings.NewReader(text))
		if err != nil {
			return
		}
		p, err := file.Compile(1, nil)
		if err != nil {
			t.Fatalf("it parsed, but then: %v", err)
		}
		for _, kind := range p.Kinds {
			var cursor program.Cursor
			for range 1000 {
				if step := cursor.Next(kind.Steps); step != nil && step.Draw(&cursor.Random) < 0 {
					t.Fatalf("%+v draws a negative amount", step)
				}
			}
		}
	})
}
