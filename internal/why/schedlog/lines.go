package schedlog

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is far above a SCHED line for thousands of Ps. Longer lines are other output.
const maxLine = 256 << 10

// The patterns are compiled on first use, to keep them out of every command's start-up.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

var (
	colourCode = pattern(`\x1b\[[0-9;?]*[A-Za-z]`)
	// journald's "host name[pid]:", kubectl's "[pod/name/container]", Compose's "name |"
	sourceName = pattern(`(?:^|\s)((?:[A-Za-z]\S*\s)?[^\s\[]+\[\d+\]):|^\[(pod/\S+)\]|^(\S+)\s+\|`)
)

// eachLine calls f with each line of r that may be the runtime's, as the
// program printed it, and with its source if a JSON wrapper names one.
func eachLine(r io.Reader, f func(source, line string) error) error {
	text := bufio.NewReaderSize(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxLine)
	for {
		line, err := text.ReadSlice('\n')
		for errors.Is(err, bufio.ErrBufferFull) {
			line = nil
			_, err = text.ReadSlice('\n')
		}
		if bytes.ContainsAny(line, "=@") {
			source, message := unwrap(line)
			for part := range strings.FieldsFuncSeq(message, func(r rune) bool { return r == '\r' || r == '\n' }) {
				if err := f(source, part); err != nil {
					return err
				}
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func unwrap(line []byte) (source, message string) {
	// Docker's json-file driver and journalctl -o json.
	var entry struct {
		Log, Message string
		PID          string `json:"_PID"`
	}
	message = string(line)
	if strings.HasPrefix(strings.TrimSpace(message), "{") && json.Unmarshal(line, &entry) == nil {
		source, message = entry.PID, cmp.Or(entry.Log, entry.Message)
	}
	if strings.Contains(message, "\x1b") {
		message = colourCode().ReplaceAllString(message, "")
	}
	return source, message
}

// sourceOf returns the process that a line's prefix names, if it does.
func sourceOf(prefix string) string {
	if !strings.ContainsAny(prefix, "[|") {
		return ""
	}
	if match := sourceName().FindStringSubmatch(prefix); match != nil {
		return cmp.Or(match[1:]...)
	}
	return ""
}
