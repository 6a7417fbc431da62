package overlay

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// A source is a parsed Go file.
type source struct {
	text   []byte
	syntax *ast.File
	lines  *token.File
	words  []word
}

// A span is a range of byte offsets in a source.
type span struct{ start, end int }

func parseSource(fset *token.FileSet, name string, text []byte) (*source, error) {
	syntax, err := parser.ParseFile(fset, name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &source{text, syntax, fset.File(syntax.FileStart), scanWords(text)}, nil
}

func (s *source) span(start, end token.Pos) span {
	return span{s.lines.Offset(start), s.lines.Offset(end)}
}

func (s *source) spanOf(node ast.Node) span {
	return s.span(node.Pos(), node.End())
}

// wordAt returns the index of the first word that starts at or after offset.
func (s *source) wordAt(offset int) int {
	i, _ := slices.BinarySearchFunc(s.words, offset, func(w word, offset int) int { return cmp.Compare(w.offset, offset) })
	return i
}

func (s *source) wordsIn(r span) []word {
	return s.words[s.wordAt(r.start):s.wordAt(r.end)]
}

// declarations returns the top-level declarations called name. A method is
// called "Type.method".
func (s *source) declarations(name string) []ast.Node {
	var found []ast.Node
	for _, decl := range s.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if funcName(decl) == name {
				found = append(found, decl)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if declares(spec, name) {
					found = append(found, spec)
				}
			}
		}
	}
	return found
}

func (s *source) declaration(name string) (ast.Node, error) {
	found := s.declarations(name)
	if len(found) != 1 {
		return nil, fmt.Errorf("%s is declared %d times, not once", name, len(found))
	}
	return found[0], nil
}

func declares(spec ast.Spec, name string) bool {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return spec.Name.Name == name
	case *ast.ValueSpec:
		return slices.ContainsFunc(spec.Names, func(id *ast.Ident) bool { return id.Name == name })
	}
	return false
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		// The type's name comes first in T, *T and T[P] alike.
		for node := range ast.Preorder(decl.Recv.List[0].Type) {
			if id, ok := node.(*ast.Ident); ok {
				return id.Name + "." + decl.Name.Name
			}
		}
	}
	return decl.Name.Name
}
