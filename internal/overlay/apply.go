package overlay

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
)

// apply makes the edits to text. Each pattern is matched against the original,
// so no edit sees the work of another.
func apply(file string, text []byte, edits []Edit) ([]byte, error) {
	src, err := parseSource(token.NewFileSet(), file, text)
	if err != nil {
		return nil, err
	}
	var splices []splice
	var failures []error
	for _, edit := range edits {
		sp, err := src.place(edit)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: in %s: cannot place %q at %q: %w", file, edit.In, edit.Text, edit.At, err))
		}
		splices = append(splices, sp)
	}
	if len(failures) > 0 {
		return nil, errors.Join(failures...)
	}
	edited, err := src.splice(splices)
	if err != nil {
		return nil, err
	}
	if _, err := parser.ParseFile(token.NewFileSet(), file, edited, parser.SkipObjectResolution); err != nil {
		return nil, fmt.Errorf("an edit is not valid Go: %w", err)
	}
	return edited, nil
}

func (s *source) place(edit Edit) (splice, error) {
	// A comment would swallow the rest of the upstream line.
	if words := scanWords([]byte(edit.Text + " _")); strings.Contains(edit.Text, "\n") || len(words) == 0 || words[len(words)-1].offset <= len(edit.Text) {
		return splice{}, errors.New("the text must be one line, without a // comment")
	}
	decl, err := s.declaration(edit.In)
	if err != nil {
		return splice{}, err
	}
	switch edit.Op {
	case Enter:
		return s.enter(decl, edit.Text)
	case AddField:
		return s.addField(decl, edit.Text)
	default:
		m, err := s.find(decl, edit)
		return m.splice(edit), err
	}
}

func (m match) splice(edit Edit) splice {
	switch edit.Op {
	case Before:
		return insert(m.whole.start, edit.Text+"; ")
	case After:
		return insert(m.whole.end, "; "+edit.Text)
	default:
		return splice{m.text, edit.Text}
	}
}

func (s *source) enter(decl ast.Node, text string) (splice, error) {
	fn, ok := decl.(*ast.FuncDecl)
	if !ok || fn.Body == nil {
		return splice{}, errors.New("it is not a function with a body")
	}
	return insert(s.lines.Offset(fn.Body.Lbrace)+1, " "+text+";"), nil
}

func (s *source) addField(decl ast.Node, text string) (splice, error) {
	var fields *ast.FieldList
	if spec, ok := decl.(*ast.TypeSpec); ok {
		if structType, ok := spec.Type.(*ast.StructType); ok {
			fields = structType.Fields
		}
	}
	if fields == nil {
		return splice{}, errors.New("it is not a struct type")
	}
	if len(fields.List) == 0 {
		return insert(s.lines.Offset(fields.Closing), text+"; "), nil
	}
	return insert(s.spanOf(fields.List[len(fields.List)-1]).end, "; "+text), nil
}

func insert(offset int, text string) splice {
	return splice{span{offset, offset}, text}
}
