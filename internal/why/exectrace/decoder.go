package exectrace

import (
	"strings"
	"time"

	"golang.org/x/exp/trace"
)

const (
	chunkSize = 2048
	// maxHeld bounds the chunks held back, where events are very dense.
	maxHeld = 128
	// Past maxProcs lie the made-up Ps that old traces give to timers and the poller.
	maxProcs = 1 << 14
)

// A decoder turns events into chunks of records. It holds each chunk back for
// the length of a marathon, which is as far ahead as the analysis needs to see.
type decoder struct {
	full, spare chan []record
	held        [][]record
	sent        int // chunks
	procs       []openRecords
	stacks      *stackTable
	resumed     bool // past the first generation, which gave every goroutine's state
	origin      trace.Time
	now         time.Duration
}

// openRecords are the records of a P whose outcome is still to come.
type openRecords struct {
	run, call openRecord
}

type openRecord struct {
	*record
	chunk int
}

func newDecoder() *decoder {
	return &decoder{full: make(chan []record, 8), spare: make(chan []record, 16), stacks: newStackTable()}
}

func (d *decoder) decode(e *trace.Event) {
	kind := e.Kind()
	if kind == trace.EventSync {
		d.stacks.newGeneration()
		return
	}
	if d.origin == 0 {
		d.origin = e.Time()
	}
	if !isRollCall(e) {
		d.now = max(d.now, e.Time().Sub(d.origin))
	}
	switch kind {
	case trace.EventStateTransition:
		st := e.StateTransition()
		if st.Resource.Kind == trace.ResourceGoroutine {
			d.goroutine(e, &st)
		} else if from, to := st.Proc(); from == trace.ProcRunning && to == trace.ProcIdle {
			d.stopProc(e, int(st.Resource.Proc()))
		}
	case trace.EventRangeBegin, trace.EventRangeEnd:
		d.span(e, kind == trace.EventRangeBegin)
	case trace.EventLabel:
		if strings.HasPrefix(e.Label().Label, "GC ") {
			d.add(gcWorker, e)
		}
	case trace.EventMetric:
		if m := e.Metric(); m.Name == "/sched/gomaxprocs:threads" {
			d.add(procsChange, e).proc = int(min(m.Value.Uint64(), maxProcs))
		}
	}
}

// isRollCall reports whether e only gives the state of a goroutine that did
// nothing in a generation. The last of these can come long after tracing stopped.
func isRollCall(e *trace.Event) bool {
	if e.Thread() != trace.NoThread || e.Kind() != trace.EventStateTransition {
		return false
	}
	st := e.StateTransition()
	if st.Resource.Kind != trace.ResourceGoroutine {
		return false
	}
	from, to := st.Goroutine()
	return from == to || from == trace.GoUndetermined
}

func (d *decoder) goroutine(e *trace.Event, st *trace.StateTransition) {
	from, to := st.Goroutine()
	if d.resumed && from == trace.GoUndetermined {
		from = to
	}
	if from == to && (to != trace.GoWaiting || st.Stack == trace.NoStack) {
		return // Each generation repeats the state of every goroutine.
	}
	r := d.add(transition, e)
	r.g, r.from, r.to, r.reason = st.Resource.Goroutine(), from, to, st.Reason
	r.stack = d.stacks.intern(e.Stack())
	if from == trace.GoNotExist {
		r.entry = d.stacks.intern(st.Stack)
	}
	if r.proc < 0 {
		return
	}
	p := d.proc(r.proc)
	opened := openRecord{r, d.sent + len(d.held) - 1}
	switch {
	case from == trace.GoSyscall && to == trace.GoRunning:
		d.measure(p.call)
		if p.call.record == nil || p.call.lasts >= blockingCall {
			p.run = opened
		}
		p.call = openRecord{}
	case to == trace.GoRunning:
		*p = openRecords{run: opened}
	case from == trace.GoRunning:
		d.measure(p.run)
		if p.run.record != nil {
			p.run.stack = r.stack
		}
		if to == trace.GoSyscall {
			p.call = opened
		} else {
			p.run = openRecord{}
		}
	case to == trace.GoRunnable && p.run.record != nil:
		p.run.readied++
	}
}

func (d *decoder) stopProc(e *trace.Event, id int) {
	if id < 0 || id >= maxProcs {
		return
	}
	d.add(procStop, e).proc = id
	p := d.proc(id)
	if p.call.record != nil {
		p.call.lasts = blockingCall // or longer: it lost its P
	}
	*p = openRecords{}
}

func (d *decoder) span(e *trace.Event, begins bool) {
	var begin, end kind
	name := e.Range().Name
	switch {
	case name == "GC mark assist":
		begin, end = assistBegin, assistEnd
	case name == "GC incremental sweep":
		begin, end = sweepBegin, sweepEnd
	case strings.HasPrefix(name, "stop-the-world"):
		begin, end = pauseBegin, pauseEnd
	case name == "GC concurrent mark phase" && begins:
		begin = gcBegin
	default:
		return
	}
	if !begins {
		d.add(end, e)
		return
	}
	r := d.add(begin, e)
	r.reason, r.stack = name, d.stacks.intern(e.Stack())
}

func (d *decoder) proc(id int) *openRecords {
	for len(d.procs) <= id {
		d.procs = append(d.procs, openRecords{})
	}
	return &d.procs[id]
}

// measure notes how long an open run or call has lasted.
func (d *decoder) measure(o openRecord) {
	if o.record != nil {
		o.lasts = d.now - o.time
	}
}

// add appends a record of e, which may be changed until its chunk is sent.
func (d *decoder) add(kind kind, e *trace.Event) *record {
	if len(d.held) == 0 || len(d.held[len(d.held)-1]) == chunkSize {
		for len(d.held) > maxHeld || len(d.held) > 0 && d.now-d.held[0][chunkSize-1].time >= marathon {
			d.send()
		}
		select {
		case chunk := <-d.spare:
			d.held = append(d.held, chunk[:0])
		default:
			d.held = append(d.held, make([]record, 0, chunkSize))
		}
	}
	proc := int(e.Proc())
	if proc >= maxProcs {
		proc = -1
	}
	chunk := &d.held[len(d.held)-1]
	*chunk = append(*chunk, record{kind: kind, time: d.now, proc: proc, g: e.Goroutine(), thread: e.Thread()})
	return &(*chunk)[len(*chunk)-1]
}

// send gives the oldest chunk to the analysis, and lets go of its records.
func (d *decoder) send() {
	for i := range d.procs {
		p := &d.procs[i]
		if p.run.chunk == d.sent {
			if p.call.record == nil { // A run was measured when its call began.
				d.measure(p.run)
			}
			p.run = openRecord{}
		}
		if p.call.chunk == d.sent {
			d.measure(p.call)
			p.call = openRecord{}
		}
	}
	d.full <- d.held[0]
	d.held = d.held[1:]
	d.sent++
}

func (d *decoder) close() {
	for len(d.held) > 0 {
		d.send()
	}
	close(d.full)
}

// recycle takes back a chunk that the analysis is done with.
func (d *decoder) recycle(chunk []record) {
	select {
	case d.spare <- chunk:
	default:
	}
}
