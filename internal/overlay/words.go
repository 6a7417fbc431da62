package overlay

import (
	"go/scanner"
	"go/token"
	"slices"
)

// A word is one token of Go source.
type word struct {
	text   string
	offset int
}

// scanWords returns the tokens of src without those that depend on layout:
// comments, and separators that end a list. Malformed source yields words that
// match nothing.
func scanWords(src []byte) []word {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, 0)
	var words []word
	for {
		pos, tok, text := s.Scan()
		closes := tok == token.EOF || tok == token.RBRACE || tok == token.RPAREN || tok == token.RBRACK
		if last := len(words) - 1; closes && last >= 0 && (words[last].text == ";" || words[last].text == ",") {
			words = words[:last]
		}
		if tok == token.EOF {
			return words
		}
		if tok.IsOperator() {
			text = tok.String()
		}
		words = append(words, word{text, file.Offset(pos)})
	}
}

func sameWords(a, b []word) bool {
	return slices.EqualFunc(a, b, func(x, y word) bool { return x.text == y.text })
}
