package overlay

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A splice puts text, which has no newline, in place of a span of a source.
type splice struct {
	span
	text string
}

// splice returns the source's text with the splices made and each line at its
// old number. Insertions at one place keep their order.
func (s *source) splice(splices []splice) ([]byte, error) {
	splices = slices.Clone(splices)
	for _, sp := range splices {
		// Lost newlines come back where the line ends anyway: anywhere
		// earlier they could end a statement.
		if lost := bytes.Count(s.text[sp.start:sp.end], []byte("\n")); lost > 0 {
			end := s.lineEnd(sp.end, splices)
			splices = append(splices, splice{span{end, end}, strings.Repeat("\n", lost)})
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end))
	})
	var out []byte
	done := 0
	for _, sp := range splices {
		if sp.start < done {
			return nil, fmt.Errorf("%s: %q falls inside text that another edit replaces", s.lines.Position(s.lines.Pos(sp.start)), sp.text)
		}
		out = append(append(out, s.text[done:sp.start]...), sp.text...)
		done = sp.end
	}
	return append(out, s.text[done:]...), nil
}

// lineEnd returns the offset of the first newline from offset on that is
// neither in a raw string nor replaced.
func (s *source) lineEnd(offset int, splices []splice) int {
	for ; offset < len(s.text); offset++ {
		if s.text[offset] != '\n' {
			continue
		}
		last := s.words[s.wordAt(offset)-1]
		replaced := slices.ContainsFunc(splices, func(sp splice) bool { return sp.start <= offset && offset < sp.end })
		if last.offset+len(last.text) <= offset && !replaced {
			break
		}
	}
	return offset
}
