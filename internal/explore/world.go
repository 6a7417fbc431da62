package explore

import (
	"fmt"
	"strings"
)

// finalCheck stands for the final check in a path of thread indexes.
const finalCheck = -1

// Accesses before the first final check cannot race with those after it, so
// conflicts are recorded for each of these two phases.
const phaseCount = 2

// A World runs a model.
type World struct {
	memory     memory
	coroutines []*coroutine
	trace      *[]Step // nil unless a failure is being described
	run
}

// A run is the state that a replay discards.
type run struct {
	threads     []*Thread
	check       func() error
	running     *Thread   // nil while the model, the search or the final check runs
	previous    threadSet // the thread that took the last step
	phase       int
	isChecked   bool // the last step was the final check
	access      access
	accessCount int
	accessHash  uint64 // of all accesses in order, to detect nondeterminism
}

// An access is the running thread's latest, whose effect is not yet recorded.
type access struct {
	address  *int64
	before   int64
	usage    *usage
	isTraced bool
}

// NewThread returns a thread that does not run until Go or GoDaemon is called.
func (w *World) NewThread(name string) *Thread { return &Thread{world: w, name: name} }

// Go makes t run body, which must return. Only the model may call it, for at most
// 16 threads.
func (t *Thread) Go(body func()) {
	w := t.world
	index := len(w.threads)
	if index == len(w.coroutines) {
		w.coroutines = append(w.coroutines, newCoroutine())
	}
	if t.body, t.bit, t.coroutine = body, 1<<index, w.coroutines[index]; t.bit == 0 {
		panic("a model has more than 16 threads")
	}
	w.threads = append(w.threads, t)
}

// GoDaemon is Go for a thread that may stay blocked, as an idle worker does.
func (t *Thread) GoDaemon(body func()) {
	t.isDaemon = true
	t.Go(body)
}

// SetFinalCheck sets what runs whenever no thread can. If check makes a thread
// runnable, as by advancing a clock, the search continues.
func (w *World) SetFinalCheck(check func() error) { w.check = check }

// restart builds the model, and brings each thread to its first switch.
func (w *World) restart(model Model) error {
	for _, c := range w.coroutines {
		c.abort()
	}
	w.run, w.memory.allocatedCount, w.memory.hasNewConflict = run{threads: w.threads[:0]}, 0, false
	model(w)
	for _, t := range w.threads {
		t.coroutine.thread = t
		if err := w.resume(t); err != nil {
			return err
		}
	}
	return nil
}

// advance runs the thread of an index until its next switch, or the final check.
func (w *World) advance(index int) error {
	if w.isChecked = index == finalCheck; w.isChecked {
		w.phase, w.previous = 1, 0
		return w.runFinalCheck()
	}
	if index >= len(w.threads) || !w.threads[index].isRunnable() {
		return ErrNondeterministic
	}
	w.previous = w.threads[index].bit
	return w.resume(w.threads[index])
}

func (w *World) resume(t *Thread) error {
	w.running = t
	t.coroutine.next()
	w.finishAccess()
	if w.running = nil; w.memory.hasNewConflict {
		return errNewConflict
	}
	return t.coroutine.err
}

func (w *World) finishAccess() {
	a := &w.access
	if a.address == nil {
		return
	}
	if *a.address != a.before {
		w.memory.record(a.usage, usage{changers: w.running.bit})
	}
	if a.isTraced {
		(*w.trace)[len(*w.trace)-1].After = *a.address
	}
	a.address = nil
}

func (w *World) findRunnable() (runnable threadSet) {
	for _, t := range w.threads {
		if t.isRunnable() {
			runnable |= t.bit
		}
	}
	return runnable
}

func (w *World) runFinalCheck() error {
	var blocked []string
	for _, t := range w.threads {
		if !t.isFinished() && !t.isDaemon {
			blocked = append(blocked, t.name)
		}
	}
	switch {
	case blocked != nil:
		return fmt.Errorf("%w: nothing will wake %s", ErrDeadlock, strings.Join(blocked, ", "))
	case w.check == nil:
		return nil
	}
	return w.check()
}

func (w *World) close() {
	w.running = nil
	for _, c := range w.coroutines {
		c.abort()
		c.stop()
	}
}
