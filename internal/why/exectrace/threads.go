package exectrace

import (
	"time"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why"
)

// maxThreads bounds the threads remembered. A program that ends locked
// goroutines uses up thread IDs for as long as it runs.
const maxThreads = 1 << 17

type thread struct {
	firstSeen time.Duration
	last      *goroutine
}

// lockedAfter is the hand-offs in a row that chance does not explain.
const lockedAfter = 3

func (g *goroutine) locked() bool { return g.handoffs >= lockedAfter }

// noteThread looks for the mark of runtime.LockOSThread, which has no event of
// its own. The thread that finds a locked goroutine in a queue gives up its P,
// and the goroutine's own thread, which runs nothing else, takes that P over.
func (a *analysis) noteThread(g *goroutine, p *proc, id trace.ThreadID) {
	t := a.threads[id]
	if t == nil {
		t = &thread{firstSeen: a.now}
		if len(a.threads) < maxThreads {
			a.threads[id] = t
		}
	}
	handedOver := p.stoppedAt >= g.since && p.stoppedBy != id
	switch {
	case g.thread != t || t.last != g || !handedOver:
		g.handoffs = 0
	case a.pause.end <= g.since: // A pause also stops Ps.
		g.handoffs++
	}
	g.thread, t.last = t, g
}

func (a *analysis) countThreads(into *why.Threads) {
	into.Seen = len(a.threads)
	for _, t := range a.threads {
		if t.firstSeen <= a.now/10 {
			into.Early++
		}
	}
}
