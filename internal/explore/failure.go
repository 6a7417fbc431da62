package explore

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"
	"text/tabwriter"
)

// The causes of a Failure, besides the error of a final check. ErrPanic wraps the
// value of the panic if that is an error.
var (
	ErrDeadlock         = errors.New("deadlock")
	ErrLivelock         = errors.New("livelock")
	ErrPanic            = errors.New("panic")
	ErrNondeterministic = errors.New("the model ran differently on the same schedule")
)

// A Failure is an error, and the schedule that led to it.
type Failure struct {
	Cause    error
	Schedule []Step
}

// A Step is an access before which threads could switch.
type Step struct {
	Thread        string
	Location      string // the calling line and function, and the operation
	Before, After int64  // the value of the word
}

func (f *Failure) Unwrap() error { return f.Cause }

func (f *Failure) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%v\nschedule:", f.Cause)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, step := range f.Schedule {
		fmt.Fprintf(table, "\n\t%s\t%s\t%d", step.Thread, step.Location, step.Before)
		if step.After != step.Before {
			fmt.Fprint(table, " -> ", step.After)
		}
	}
	table.Flush()
	return text.String()
}

// findCaller describes the model's call into this package or the facade.
func findCaller() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for operation := ""; ; {
		frame, hasMore := frames.Next()
		name := path.Base(frame.Function)
		_, function, _ := strings.CutLast(name, ".")
		if !hasMore || !strings.HasPrefix(name, "explore.(*Thread).") && !strings.HasPrefix(name, "host.(*Word).") {
			return fmt.Sprintf("%s:%d %s %s", path.Base(frame.File), frame.Line, function, operation)
		}
		operation = function
	}
}
