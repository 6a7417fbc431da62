// Package topology reads, for the tools, the same description of the machine
// that the scheduler uses.
package topology

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/magpie-sched/magpie/sched/topology"
)

// Read describes the machine as this process sees it. On a system other than
// Linux it has no CPUs.
func Read() *topology.Machine { return ReadFS(os.DirFS("/")) }

// ReadFS describes the machine whose /proc and /sys are in root.
func ReadFS(root fs.FS) *topology.Machine {
	machine := new(topology.Machine)
	machine.Read(&system{root: root}, new(topology.Scratch))
	return machine
}

type system struct {
	root fs.FS
	file fs.File
}

// Affinity does what sched_getaffinity does, from files.
func (s *system) Affinity(cpus *topology.Set) {
	var online topology.Set
	cpus.Parse(s.lineAfter("proc/self/status", "Cpus_allowed_list:\t"))
	if online.Parse(s.lineAfter("sys/devices/system/cpu/online", "")) {
		cpus.Intersect(&online)
	}
}

func (s *system) lineAfter(name, prefix string) []byte {
	text, _ := fs.ReadFile(s.root, name) // a missing file has no lines
	for line := range strings.Lines(string(text)) {
		if rest, ok := strings.CutPrefix(line, prefix); ok {
			return []byte(strings.TrimSpace(rest))
		}
	}
	return nil
}

func (s *system) Open(path []byte) bool {
	var err error
	s.file, err = s.root.Open(strings.TrimPrefix(string(path), "/"))
	return err == nil
}

func (s *system) Read(into []byte) int {
	n, err := s.file.Read(into)
	if n == 0 && !errors.Is(err, io.EOF) {
		return -1
	}
	return n
}

func (s *system) Close() { s.file.Close() }
