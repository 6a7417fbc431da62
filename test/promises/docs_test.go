package promises

import (
	"math/big"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// A promise is the row of docs/promises.md that names the running test.
type promise struct {
	t          *testing.T
	text       string
	exemptions []string // a setting's name, or NAME=VALUE
}

var codeSpan = regexp.MustCompile("`([^`]+)`")

func readPromise(t *testing.T) promise {
	t.Helper()
	page, err := os.ReadFile("../../docs/promises.md")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(page)) {
		cells := strings.Split(strings.Trim(line, "| \n"), "|")
		if len(cells) != 3 || !strings.Contains(cells[2], "`"+t.Name()+"`") {
			continue
		}
		p := promise{t: t, text: cells[0]}
		for _, match := range codeSpan.FindAllStringSubmatch(cells[1], -1) {
			p.exemptions = append(p.exemptions, strings.Replace(match[1], "=off", "=0", 1))
		}
		return p
	}
	t.Fatalf("docs/promises.md has no row of three cells that names %s", t.Name())
	return promise{}
}

func (p promise) isExempt(setting string) bool {
	name, _, _ := strings.Cut(setting, "=")
	return slices.Contains(p.exemptions, name) || slices.Contains(p.exemptions, setting)
}

func (p promise) requireText(text string) {
	p.t.Helper()
	if !regexp.MustCompile(`(^|[\s(])` + regexp.QuoteMeta(text) + `[\s,.;:)]`).MatchString(p.text) {
		p.t.Fatalf("docs/promises.md does not say %q in %q", text, p.text)
	}
}

// requireSeconds parses a duration, such as "2 ms", that the promise must state.
func (p promise) requireSeconds(text string) float64 {
	p.t.Helper()
	p.requireText(text)
	duration, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		p.t.Fatal(err)
	}
	return duration.Seconds()
}

// requireNumber parses a number, such as "2/7" or "1,000", that the promise must state.
func (p promise) requireNumber(text string) float64 {
	p.t.Helper()
	p.requireText(text)
	ratio, ok := new(big.Rat).SetString(strings.ReplaceAll(text, ",", ""))
	if !ok {
		p.t.Fatalf("%q is not a number", text)
	}
	number, _ := ratio.Float64()
	return number
}
