package overlay

import (
	"errors"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestEditsAndHashesFitEachRecordedRelease(t *testing.T) {
	for release, want := range recorded {
		t.Run(release, func(t *testing.T) {
			cmd := exec.Command("go", "env", "GOROOT")
			cmd.Env = append(os.Environ(), "GOTOOLCHAIN="+release, "GOROOT=")
			goroot, err := cmd.Output()
			if err != nil && os.Getenv("CI") != "true" {
				t.Skipf("needs to download %s: %v", release, err)
			} else if err != nil {
				t.Fatal(err)
			}
			read := FromGOROOT(strings.TrimSpace(string(goroot)))
			if err := CheckEdits(read); err != nil {
				t.Error(err)
			}
			if got, err := TakeFingerprint(read); err != nil || !maps.Equal(got, want) {
				t.Errorf("the record is stale (%v %v): run go generate ./internal/overlay", got.differences(want), err)
			}
		})
	}
}

func TestHashSeesCodeOnly(t *testing.T) {
	hash := func(decl string) string {
		src, err := parseSource(token.NewFileSet(), "p.go", []byte("package p\n"+decl))
		if err != nil {
			t.Fatal(err)
		}
		return src.hash("f")
	}
	base := hash("func f() { a(1, 2); b() }")
	for decl, wantSame := range map[string]bool{
		"// f is f.\nfunc f() {\n\ta(\n1, /* one */\n2,\n)\n\n\tb() // why\n}\nfunc g() {}": true,

		"//go:linkname f\nfunc f() { a(1, 2); b() }": true,
		"//go:nosplit\nfunc f() { a(1, 2); b() }":    false,
		"func f() { a(1, 3); b() }":                  false,
		"func f() { b(); a(1, 2) }":                  false,
		"func f(int) { a(1, 2); b() }":               false,
		"func g() { a(1, 2); b() }":                  false,
	} {
		if same := hash(decl) == base; same != wantSame {
			t.Errorf("same hash is %t for\n%s", same, decl)
		}
	}
}

func TestCheckVersion(t *testing.T) {
	for version, want := range map[string]bool{
		"go1.26.0": true, "go1.26.99": true, "go1.27rc1": true, "go1.27.3-X:jsonv2": true,
		"go1.25.10": false, "go1.28.0": false, "go1.27-devel_abcdef": false, "": false,
	} {
		if err := CheckVersion(version); (err == nil) != want {
			t.Errorf("%q: %v", version, err)
		}
	}
}

func TestVerify(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, home)
	}
	const patch = "go1.26.99"
	fingerprint := maps.Clone(recorded[recordedReleases()[0]])
	if err := Verify(patch, fingerprint); err != nil {
		t.Fatalf("an unchanged patch release: %v", err)
	}

	key := slices.Min(slices.Collect(maps.Keys(fingerprint)))
	fingerprint[key] = "changed"
	if changed, ok := errors.AsType[*ChangedError](Verify(patch, fingerprint)); !ok || !slices.Equal(changed.Changed, []string{key}) {
		t.Fatalf("a changed patch release: %v", changed)
	}

	file, err := Accept(patch, fingerprint)
	if err != nil || filepath.Ext(file) != ".json" {
		t.Fatal(file, err)
	}
	if err := Verify(patch, fingerprint); err != nil {
		t.Errorf("an accepted release: %v", err)
	}
	if Verify("go1.28.0", fingerprint) == nil {
		t.Error("acceptance reached another minor release")
	}
	other := maps.Clone(fingerprint)
	other[key] = "changed again"
	if Verify(patch, other) == nil {
		t.Error("acceptance reached another change")
	}

	for _, content := range []string{`{"format": 2}`, `{"form`} {
		if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := Verify(patch, fingerprint); err == nil || !strings.Contains(err.Error(), file) {
			t.Errorf("a stored %s: %v", content, err)
		}
	}

	fingerprint["runtime/new.go: unrecorded"] = "hash"
	if err := Verify(patch, fingerprint); err == nil || !strings.Contains(err.Error(), "go generate") {
		t.Errorf("a stale record: %v", err)
	}
}
