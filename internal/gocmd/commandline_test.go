package gocmd

import (
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestParseCommandLine(t *testing.T) {
	type taken = map[string]string
	for _, test := range []struct {
		line, chdir, rest string
		taken             taken
	}{
		{"build -C dir -v .", "-C dir", "-v .", nil},
		{"build -bake=off --C=dir", "--C=dir", "", taken{"bake": "off"}},
		{"build -v -C dir", "", "-v -C dir", nil}, // for go to refuse
		{"build -o out -toolexec a --toolexec=b .", "", "-o out .", taken{"toolexec": "b"}},
		{"build -o -bake .", "", "-o -bake .", nil},
		{"run -race . -bake=x", "", "-race . -bake=x", nil},
		{"run -- -bake=x", "", "-- -bake=x", nil},
		{"test . -run X -bake off", "", ". -run X", taken{"bake": "off"}},
		{"test -test.run -bake .", "", "-test.run -bake .", nil},
		{"test . -own value -toolexec=a -args -bake=x", "", ". -own value -args -bake=x", taken{"toolexec": "a"}},
	} {
		words := strings.Fields(test.line)
		got, err := parseCommandLine(words[0], words[1:])
		if err != nil || strings.Join(got.chdir, " ") != test.chdir || strings.Join(got.rest, " ") != test.rest || !maps.Equal(got.taken, test.taken) {
			t.Errorf("%s: got %q, %v", test.line, got, err)
		}
	}
	if _, err := parseCommandLine("build", []string{"-bake"}); err == nil {
		t.Error("-bake with no value is no error")
	}
}

// If the value of a flag were taken for the first package, a -toolexec after it
// would reach go and displace Magpie.
func TestValueFlagsCoverTheToolchain(t *testing.T) {
	withValue := regexp.MustCompile(`(?m)^\t-([\w-]+) \S+( \S+)*$`)
	for _, topic := range []string{"build", "testflag"} {
		help, err := exec.Command("go", "help", topic).Output()
		if err != nil {
			t.Fatal(err)
		}
		flags := withValue.FindAllSubmatch(help, -1)
		if len(flags) < 10 {
			t.Errorf("found only %d flags in go help %s", len(flags), topic)
		}
		for _, flag := range flags {
			if !slices.Contains(valueFlags, string(flag[1])) {
				t.Errorf("valueFlags lacks%s", flag[0])
			}
		}
	}
}

// Parsing drops nothing but the flags that it takes, and a second pass takes no more.
func FuzzParseCommandLine(f *testing.F) {
	f.Add("test", "-C d . -run X -bake off -args -toolexec")
	f.Add("run", "-toolexec=a -o")
	f.Fuzz(func(t *testing.T, verb, text string) {
		args := strings.Split(text, " ")
		line, err := parseCommandLine(verb, args)
		if err != nil {
			t.Skip(err)
		}
		kept := slices.Concat(line.chdir, line.rest)
		if len(line.taken) == 0 && !slices.Equal(kept, args) {
			t.Errorf("%q became %q", args, kept)
		}
		if again, err := parseCommandLine(verb, kept); err != nil || len(again.taken) > 0 {
			t.Errorf("%q still holds %q (%v)", kept, again.taken, err)
		}
	})
}
