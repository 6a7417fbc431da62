package explore_test

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
)

var (
	errLostUpdate = errors.New("lost update")
	errLostWakeup = errors.New("lost wake-up")
	errTimeout    = errors.New("timeout")
)

func startThread(w *explore.World, name string, body func(*explore.Thread)) {
	t := w.NewThread(name)
	t.Go(func() { body(t) })
}

// buildCounter has two threads add one each to a word, in two steps.
func buildCounter(isLocked bool) explore.Model {
	return func(w *explore.World) {
		mutex, count := explore.Allocate[host.Mutex](w), explore.Allocate[host.Word](w)
		for _, name := range []string{"a", "b"} {
			startThread(w, name, func(t *explore.Thread) {
				if isLocked {
					t.Lock(mutex)
					defer t.Unlock(mutex)
				}
				count.Store(t, count.Load(t)+1)
			})
		}
		w.SetFinalCheck(func() error {
			if count.LoadOwned() != 2 {
				return errLostUpdate
			}
			return nil
		})
	}
}

// buildWorker has a daemon go to sleep while a producer gives it work.
func buildWorker(checksAgain bool) explore.Model {
	return func(w *explore.World) {
		s := explore.Allocate[struct{ work, isIdle, note host.Word }](w)
		t := w.NewThread("worker")
		t.GoDaemon(func() {
			for {
				t.ResetHistory()
				s.work.Swap(t, 0)
				s.isIdle.Store(t, 1)
				if !checksAgain || s.work.Load(t) == 0 {
					t.Await(&s.note, func(note int64) bool { return note != 0 })
					s.note.Store(t, 0)
				}
			}
		})
		startThread(w, "producer", func(t *explore.Thread) {
			if s.work.Store(t, 1); s.isIdle.Swap(t, 0) == 1 {
				s.note.Store(t, 1)
			}
		})
		w.SetFinalCheck(func() error {
			if s.work.LoadOwned() != 0 {
				return errLostWakeup
			}
			return nil
		})
	}
}

func buildLockInversion(w *explore.World) {
	mutexes := explore.Allocate[[2]host.Mutex](w)
	for i := range mutexes {
		startThread(w, fmt.Sprint(i), func(t *explore.Thread) {
			t.Lock(&mutexes[i])
			t.Lock(&mutexes[1-i])
			t.Unlock(&mutexes[0])
			t.Unlock(&mutexes[1])
		})
	}
}

func buildSpinner(w *explore.World) {
	flag := explore.Allocate[host.Word](w)
	startThread(w, "spinner", func(t *explore.Thread) {
		for flag.Load(t) == 0 {
			continue
		}
	})
}

func buildAssertion(w *explore.World) {
	flag := explore.Allocate[host.Word](w)
	startThread(w, "reader", func(t *explore.Thread) {
		if flag.Load(t) != 0 {
			panic("the writer came first")
		}
	})
	startThread(w, "writer", func(t *explore.Thread) { flag.Store(t, 1) })
}

// buildSleeper has a thread fail once the final check has advanced a clock twice.
func buildSleeper(w *explore.World) {
	now, wakeAt := explore.Allocate[int64](w), explore.Allocate[host.Word](w)
	t := w.NewThread("sleeper")
	t.GoDaemon(func() {
		for range 2 {
			wakeAt.Add(t, 1)
			t.Await(wakeAt, func(when int64) bool { return when <= *now })
		}
		panic(errTimeout)
	})
	w.SetFinalCheck(func() error { *now++; return nil })
}

// buildNondeterministic keeps a count from one run to the next.
func buildNondeterministic() explore.Model {
	var runCount int64
	return func(w *explore.World) {
		word := explore.Allocate[host.Word](w)
		runCount++
		startThread(w, "a", func(t *explore.Thread) { word.Add(t, runCount); word.Load(t); word.Store(t, 0) })
		startThread(w, "b", func(t *explore.Thread) { word.Load(t) })
	}
}

func buildUnallocatedWord(w *explore.World) {
	startThread(w, "a", func(t *explore.Thread) { new(host.Word).Load(t) })
}

func TestSearchResult(t *testing.T) {
	for _, test := range []struct {
		name  string
		model explore.Model
		want  error
	}{
		{"locked counter", buildCounter(true), nil},
		{"unlocked counter", buildCounter(false), errLostUpdate},
		{"worker that checks again", buildWorker(true), nil},
		{"worker that does not", buildWorker(false), errLostWakeup},
		{"lock inversion", buildLockInversion, explore.ErrDeadlock},
		{"spinner", buildSpinner, explore.ErrLivelock},
		{"assertion", buildAssertion, explore.ErrPanic},
		{"final check that wakes a thread", buildSleeper, errTimeout},
		{"state that outlives a run", buildNondeterministic(), explore.ErrNondeterministic},
		{"word that is not from Allocate", buildUnallocatedWord, explore.ErrPanic},
	} {
		before := runtime.NumGoroutine()
		if _, err := explore.Search(test.model, explore.Unbounded); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, err, test.want)
		}
		if leakCount := runtime.NumGoroutine() - before; leakCount > 0 {
			t.Errorf("%s: %d goroutines leaked", test.name, leakCount)
		}
	}
}

func TestFailureShowsSchedule(t *testing.T) {
	for _, test := range []struct {
		model explore.Model
		want  string
	}{
		{buildCounter(false), `lost update
schedule:
  a  CALLER Load   0
  b  CALLER Load   0
  b  CALLER Store  0 -> 1
  a  CALLER Store  1`},
		{buildLockInversion, `deadlock: nothing will wake 0, 1
schedule:
  0  CALLER Lock  0 -> 1
  1  CALLER Lock  0 -> 1`},
		{buildAssertion, `panic in reader: the writer came first
schedule:
  writer  CALLER Store  0 -> 1
  reader  CALLER Load   1`},
	} {
		_, err := explore.Search(test.model, explore.Unbounded)
		if got := regexp.MustCompile(`explore_test.go:\d+ \w+`).ReplaceAllString(fmt.Sprint(err), "CALLER"); got != test.want {
			t.Errorf("got %s\nwant %s", got, test.want)
		}
	}
}
