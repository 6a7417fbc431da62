package gocmd

import (
	"slices"
	"testing"
)

func TestSplitQuoted(t *testing.T) {
	for text, want := range map[string][]string{
		" \t":                    nil,
		"-a  -b=c\n":             {"-a", "-b=c"},
		`'-x="a b" c' "it's" ""`: {`-x="a b" c`, "it's", ""},
		`-x="a b" C:\dir\`:       {`-x="a`, `b"`, `C:\dir\`},
	} {
		if got, err := splitQuoted(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v; want %q", text, got, err, want)
		}
	}
	if _, err := splitQuoted(`-a "b`); err == nil {
		t.Error("an open quote is no error")
	}
	if _, err := joinQuoted(`' "`); err == nil {
		t.Error("a field that cannot be quoted is no error")
	}
}

func FuzzQuotedRoundTrip(f *testing.F) {
	f.Add(`'-x="a b" c' "it's" "" d"'`)
	f.Fuzz(func(t *testing.T, text string) {
		fields, err := splitQuoted(text)
		if err != nil {
			t.Skip(err)
		}
		joined, err := joinQuoted(fields...)
		if again, _ := splitQuoted(joined); err != nil || !slices.Equal(again, fields) {
			t.Errorf("%q came back as %q (%v)", fields, again, err)
		}
	})
}
