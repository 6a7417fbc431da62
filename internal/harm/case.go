package harm

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/internal/sim/workload"
)

// A Case is a workload file and the number of Ps to run it with.
type Case struct {
	Name  string
	Procs int
	Text  string
}

// Case renders the spec.
func (s Spec) Case() Case { return Case{fmt.Sprint("seed", s.Seed), s.Procs, s.Render()} }

// FileName returns NAME.PROCSp.yaml, which ReadCase parses.
func (c Case) FileName() string { return fmt.Sprintf("%s.%dp.yaml", c.Name, c.Procs) }

var fileNamePattern = regexp.MustCompile(`^(.+)\.([1-9]\d{0,2})p\.yaml$`)

// ReadCase reads a workload file whose name gives its number of Ps.
func ReadCase(path string) (Case, error) {
	match := fileNamePattern.FindStringSubmatch(filepath.Base(path))
	if match == nil {
		return Case{}, fmt.Errorf("%s: the file name must give the number of Ps, as in example.2p.yaml", path)
	}
	procs, _ := strconv.Atoi(match[2]) // The pattern admits only digits.
	text, err := os.ReadFile(path)
	return Case{match[1], procs, string(text)}, err
}

// Compile returns the program with the run seed of a round. Round 0 has the default seed of magpie sim.
func (c Case) Compile(round int) (*program.Program, error) {
	file, err := workload.Parse(strings.NewReader(c.Text))
	if err != nil {
		return nil, err
	}
	p, err := file.Compile(c.Procs, nil)
	if err != nil {
		return nil, err
	}
	if len(p.Kinds) > program.MaxReportedKinds {
		return nil, fmt.Errorf("it has %d kinds of goroutine, and at most %d are measured", len(p.Kinds), program.MaxReportedKinds)
	}
	p.Seed = uint64(round + 1)
	return p, nil
}
