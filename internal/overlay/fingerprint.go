package overlay

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"go/ast"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Fingerprint holds a hash of each upstream declaration that Magpie edits or
// relies on, keyed by "file: name". One that a toolchain lacks has the hash Absent.
type Fingerprint map[string]string

// Absent stands for the hash of a declaration that does not exist.
const Absent = "absent"

// A ReadFunc returns the contents of a file, given its path below GOROOT/src.
type ReadFunc func(file string) ([]byte, error)

// FromGOROOT reads the source of the toolchain in goroot.
func FromGOROOT(goroot string) ReadFunc {
	return func(file string) ([]byte, error) {
		return os.ReadFile(filepath.Join(goroot, "src", file))
	}
}

// watched returns the names of the declarations to hash, by file. A struct that
// only gains a field is left out: its other fields are the compiler's to check.
func watched() map[string][]string {
	names := make(map[string][]string)
	for file, list := range reliedOn {
		names[file] = slices.Clone(list)
	}
	for _, edit := range edits {
		if edit.Op != AddField {
			names[edit.File] = append(names[edit.File], edit.In)
		}
	}
	return names
}

// TakeFingerprint hashes a toolchain's source.
func TakeFingerprint(read ReadFunc) (Fingerprint, error) {
	fingerprint := make(Fingerprint)
	for file, names := range watched() {
		text, err := read(file)
		if errors.Is(err, fs.ErrNotExist) {
			text = []byte("package absent")
		} else if err != nil {
			return nil, err
		}
		src, err := parseSource(token.NewFileSet(), file, text)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			fingerprint[file+": "+name] = src.hash(name)
		}
	}
	return fingerprint, nil
}

// hash ignores layout and comments, but not directives such as go:nosplit,
// which limit what an edit may do.
func (s *source) hash(name string) string {
	decls := s.declarations(name)
	if len(decls) == 0 {
		return Absent
	}
	var parts []string
	for _, decl := range decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Doc != nil {
			for _, comment := range fn.Doc.List {
				if strings.HasPrefix(comment.Text, "//go:") && !strings.HasPrefix(comment.Text, "//go:linkname") {
					parts = append(parts, comment.Text)
				}
			}
		}
		for _, w := range s.wordsIn(s.spanOf(decl)) {
			parts = append(parts, w.text)
		}
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// differences returns the sorted keys of f whose hashes are not those in other.
func (f Fingerprint) differences(other Fingerprint) []string {
	var keys []string
	for key, hash := range f {
		if other[key] != hash {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
