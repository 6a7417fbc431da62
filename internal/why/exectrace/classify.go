package exectrace

import (
	"cmp"
	"slices"
	"time"

	"github.com/magpie-sched/magpie/internal/why"
)

const (
	// longRun makes a hog of a goroutine that found the queues shallow: any
	// backlog is then its own doing.
	longRun = time.Millisecond
	// marathon makes a hog whatever the queues. Stock Go preempts after 10 to 20 ms.
	marathon = 20 * time.Millisecond
	// deepQueue is the waiting goroutines per P at which the queues are no longer shallow.
	deepQueue = 4
	// blockingCall parts system calls that block from those that are just work.
	blockingCall = 100 * time.Microsecond
	// spawnPace is the most time per goroutine readied in a run that does little else.
	spawnPace = 100 * time.Microsecond
)

// collectors are the goroutines that do nothing but GC work.
var collectors = []string{"runtime.gcBgMarkWorker", "runtime.bgsweep", "runtime.bgscavenge"}

// classify decides what a run counts as.
func (a *analysis) classify(g *goroutine, lasts time.Duration) hold {
	stretch := g.used + lasts
	// After one stalled run, what is left of short work is still short.
	isMarathon := stretch >= marathon && (lasts >= longRun || g.preemptions >= 2)
	stalled := a.looksStalled(g, isMarathon)
	switch {
	case g.at != nil && g.at.System && slices.Contains(collectors, g.at.Function):
		return a.collector()
	case isMarathon && !stalled:
		return hold{cause: why.CPUHog}
	case g.wait.group != nil && g.wait.group.burst:
		if g.wait.group.byCollector {
			return a.collector()
		}
		if g.wait.blame == unknownStack { // It was asleep when the trace began.
			return hold{cause: why.Burst}
		}
		return hold{why.Burst, g.wait.blame}
	case stretch >= longRun && a.waiting < deepQueue*a.procs:
		return hold{cause: why.CPUHog}
	}
	return hold{cause: why.Overload}
}

// habit counts the runs that began at one stack.
type habit struct{ runs, marathons int }

// looksStalled reports whether a marathon is more likely a thread that the
// kernel kept off its CPU: runs from there are seldom long, and g has not shown
// by being preempted again and again that it computes. It must see every run.
func (a *analysis) looksStalled(g *goroutine, isMarathon bool) bool {
	const seldom = 8
	id := cmp.Or(g.at, unknownStack).ID
	for len(a.habits) <= id {
		a.habits = append(a.habits, habit{})
	}
	h := &a.habits[id]
	h.runs++
	if !isMarathon {
		return false
	}
	h.marathons++
	return g.preemptions < 2 && h.runs > seldom*h.marathons
}
