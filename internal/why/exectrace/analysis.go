package exectrace

import (
	"cmp"
	"strings"
	"time"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// An analysis replays a trace.
type analysis struct {
	meter
	goroutines map[trace.GoID]*goroutine
	retired    []*goroutine // for reuse
	ps         []*proc
	noProc     proc    // for wake-ups by a thread that has none
	gaps       []*proc // those that have been in a gap since the queues were last empty
	threads    map[trace.ThreadID]*thread
	inSyscall  int
	habits     []habit // by stack ID

	gcTrigger *stack.Stack // where the current cycle was set off
	pause     pause        // the current or last one
	hogged    hogged

	ledger         ledger
	woken          why.Shares
	histogram      histogram
	wokenHistogram histogram
	blocks         map[blockKind]*blockTotals
	history        history
	overTime       why.Series
	trace          why.Trace
}

type goroutine struct {
	state  trace.GoState
	since  time.Duration
	reason string       // why it last left a P
	at     *stack.Stack // where it last did, or its entry
	wait   wait

	// A stretch is its runs since it last blocked or yielded.
	used        time.Duration
	preemptions int
	preemptedAt *stack.Stack
	readies     *group // those that it has started or woken in this stretch
	assist      *stack.Stack

	proc     *proc // where it runs or last ran
	thread   *thread
	handoffs int // see noteThread
}

type pause struct {
	start, end time.Duration
	blame      *stack.Stack
	charged    float64
}

func newAnalysis() *analysis {
	return &analysis{
		goroutines: map[trace.GoID]*goroutine{},
		threads:    map[trace.ThreadID]*thread{},
		hogged:     hogged{byFunction: map[string]float64{}},
		history:    history{older: make([]span, 0, historySpans), newer: make([]span, 0, historySpans)},
		blocks:     map[blockKind]*blockTotals{},
	}
}

func (a *analysis) apply(r *record) {
	a.advance(r.time)
	switch r.kind {
	case transition:
		a.transition(r)
	case procStop:
		a.stopProc(a.proc(r.proc), r.thread)
	case procsChange:
		a.procs = r.proc
	case gcBegin:
		a.trace.Collector.Cycles++
		a.gcTrigger = r.stack
	case pauseBegin:
		a.beginPause(r)
	case pauseEnd:
		a.endPause()
	default:
		if p := a.proc(r.proc); p != nil && p.g != nil {
			a.collect(p, r)
		}
	}
}

func (a *analysis) transition(r *record) {
	g := a.goroutine(r.g)
	if r.from == r.to {
		g.at = cmp.Or(g.at, r.stack)
		return
	}
	p := a.proc(r.proc)
	switch g.state {
	case trace.GoRunnable:
		g.at = cmp.Or(g.at, r.stack)
		if r.to == trace.GoRunning && p != nil {
			a.noteThread(g, p, r.thread)
		}
		if g.proc == nil {
			a.trace.FirstWaits += (a.now - g.since).Seconds()
		}
		a.endWait(g)
	case trace.GoRunning:
		a.leaveRunning(g, r)
	case trace.GoSyscall:
		a.inSyscall--
		a.endBlock(g)
	case trace.GoWaiting:
		a.endBlock(g)
	default:
		if r.from == trace.GoNotExist {
			g.at = origin(r.entry, r.stack)
		} else {
			g.at = r.stack
		}
	}

	switch r.to {
	case trace.GoRunnable:
		a.beginWait(g, p, r)
	case trace.GoRunning:
		if p != nil {
			a.enterRunning(g, p, r)
		}
	case trace.GoSyscall:
		a.inSyscall++
		a.trace.Threads.MostInSyscall = max(a.trace.Threads.MostInSyscall, a.inSyscall)
	case trace.GoNotExist:
		if g.proc != nil && g.proc.g == g { // a callback from C, which ends in a system call
			a.endRun(g.proc)
		}
		delete(a.goroutines, r.g)
		a.retired = append(a.retired, g)
	}
	g.state, g.since = r.to, a.now
}

// origin names a new goroutine by its entry, unless that is only a wrapper in
// the standard library, such as WaitGroup.Go's, and its creator says more.
func origin(entry, creator *stack.Stack) *stack.Stack {
	if entry != nil && creator != nil && entry.Standard && !entry.System && !creator.Standard {
		return creator
	}
	return entry
}

func (a *analysis) goroutine(id trace.GoID) *goroutine {
	g := a.goroutines[id]
	if g != nil {
		return g
	}
	if n := len(a.retired); n > 0 {
		g, a.retired = a.retired[n-1], a.retired[:n-1]
		*g = goroutine{}
	} else {
		g = new(goroutine)
	}
	a.goroutines[id] = g
	return g
}

// proc returns nil for a negative id.
func (a *analysis) proc(id int) *proc {
	if id < 0 {
		return nil
	}
	for len(a.ps) <= id {
		a.ps = append(a.ps, &proc{id: len(a.ps)})
		a.procs = max(a.procs, len(a.ps)) // until the trace gives GOMAXPROCS
	}
	return a.ps[id]
}

// beginPause gives the collector's pauses to the collector, whose remedy they share.
func (a *analysis) beginPause(r *record) {
	a.endPause()
	a.paused, a.pauseCause = true, why.StopTheWorld
	a.pause = pause{start: a.now, blame: r.stack, charged: a.inPauses}
	if strings.Contains(r.reason, "(GC ") {
		a.pauseCause, a.pause.blame = why.GC, cmp.Or(a.gcTrigger, r.stack)
	}
}

func (a *analysis) endPause() {
	if !a.paused {
		return
	}
	a.paused, a.pause.end = false, a.now
	a.ledger.account(a.pause.blame).Caused[a.pauseCause] += a.inPauses - a.pause.charged
	pauses := &a.trace.Pauses
	if a.pauseCause == why.GC {
		pauses = &a.trace.Collector.Pauses
	}
	pauses.Add((a.now - a.pause.start).Seconds())
	a.remember(span{a.pause.start, a.now, a.pause.blame, everyProc, a.pauseCause})
}
