package exectrace

import (
	"cmp"
	"time"

	"github.com/magpie-sched/magpie/internal/why"
)

// A raster reduces any number of spans to a timeline of bounded size. Each cell
// shows the span that covers its middle.
type raster struct {
	from, width float64 // nanoseconds
	rows        [][]*span
}

func newRaster(from, to time.Duration, procs int) *raster {
	columns := min(600, timelineCells/max(1, procs))
	r := &raster{from: float64(from), width: float64(max(1, to-from)) / float64(columns), rows: make([][]*span, procs)}
	for i := range r.rows {
		r.rows[i] = make([]*span, columns)
	}
	return r
}

func (r *raster) paint(s *span) {
	rows := r.rows
	if s.proc != everyProc {
		rows = rows[s.proc : s.proc+1]
	}
	column := func(t time.Duration) int { return max(0, int((float64(t)-r.from)/r.width+0.5)) }
	for _, row := range rows {
		for i := column(s.start); i < min(column(s.end), len(row)); i++ {
			if row[i] == nil || row[i].proc != everyProc { // A pause hides all else.
				row[i] = s
			}
		}
	}
}

func (r *raster) timeline() *why.Timeline {
	at := func(column int) float64 { return (r.from + float64(column)*r.width) / 1e9 }
	t := &why.Timeline{Start: at(0), Procs: make([][]why.Span, len(r.rows))}
	for p, row := range r.rows {
		t.End = at(len(row))
		var spans []why.Span
		for i, s := range row {
			if s == nil {
				continue
			}
			next := why.Span{Start: at(i), End: at(i + 1), Cause: s.cause, Function: cmp.Or(s.blame, unknownStack).Function}
			if n := len(spans) - 1; n >= 0 && row[i-1] != nil && spans[n].Cause == next.Cause && spans[n].Function == next.Function {
				spans[n].End = next.End
			} else {
				spans = append(spans, next)
			}
		}
		t.Procs[p] = spans
	}
	return t
}
