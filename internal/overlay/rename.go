package overlay

import (
	"go/ast"
	"go/token"
	"go/types"
	"strconv"
	"strings"
)

// A renamer works out how one file must change to join another package.
type renamer struct {
	*source
	pkg  *types.Package
	info *types.Info
}

func (r renamer) splices(into string) []splice {
	splices := append(r.linknames(), splice{r.spanOf(r.syntax.Name), into})
	for _, decl := range r.syntax.Decls {
		if gen, ok := decl.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
			splices = append(splices, r.imports(gen)...)
			continue
		}
		ast.PreorderStack(decl, nil, func(node ast.Node, stack []ast.Node) bool {
			name, ok := r.newName(node, stack)
			if ok {
				splices = append(splices, splice{r.spanOf(node), name})
			}
			return !ok
		})
	}
	return splices
}

// imports drops the bundled packages.
func (r renamer) imports(decl *ast.GenDecl) []splice {
	var splices []splice
	for _, spec := range decl.Specs {
		spec := spec.(*ast.ImportSpec)
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		switch {
		case isBundled(importPath) && decl.Lparen.IsValid():
			splices = append(splices, splice{r.spanOf(spec), ""})
		case isBundled(importPath):
			splices = append(splices, splice{r.spanOf(decl), ""})
		}
	}
	return splices
}

// linknames renames the local symbol of each go:linkname directive.
func (r renamer) linknames() []splice {
	const directive = "//go:linkname "
	var splices []splice
	for _, group := range r.syntax.Comments {
		for _, comment := range group.List {
			args, isLinkname := strings.CutPrefix(comment.Text, directive)
			local, _, _ := strings.Cut(args, " ")
			if name, ok := bundledName(r.pkg.Scope().Lookup(local)); ok && isLinkname {
				start := r.lines.Offset(comment.Pos()) + len(directive)
				splices = append(splices, splice{span{start, start + len(local)}, name})
			}
		}
	}
	return splices
}

// newName returns what replaces node, if it names a bundled declaration.
func (r renamer) newName(node ast.Node, stack []ast.Node) (string, bool) {
	switch node := node.(type) {
	case *ast.SelectorExpr:
		if qualifier, ok := node.X.(*ast.Ident); ok {
			if pkg, ok := r.resolve(qualifier, nil).(*types.PkgName); ok && isBundled(pkg.Imported().Path()) {
				return prefixed(pkg.Imported(), node.Sel.Name), true
			}
		}
	case *ast.Ident:
		return bundledName(r.resolve(node, stack))
	}
	return "", false
}

// resolve returns what id stands for. The checker skips some expressions whose
// types come from the runtime; scope alone decides those, unless id may be a field.
func (r renamer) resolve(id *ast.Ident, stack []ast.Node) types.Object {
	if obj, ok := r.info.Uses[id]; ok {
		return obj
	}
	if obj, ok := r.info.Defs[id]; ok {
		return obj
	}
	if len(stack) > 0 {
		if pair, ok := stack[len(stack)-1].(*ast.KeyValueExpr); ok && pair.Key == id || isSelected(id, stack) {
			return nil
		}
	}
	_, obj := r.pkg.Scope().Innermost(id.Pos()).LookupParent(id.Name, id.Pos())
	return obj
}

// bundledName returns the new name of obj, if it gets one: it is declared at
// the top level of a bundled package, or is a field named after such a type.
func bundledName(obj types.Object) (string, bool) {
	if field, ok := obj.(*types.Var); ok && field.Embedded() {
		embedded := field.Type()
		if pointer, ok := embedded.(*types.Pointer); ok {
			embedded = pointer.Elem()
		}
		if named, ok := embedded.(interface{ Obj() *types.TypeName }); ok {
			obj = named.Obj()
		}
	}
	if obj == nil || obj.Pkg() == nil || !isBundled(obj.Pkg().Path()) || obj.Pkg().Scope().Lookup(obj.Name()) != obj {
		return "", false
	}
	return prefixed(obj.Pkg(), obj.Name()), true
}

// prefixed starts in lower case, so that bundling exports nothing.
func prefixed(pkg *types.Package, name string) string {
	if pkg.Path() == hostFacade {
		return hostPrefix + name
	}
	return "magpie_" + strings.ReplaceAll(strings.TrimPrefix(pkg.Path(), schedPath), "/", "_") + "_" + name
}
