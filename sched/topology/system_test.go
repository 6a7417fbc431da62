package topology

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// A tree is a made-up machine: contents by path, and a list under "affinity"
// unless that call is refused.
type tree map[string]string

// ioError, in a file, is where reading it fails.
const ioError = "<EIO>"

// system serves a tree in short reads, and checks how it is used.
type system struct {
	testing.TB
	tree  tree
	file  *strings.Reader
	fails bool
}

func (s *system) Affinity(cpus *Set) { cpus.Parse([]byte(s.tree["affinity"])) }

func (s *system) Open(path []byte) bool {
	if s.file != nil || path[:len(path)+1][len(path)] != 0 {
		s.Fatalf("%q lacks its zero byte, or another file is open", path)
	}
	text, ok := s.tree[string(path)]
	if ok {
		text, _, s.fails = strings.Cut(text, ioError)
		s.file = strings.NewReader(text)
	}
	return ok
}

func (s *system) Read(into []byte) int {
	n, err := s.file.Read(into[:min(len(into), 61)])
	if err == io.EOF && s.fails {
		return -1
	}
	return n
}

func (s *system) Close() { s.file = nil }

func (tr tree) read(t testing.TB) *Machine {
	sys, m := &system{TB: t, tree: tr}, new(Machine)
	if m.Read(sys, new(Scratch)); sys.file != nil {
		t.Fatal("a file was left open")
	}
	return m
}

// with sets files, given as path and contents in turn.
func (tr tree) with(pairs ...string) tree {
	for i := 0; i < len(pairs); i += 2 {
		tr[pairs[i]] = pairs[i+1] + "\n"
	}
	tr["affinity"] = strings.TrimSpace(tr["affinity"])
	return tr
}

// without hides the files whose path contains text.
func (tr tree) without(text string) tree {
	for path := range tr {
		if strings.Contains(path, text) {
			delete(tr, path)
		}
	}
	return tr
}

// sharing gives the CPUs of each list a file that holds the list.
func (tr tree) sharing(file string, lists ...string) tree {
	for _, list := range lists {
		var cpus Set
		cpus.Parse([]byte(list))
		for _, cpu := range members(&cpus) {
			tr.with(fmt.Sprintf("%scpu%d/%s", cpuDir, cpu, file), list)
		}
	}
	return tr
}

func members(s *Set) (all []int) {
	for n := s.Next(0); n >= 0; n = s.Next(n + 1) {
		all = append(all, n)
	}
	return all
}
