package mutate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// selectorVariable holds the index of the mutation that a test binary applies.
const selectorVariable = "MAGPIE_MUTATION"

// A build is one test binary.
type build struct {
	directory string
	indexes   []int                   // of its mutations
	files     map[string]*mutatedFile // by absolute path
}

// A mutatedFile is source text, and the edits to make in it.
type mutatedFile struct {
	text       string
	insertions map[int]string // by byte offset
}

func (f *mutatedFile) render() string {
	text := f.text
	for _, offset := range slices.Backward(slices.Sorted(maps.Keys(f.insertions))) {
		text = text[:offset] + f.insertions[offset] + text[offset:]
	}
	return text
}

func planBuilds(mutations []Mutation) (builds []*build, err error) {
	shared := map[string]*build{}
	for index, m := range mutations {
		source, err := parseSource(m)
		if err != nil {
			return nil, fmt.Errorf("mutation %q: %w", m.Name, err)
		}
		b := shared[m.Package]
		if b == nil || source.function == nil {
			b = &build{directory: m.Package, files: map[string]*mutatedFile{}}
			builds = append(builds, b)
		}
		b.indexes = append(b.indexes, index)
		if source.function == nil {
			b.files[source.path] = &mutatedFile{text: strings.Replace(source.text, m.Old, m.New, 1)}
			continue
		}
		if shared[m.Package] = b; b.files[source.path] == nil {
			b.files[source.path] = &mutatedFile{source.text, map[int]string{source.packageEnd: `; import mutationOS "os"`}}
		}
		source.insertVariant(b.files[source.path], index, m)
	}
	return builds, nil
}

// A source is the file of one mutation.
type source struct {
	path, text string
	positions  *token.File
	packageEnd int           // the offset after the package clause
	function   *ast.FuncDecl // whose body contains the old text, if any
}

func parseSource(m Mutation) (*source, error) {
	path, err := filepath.Abs(m.File)
	if err != nil {
		return nil, err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	s, fileSet := &source{path: path, text: string(content)}, token.NewFileSet()
	if count := strings.Count(s.text, m.Old); count != 1 {
		return nil, fmt.Errorf("%s contains %q %d times, expected once", m.File, m.Old, count)
	}
	file, err := parser.ParseFile(fileSet, path, content, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	s.positions = fileSet.File(file.Pos())
	s.packageEnd = s.positions.Offset(file.Name.End())
	start := s.positions.Pos(strings.Index(s.text, m.Old))
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Body != nil && f.Body.Lbrace < start && start+token.Pos(len(m.Old)) <= f.Body.Rbrace {
			s.function = f
		}
	}
	return s, nil
}

// insertVariant adds the mutated copy of the function's body to file.
func (s *source) insertVariant(file *mutatedFile, index int, m Mutation) {
	start, end := s.positions.Offset(s.function.Body.Lbrace)+1, s.positions.Offset(s.function.Body.Rbrace)
	body := strings.Replace(s.text[start:end], m.Old, m.New, 1)
	if s.function.Type.Results == nil {
		body += "\nreturn"
	}
	line := s.positions.Line(s.function.Body.Lbrace)
	file.insertions[start] += fmt.Sprintf("if isMutation%d {%s}; /*line %s:%d*/", index, body, s.path, line)
	file.insertions[len(s.text)] += fmt.Sprintf("\nvar isMutation%d = mutationOS.Getenv(%q) == \"%[1]d\"\n", index, selectorVariable)
}
