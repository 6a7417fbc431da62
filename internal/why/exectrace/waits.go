package exectrace

import (
	"cmp"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// minBurst is the fewest goroutines that make a burst, on few Ps.
const minBurst = 16

// A wait is a goroutine's time from becoming runnable to running.
type wait struct {
	start reading
	// ifFree and blame explain any part of it that was spent beside a free P.
	ifFree why.Cause
	blame  *stack.Stack // who started or woke it; for a timer or the network, itself
	group  *group
	stops  *why.Stops // set if it was preempted or yielded
	queue  int32      // those waiting when it began, with itself
	member bool       // counted in group.waiting
}

// A group is the goroutines made runnable by one stretch of one goroutine and by
// those that it starts, or by one look at the timers and the network.
type group struct {
	waiting     int
	burst       bool // it has been large, and most of the queue
	byCollector bool
}

func (a *analysis) beginWait(g *goroutine, p *proc, r *record) {
	a.waiting++
	w := &g.wait
	w.start, w.ifFree, w.stops, w.queue = a.each, why.Wakeup, nil, int32(a.waiting)
	switch {
	case r.from == trace.GoRunning || r.from == trace.GoWaiting && g.reason == reasonPreempted:
		w.stops = &a.trace.Preempted
		if r.reason == reasonYield {
			w.stops = &a.trace.Yielded
		}
		w.stops.Count++
		if w.group == nil || !w.group.burst {
			w.blame = cmp.Or(g.at, unknownStack)
		}
	case r.from == trace.GoSyscall:
		w.ifFree, w.blame = why.Syscall, cmp.Or(g.at, unknownStack)
	case r.from == trace.GoUndetermined:
		w.blame = cmp.Or(g.at, unknownStack)
	default:
		w.blame = cmp.Or(r.stack, g.at, unknownStack)
		a.join(g, p, r)
	}
}

// join puts g, which has just been started or woken on p or on no P, in a group.
func (a *analysis) join(g *goroutine, p *proc, r *record) {
	if p == nil {
		p = &a.noProc
	}
	readies := &p.readies
	if p.g != nil {
		readies = &p.g.readies
		if p.g.locked() {
			g.wait.ifFree = why.LockedThread
		}
	} else if a.hogged.justEnded(a.now) && (g.at == nil || !g.at.System) {
		a.hogged.wakeups++
	}
	if *readies == nil {
		*readies = &group{byCollector: p.g != nil && p.hold.cause == why.GC}
	}
	set := *readies
	g.wait.group, g.wait.member = set, true
	if r.from == trace.GoNotExist {
		g.readies = set
	}
	set.waiting++
	if set.waiting >= max(minBurst, deepQueue*a.procs) && 2*set.waiting >= a.waiting {
		set.burst = true
	}
	if set.burst && p.g != nil && p.spawning && p.run.blame == nil {
		a.endRunAs(p, hold{why.Burst, g.wait.blame})
		a.resume(p)
	}
}

func (a *analysis) endWait(g *goroutine) {
	w := &g.wait
	suffered := a.each.byCause
	suffered.Add(&w.start.byCause, -1)

	free := hold{w.ifFree, w.blame}
	switch {
	case a.paused || a.pause.end > g.since: // Its thread is restarting after a pause.
		free = hold{a.pauseCause, a.pause.blame}
	case g.locked():
		free = hold{why.LockedThread, g.at}
	}
	besideFree := a.each.free - w.start.free
	suffered[free.cause] += besideFree
	a.ledger.account(free.blame).Caused[free.cause] += besideFree
	a.ledger.account(g.at).Suffered.Add(&suffered, 1)

	length := a.now - g.since
	a.overTime.Add(g.since.Seconds(), a.now.Seconds(), &suffered)
	if w.stops != nil {
		w.stops.Wait += length.Seconds()
	}
	if g.at == nil || !g.at.System {
		a.histogram.add(length)
		a.history.consider(g, a.now, &suffered, free)
		if w.member {
			a.woken.Add(&suffered, 1)
			a.wokenHistogram.add(length)
		}
	}

	if w.member {
		w.member = false
		w.group.waiting--
	}
	if a.waiting--; a.waiting == 0 {
		a.closeGaps()
	}
}
