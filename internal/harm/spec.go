// Package harm searches for programs on which Magpie breaks its promise to do no
// harm. It generates workloads, runs each on stock Go and on Magpie, judges the
// pair of outcomes, and shrinks the workloads that show a repeatable loss.
package harm

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// A Spec is a generated program, in the form that Shrink reduces.
type Spec struct {
	Seed  uint64
	Procs int
	Parts []Part
}

// A Part is an instance of a template.
type Part struct {
	Template string
	ID       string            // unique in its Spec; the prefix of its kinds, channels and mutexes
	Counts   map[string]int    // parameters that Shrink may reduce to 1
	Values   map[string]string // the other parameters
}

// TemplateNames returns the template of each part, in order.
func (s Spec) TemplateNames() (names []string) {
	for _, part := range s.Parts {
		names = append(names, part.Template)
	}
	return names
}

// Render returns the text of a workload file.
func (s Spec) Render() string {
	var starts, channels, kinds []string
	for _, part := range s.Parts {
		t := templates[part.Template]
		starts, kinds = append(starts, part.expand(t.start)), append(kinds, part.expand(t.kinds))
		if t.channels != "" {
			channels = append(channels, part.expand(t.channels))
		}
	}
	// The cost of a simulation grows with the Ps, and so does its sample size.
	warmup, duration := "200ms", "1s"
	if s.Procs > 24 {
		warmup, duration = "100ms", "300ms"
	} else if s.Procs > 8 {
		duration = "500ms"
	}
	return fmt.Sprintf("version: 1\nabout: Generated from seed %d for GOMAXPROCS=%d\nwarmup: %s\nduration: %s\nchannels: {%s}\ngoroutines:\n  main: [%s]%s\n",
		s.Seed, s.Procs, warmup, duration, strings.Join(channels, ", "), strings.Join(starts, ", "), strings.Join(kinds, ""))
}

// expand replaces @ with the part's ID, and $NAME with its parameters.
func (p Part) expand(text string) string {
	return os.Expand(strings.ReplaceAll(text, "@", p.ID), func(name string) string {
		if count, ok := p.Counts[name]; ok {
			return strconv.Itoa(count)
		}
		return p.Values[name]
	})
}
