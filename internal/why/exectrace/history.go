package exectrace

import (
	"cmp"
	"time"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

const (
	historySpans = 1 << 17
	// A timeline has at most this many Ps, and this many cells among them.
	timelineProcs = 64
	timelineCells = 3000
	// seam is the longest gap between like spans that are joined.
	seam = 5 * time.Microsecond

	everyProc = -1
)

// A span is one hold of a P, or a pause.
type span struct {
	start, end time.Duration
	blame      *stack.Stack
	proc       int32
	cause      why.Cause
}

// A history finds the worst wait for each cause, and keeps the recent spans from
// which to draw it. In a burst each wait is worse than the last, so drawing is
// put off until the spans are about to be dropped.
type history struct {
	older, newer []span
	last         [timelineProcs]int // 1 + the index in newer of each P's last span
	worst        [why.NumCauses]episode
}

type episode struct {
	share      float64 // of the wait, that its cause explains
	start, end time.Duration
	victim     *stack.Stack
	culprit    *stack.Stack // if the wait itself shows who
	queue      int
	drawn      *why.Episode
}

func (h *history) consider(g *goroutine, now time.Duration, suffered *why.Shares, free hold) {
	for cause, share := range suffered {
		if share <= h.worst[cause].share {
			continue
		}
		h.worst[cause] = episode{share: share, start: g.since, end: now, victim: cmp.Or(g.at, unknownStack), queue: int(g.wait.queue)}
		if why.Cause(cause) == free.cause {
			h.worst[cause].culprit = free.blame
		}
	}
}

func (a *analysis) remember(s span) {
	h := &a.history
	if s.proc >= timelineProcs {
		return
	}
	if s.proc != everyProc {
		if i := h.last[s.proc]; i > 0 {
			if last := &h.newer[i-1]; last.cause == s.cause && last.blame == s.blame && s.start-last.end <= seam {
				last.end = s.end
				return
			}
		}
		h.last[s.proc] = len(h.newer) + 1
	}
	if h.newer = append(h.newer, s); len(h.newer) == historySpans {
		a.drawEpisodes()
		h.older, h.newer, h.last = h.newer, h.older[:0], [timelineProcs]int{}
	}
}

func (a *analysis) drawEpisodes() {
	var open []span
	for _, p := range a.ps[:min(len(a.ps), timelineProcs)] {
		if p.held {
			open = append(open, span{p.since, a.now, p.culprit(), int32(p.id), p.hold.cause})
		}
	}
	for cause := range why.NumCauses {
		if e := &a.history.worst[cause]; e.share > 0 && e.drawn == nil {
			e.draw(cause, min(max(a.procs, len(a.ps)), timelineProcs), a.now, a.history.older, a.history.newer, open)
		}
	}
}

func (e *episode) draw(cause why.Cause, procs int, now time.Duration, lists ...[]span) {
	margin := (e.end - e.start) / 8
	from, to := max(0, e.start-margin), min(now, e.end+margin)
	if older := lists[0]; len(older) > 0 && older[0].end > from && older[0].end < e.end {
		from = older[0].end // What came before has been dropped.
	}
	grid := newRaster(from, to, procs)
	held := map[string]float64{}
	for _, list := range lists {
		for i := range list {
			s := &list[i]
			if s.end <= from || s.start >= to {
				continue
			}
			grid.paint(s)
			if overlap := min(s.end, e.end) - max(s.start, e.start); overlap > 0 && s.cause == cause && s.blame != nil {
				held[s.blame.Function] += float64(overlap)
			}
		}
	}
	e.drawn = &why.Episode{
		Start: e.start.Seconds(), Wait: (e.end - e.start).Seconds(), Queue: e.queue,
		Victim: e.victim.Function, Culprit: why.Heaviest(held), Timeline: grid.timeline(),
	}
	if e.drawn.Culprit == "" && e.culprit != nil {
		e.drawn.Culprit = e.culprit.Function
	}
}
