package overlay

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
)

// A match is a place that a pattern names.
type match struct {
	text  span // what the pattern spelled out: for a compound statement, its header
	whole span
}

// parsePattern splits an Edit's At into its steps. A ">>" separates steps only
// after the "{" or ":" that ends a header, where it cannot be a shift.
func parsePattern(at string) ([][]word, error) {
	steps := [][]word{nil}
	previous := ""
	for _, w := range scanWords([]byte(at)) {
		if w.text == ">>" && (previous == "{" || previous == ":") {
			steps = append(steps, nil)
		} else {
			steps[len(steps)-1] = append(steps[len(steps)-1], w)
		}
		previous = w.text
	}
	if len(steps[len(steps)-1]) == 0 {
		return nil, errors.New("the pattern names no target")
	}
	return steps, nil
}

// find returns the one place in decl that the edit's pattern names.
func (s *source) find(decl ast.Node, edit Edit) (match, error) {
	steps, err := parsePattern(edit.At)
	if err != nil {
		return match{}, err
	}
	scopes := []ast.Node{decl}
	for headers := steps[:len(steps)-1]; len(headers) > 0; {
		inElse := len(headers) > 1 && sameWords(headers[1], scanWords([]byte("else {")))
		scopes = s.bodies(scopes, headers[0], inElse)
		if headers = headers[1:]; inElse {
			headers = headers[1:]
		}
	}

	candidates := listedStatements
	if edit.Op == Replace {
		candidates = statementsAndExpressions
	}
	var found []match
	for _, scope := range scopes {
		for _, node := range candidates(scope) {
			// A call is both a statement and an expression, and scopes may nest.
			if m, ok := s.matches(node, steps[len(steps)-1]); ok && !slices.Contains(found, m) {
				found = append(found, m)
			}
		}
	}
	switch len(found) {
	case 0:
		return match{}, errors.New("nothing matches")
	case 1:
		return found[0], nil
	}
	lines := make([]int, len(found))
	for i, m := range found {
		lines[i] = s.lines.Line(s.lines.Pos(m.text.start))
	}
	return match{}, fmt.Errorf("%d places match, on lines %v", len(found), lines)
}

func (s *source) matches(node ast.Node, pattern []word) (match, bool) {
	whole := s.spanOf(node)
	if end := headerEnd(node); end.IsValid() {
		if header := s.span(node.Pos(), end); sameWords(s.wordsIn(header), pattern) {
			return match{header, whole}, true
		}
	}
	return match{whole, whole}, sameWords(s.wordsIn(whole), pattern)
}

// bodies returns what the given header encloses, wherever it stands in scopes.
// An if statement encloses its first branch, or with inElse its other one.
func (s *source) bodies(scopes []ast.Node, header []word, inElse bool) []ast.Node {
	var found []ast.Node
	for _, scope := range scopes {
		for node := range ast.Preorder(scope) {
			if _, ok := s.matches(node, header); !ok {
				continue
			}
			switch branch, isIf := node.(*ast.IfStmt); {
			case isIf && !inElse:
				found = append(found, branch.Body)
			case isIf && branch.Else != nil:
				found = append(found, branch.Else)
			case !inElse:
				found = append(found, node)
			}
		}
	}
	return found
}

// headerEnd returns the position after the "{" or ":" that ends the node's
// header, if it has one.
func headerEnd(node ast.Node) token.Pos {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Body.Lbrace + 1
	case *ast.ForStmt:
		return node.Body.Lbrace + 1
	case *ast.RangeStmt:
		return node.Body.Lbrace + 1
	case *ast.SwitchStmt:
		return node.Body.Lbrace + 1
	case *ast.TypeSwitchStmt:
		return node.Body.Lbrace + 1
	case *ast.SelectStmt:
		return node.Body.Lbrace + 1
	case *ast.FuncLit:
		return node.Body.Lbrace + 1
	case *ast.CaseClause:
		return node.Colon + 1
	case *ast.CommClause:
		return node.Colon + 1
	case *ast.LabeledStmt:
		return node.Colon + 1
	}
	return token.NoPos
}

// listedStatements returns the statements in scope that can have a neighbour,
// unlike an "else if" or the first clause of a for loop.
func listedStatements(scope ast.Node) []ast.Node {
	var found []ast.Node
	for node := range ast.Preorder(scope) {
		var list []ast.Stmt
		switch node := node.(type) {
		case *ast.BlockStmt:
			list = node.List
		case *ast.CaseClause:
			list = node.Body
		case *ast.CommClause:
			list = node.Body
		case *ast.LabeledStmt:
			list = []ast.Stmt{node.Stmt}
		}
		for _, stmt := range list {
			found = append(found, stmt)
		}
	}
	return found
}

func statementsAndExpressions(scope ast.Node) []ast.Node {
	var found []ast.Node
	ast.PreorderStack(scope, nil, func(node ast.Node, stack []ast.Node) bool {
		switch node.(type) {
		case ast.Stmt, ast.Expr:
			if !isSelected(node, stack) {
				found = append(found, node)
			}
		}
		return true
	})
	return found
}

// isSelected reports whether node, whose ancestors are stack, is the y of x.y.
func isSelected(node ast.Node, stack []ast.Node) bool {
	if len(stack) == 0 {
		return false
	}
	selector, ok := stack[len(stack)-1].(*ast.SelectorExpr)
	return ok && selector.Sel == node
}
