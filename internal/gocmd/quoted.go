package gocmd

import (
	"fmt"
	"strings"
)

const blanks = " \t\r\n"

// splitQuoted splits GOFLAGS or a -toolexec value as go does: a field may be
// wrapped whole in either kind of quote, and there are no escapes.
func splitQuoted(text string) ([]string, error) {
	var fields []string
	for {
		if text = strings.TrimLeft(text, blanks); text == "" {
			return fields, nil
		}
		if quote := text[:1]; quote == `"` || quote == "'" {
			field, rest, closed := strings.Cut(text[1:], quote)
			if !closed {
				return nil, fmt.Errorf("no closing quote in %s", text)
			}
			fields, text = append(fields, field), rest
			continue
		}
		end := strings.IndexAny(text+" ", blanks)
		fields, text = append(fields, text[:end]), text[end:]
	}
}

// joinQuoted is the inverse of splitQuoted.
func joinQuoted(fields ...string) (string, error) {
	quoted := make([]string, len(fields))
	for i, field := range fields {
		switch {
		case field != "" && !strings.ContainsAny(field, blanks) && field[0] != '"' && field[0] != '\'':
			quoted[i] = field
		case !strings.Contains(field, `"`):
			quoted[i] = `"` + field + `"`
		case !strings.Contains(field, "'"):
			quoted[i] = "'" + field + "'"
		default:
			return "", fmt.Errorf("go has no way to quote %s\nUse a path without quotation marks", field)
		}
	}
	return strings.Join(quoted, " "), nil
}
