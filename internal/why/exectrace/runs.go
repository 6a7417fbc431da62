package exectrace

import (
	"cmp"
	"time"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// A proc is a P.
type proc struct {
	id int
	g  *goroutine // running on it, or in a system call with it

	run      hold // what g's run counts as, outside system calls and GC work
	spawning bool
	owed     float64 // by the run, whose culprit is known only when it ends
	readies  *group  // woken by timers and the poller since the last run

	held    bool
	hold    hold
	since   time.Duration
	charged float64
	listed  bool // in analysis.gaps

	busy      time.Duration
	stoppedAt time.Duration
	stoppedBy trace.ThreadID
}

// A hold is what keeps a P from those who wait.
type hold struct {
	cause why.Cause
	blame *stack.Stack // nil for wherever the run turns out to be
}

func (a *analysis) occupy(p *proc, h hold) {
	a.release(p)
	p.held, p.hold, p.since, p.charged = true, h, a.now, a.perHolder
	a.held++
	a.holders[h.cause]++
	if h.cause == why.CPUHog && a.holders[why.CPUHog] == a.procs {
		a.hogged.begin(a.now)
	}
}

func (a *analysis) release(p *proc) {
	if !p.held {
		return
	}
	if p.hold.cause == why.CPUHog && a.holders[why.CPUHog] == a.procs {
		a.hogged.finish(a.now, p.culprit())
	}
	p.held = false
	a.held--
	a.holders[p.hold.cause]--
	if caused := a.perHolder - p.charged; p.hold.blame == nil {
		p.owed += caused
	} else {
		a.ledger.account(p.hold.blame).Caused[p.hold.cause] += caused
	}
	if p.g != nil {
		p.busy += a.now - p.since
	}
	a.remember(span{p.since, a.now, p.culprit(), int32(p.id), p.hold.cause})
}

// culprit is the best guess so far at who holds p. A preemption catches a hog
// at its work, whereas the place where it blocks may be far from there.
func (p *proc) culprit() *stack.Stack {
	if p.hold.blame != nil {
		return p.hold.blame
	}
	return cmp.Or(p.g.preemptedAt, p.g.at, unknownStack)
}

func (a *analysis) enterRunning(g *goroutine, p *proc, r *record) {
	if p.g == g && p.hold.cause != why.Syscall { // back from a brief call
		g.used += a.now - g.since
		return
	}
	a.endRun(p)
	if g.state != trace.GoSyscall {
		a.trace.Runs++
		if g.proc != nil && g.proc != p {
			a.trace.Migrations++
		}
	}
	p.g, g.proc, p.readies, a.noProc.readies = g, p, nil, nil
	p.run = a.classify(g, r.lasts)
	p.spawning = r.lasts < time.Duration(r.readied)*spawnPace
	a.resume(p)
}

// collector blames the collector's work on the allocation that set off the
// cycle. Over many cycles, that samples functions by the bytes they allocate.
func (a *analysis) collector() hold { return hold{why.GC, cmp.Or(a.gcTrigger, unknownStack)} }

// resume gives p to its goroutine's own work, or to the assist that it owes.
func (a *analysis) resume(p *proc) {
	if p.g.assist != nil {
		a.occupy(p, hold{why.GC, p.g.assist})
	} else {
		a.occupy(p, p.run)
	}
}

// collect handles the GC work of the goroutine that runs on p.
func (a *analysis) collect(p *proc, r *record) {
	switch r.kind {
	case gcWorker:
		a.endRunAs(p, a.collector())
	case assistBegin:
		p.g.assist = cmp.Or(r.stack, unknownStack)
		a.gcTrigger = cmp.Or(a.gcTrigger, r.stack) // The cycle may have begun before the trace.
	case assistEnd:
		a.countAssist(p)
		p.g.assist = nil
	case sweepBegin:
		a.occupy(p, hold{why.GC, cmp.Or(r.stack, unknownStack)})
		return
	}
	a.resume(p)
}

func (a *analysis) countAssist(p *proc) {
	if p.g.assist != nil {
		a.trace.Collector.Assists += (a.now - p.since).Seconds()
	}
}

func (a *analysis) leaveRunning(g *goroutine, r *record) {
	g.used += a.now - g.since
	g.at, g.reason = cmp.Or(r.stack, g.at), r.reason
	if r.reason == reasonPreempted {
		g.preemptedAt = r.stack
		g.preemptions++
	}
	if r.to == trace.GoSyscall && r.lasts < blockingCall {
		return
	}
	if p := g.proc; p != nil && p.g == g {
		a.countAssist(p)
		if r.to == trace.GoSyscall {
			a.endRunAs(p, hold{why.Syscall, cmp.Or(g.at, unknownStack)})
			a.resume(p)
		} else {
			a.vacate(p)
		}
	}
	// The collector's stack scans also show as blocks, with this reason.
	if r.reason != reasonPreempted {
		g.used, g.preemptions, g.preemptedAt, g.readies, g.wait.group = 0, 0, nil, nil, nil
	}
}

// vacate ends the run on p. The gap before the next is part of the cost of a
// hand-off, or of working through a backlog. Otherwise p is free.
func (a *analysis) vacate(p *proc) {
	last, locked := hold{p.hold.cause, p.culprit()}, p.g.locked()
	a.endRun(p)
	switch {
	case a.waiting == 0:
		return
	case locked && last.cause != why.Syscall:
		last.cause = why.LockedThread
	case last.cause != why.Syscall && a.waiting <= a.procs:
		return
	}
	a.occupy(p, last)
	if !p.listed {
		p.listed = true
		a.gaps = append(a.gaps, p)
	}
}

// closeGaps frees the Ps in gaps, once nothing waits for them.
func (a *analysis) closeGaps() {
	for _, p := range a.gaps {
		if p.listed = false; p.g == nil {
			a.release(p)
		}
	}
	a.gaps = a.gaps[:0]
}

func (a *analysis) stopProc(p *proc, by trace.ThreadID) {
	p.stoppedAt, p.stoppedBy, p.readies = a.now, by, nil
	if p.g != nil {
		a.vacate(p)
	}
	if p.hold.cause != why.Syscall && p.hold.cause != why.LockedThread {
		a.release(p)
	}
}

// endRunAs settles what p's run owes so far, and counts the rest of it as next.
func (a *analysis) endRunAs(p *proc, next hold) {
	a.release(p)
	if p.owed > 0 {
		a.ledger.account(cmp.Or(p.g.preemptedAt, p.g.at)).Caused[p.run.cause] += p.owed
	}
	p.owed, p.run = 0, next
}

func (a *analysis) endRun(p *proc) {
	a.endRunAs(p, hold{})
	p.g = nil
}
