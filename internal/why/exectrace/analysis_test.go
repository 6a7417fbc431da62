package exectrace

import (
	"bytes"
	"math"
	"math/rand/v2"
	rtrace "runtime/trace"
	"strings"
	"testing"
	"time"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

func named(id int, function string) *stack.Stack {
	return stack.New(id, []stack.Frame{{Function: function}})
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(a, b) }

// Two Ps: a hog holds one, a blocked call the other, and one goroutine waits 10 ms.
func TestHoldersShareTheWait(t *testing.T) {
	hog, reader, victim := named(1, "main.hog"), named(2, "main.read"), named(3, "main.victim")
	const ms = time.Millisecond
	a := newAnalysis()
	for _, r := range []record{
		{kind: procsChange, proc: 2},
		{g: 1, proc: 0, to: trace.GoRunning, lasts: 10 * ms},
		{g: 2, proc: 1, to: trace.GoRunning},
		{g: 2, proc: 1, from: trace.GoRunning, to: trace.GoSyscall, lasts: 10 * ms, stack: reader},
		{g: 3, proc: 0, from: trace.GoNotExist, to: trace.GoRunnable, entry: victim},
		{time: 10 * ms, g: 1, proc: 0, from: trace.GoRunning, to: trace.GoWaiting, reason: "sleep", stack: hog},
		{time: 10 * ms, g: 3, proc: 0, from: trace.GoRunnable, to: trace.GoRunning},
	} {
		a.apply(&r)
	}
	r := a.finish()
	for cause, culprit := range map[why.Cause]string{why.CPUHog: "main.hog", why.Syscall: "main.read"} {
		b := r.Causes[cause]
		if !near(b.Wait, 0.005) || b.Culprits[0].Function != culprit || b.Victims[0].Function != "main.victim" || b.Worst.Culprit != culprit {
			t.Errorf("%v: got %+v", cause, b)
		}
	}
}

// One long run behind a deep queue is a hog only where runs are often long.
func TestStallIsNoHog(t *testing.T) {
	a := newAnalysis()
	a.procs, a.waiting = 1, 100
	short, long := &goroutine{at: named(1, "main.short")}, &goroutine{at: named(2, "main.long")}
	for range 20 {
		a.classify(short, time.Microsecond)
	}
	stall, hog := a.classify(short, marathon), a.classify(long, marathon)
	short.used, short.preemptions = marathon, 2
	if proven := a.classify(short, time.Microsecond); stall.cause != why.Overload || hog.cause != why.CPUHog || proven.cause != why.CPUHog {
		t.Errorf("got %v, %v and %v", stall.cause, hog.cause, proven.cause)
	}
}

// In any history, each cause's culprits are charged what its victims suffered,
// and the causes add up to the time that goroutines were runnable.
func TestBooksBalance(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 0))
		a, runnable := randomHistory(rng)
		r := a.finish()
		if !near(r.Wait, runnable.Seconds()) {
			t.Errorf("seed %d: waiting is %v, want %v", seed, r.Wait, runnable)
		}
		var caused, suffered, charted why.Shares
		for _, account := range r.Trace.Accounts {
			caused.Add(&account.Caused, 1e-9)
			suffered.Add(&account.Suffered, 1e-9)
		}
		for _, step := range r.OverTime.Steps {
			charted.Add(&step, 1)
		}
		for cause := range why.NumCauses {
			if !near(caused[cause], suffered[cause]) || !near(charted[cause], suffered[cause]) {
				t.Errorf("seed %d, %v: caused %v, suffered %v, charted %v", seed, cause, caused[cause], suffered[cause], charted[cause])
			}
		}
	}
}

func randomHistory(rng *rand.Rand) (a *analysis, runnable time.Duration) {
	a = newAnalysis()
	stacks := []*stack.Stack{nil, named(1, "main.a"), named(2, "main.b"), named(3, "runtime.bgsweep")}
	running := make([]trace.GoID, 1+rng.IntN(4)) // 0 for none
	states := make([]trace.GoState, 2+rng.IntN(80))
	a.apply(&record{kind: procsChange, proc: len(running)})
	now := time.Duration(0)
	for range 5000 {
		step := time.Duration(rng.IntN(100_000))
		now += step
		for _, state := range states {
			if state == trace.GoRunnable {
				runnable += step
			}
		}
		p := rng.IntN(len(running))
		r := record{
			time: now, proc: p, thread: trace.ThreadID(rng.IntN(3)), stack: stacks[rng.IntN(len(stacks))], readied: 100,
			lasts: time.Duration(rng.ExpFloat64() * float64(time.Millisecond)), g: trace.GoID(1 + rng.IntN(len(states)-1)),
		}
		r.from = states[r.g]
		switch on := running[p]; {
		case rng.IntN(10) == 0:
			r.kind = []kind{gcBegin, gcWorker, assistBegin, assistEnd, sweepBegin, sweepEnd, pauseBegin, pauseEnd, pauseEnd}[rng.IntN(9)]
		case r.from == trace.GoUndetermined || r.from == trace.GoWaiting:
			r.to = trace.GoRunnable
		case on == 0 && r.from == trace.GoRunnable:
			r.to, running[p] = trace.GoRunning, r.g
		case on == 0:
			r.kind = procStop
		case states[on] == trace.GoSyscall:
			r.g, r.from, r.to = on, trace.GoSyscall, trace.GoRunning
		default:
			r.g, r.from = on, trace.GoRunning
			r.to = []trace.GoState{trace.GoRunnable, trace.GoWaiting, trace.GoSyscall}[rng.IntN(3)]
			r.reason = []string{reasonPreempted, reasonYield}[rng.IntN(2)]
			if r.to != trace.GoSyscall {
				running[p] = 0
			}
		}
		if r.kind == transition {
			states[r.g] = r.to
		}
		a.apply(&r)
	}
	return a, runnable
}

func TestQuantilesAreClose(t *testing.T) {
	var h histogram
	for i := range 100_000 {
		h.add(time.Duration(i+1) * time.Microsecond)
	}
	if w := h.summary(); w.P50 < 0.050 || w.P50 > 0.050*1.032 || w.P99 < 0.099 || w.P99 > 0.1 || w.Max != 0.1 {
		t.Errorf("got %+v", w)
	}
}

func ownTrace(t testing.TB) []byte {
	var recorded bytes.Buffer
	if err := rtrace.Start(&recorded); err != nil {
		t.Skip(err) // go test -trace
	}
	time.Sleep(time.Millisecond)
	rtrace.Stop()
	return recorded.Bytes()
}

func TestRefusals(t *testing.T) {
	whole := string(ownTrace(t))
	for input, want := range map[string]string{
		"go 1.99 trace\x00\x00\x00":    "too new",
		"go 1.9 trace\x00\x00\x00\x00": "too old",
		whole[:16]:                     "cut off",
		whole[:len(whole)/2]:           "cut off",
	} {
		if _, err := Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", input, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(ownTrace(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r, err := Read(bytes.NewReader(data)); err == nil && !(r.Wait >= 0) {
			t.Errorf("waiting is %v", r.Wait)
		}
	})
}
