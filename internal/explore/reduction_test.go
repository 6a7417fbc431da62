package explore_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
)

const threadCount, stepCount, wordCount = 3, 3, 4

// A program is random code. Its values are few, so that many schedules meet in one
// state. Each result shifts the thread's next word, so conflicts depend on the schedule.
type program [threadCount][stepCount]struct{ opcode, word, value int64 }

// An outcome is all that a final check can see of a program.
type outcome struct {
	memory  [wordCount]int64
	results [threadCount][stepCount + 1]int64
}

const (
	load = iota
	store
	swap
	compareAndSwap
	opcodeCount
)

// interpret adds the outcome of each schedule with at most budget preemptions to
// outcomes, with no reduction and no help from the explorer.
func (p *program) interpret(o outcome, next [threadCount]int, previous, budget int, outcomes map[outcome]bool) {
	if next == [threadCount]int{stepCount, stepCount, stepCount} {
		outcomes[o] = true
	}
	for thread, i := range next {
		o, next, budget := o, next, budget
		if previous >= 0 && thread != previous && next[previous] < stepCount {
			budget--
		}
		if i == stepCount || budget < 0 {
			continue
		}
		instruction := p[thread][i]
		word, result := &o.memory[(instruction.word+o.results[thread][i])%wordCount], &o.results[thread][i+1]
		switch instruction.opcode {
		case load:
			*result = *word
		case store:
			*word = instruction.value
		case swap:
			*result, *word = *word, instruction.value
		case compareAndSwap:
			if *word == instruction.value {
				*result, *word = 1, instruction.value+1
			}
		}
		next[thread]++
		p.interpret(o, next, thread, budget, outcomes)
	}
}

func (p *program) buildModel(outcomes map[outcome]bool) explore.Model {
	return func(w *explore.World) {
		memory := explore.Allocate[[wordCount]host.Word](w)
		var o outcome
		for thread := range p {
			t, results := w.NewThread(fmt.Sprint(thread)), &o.results[thread]
			t.Go(func() {
				for i, instruction := range p[thread] {
					word := &memory[(instruction.word+results[i])%wordCount]
					results[i+1] = explore.Summarize(t, func() int64 { return execute(t, instruction.opcode, word, instruction.value) })
				}
			})
		}
		w.SetFinalCheck(func() error {
			for i := range memory {
				o.memory[i] = memory[i].LoadOwned()
			}
			outcomes[o] = true
			return nil
		})
	}
}

func execute(t host.Thread, opcode int64, word *host.Word, value int64) int64 {
	switch opcode {
	case load:
		return word.Load(t)
	case store:
		word.Store(t, value)
	case swap:
		return word.Swap(t, value)
	case compareAndSwap:
		if word.CompareAndSwap(t, value, value+1) {
			return 1
		}
	}
	return 0
}

func TestReductionsLoseNoOutcome(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var p program
		for thread := range p {
			for i := range p[thread] {
				instruction := &p[thread][i]
				instruction.opcode, instruction.word, instruction.value = random.Int64N(opcodeCount), random.Int64N(wordCount), random.Int64N(3)
			}
		}
		for _, bound := range []int{0, 1, 2, 3, explore.Unbounded} {
			got, want := map[outcome]bool{}, map[outcome]bool{}
			p.interpret(outcome{}, [threadCount]int{}, -1, bound, want)
			if _, err := explore.Search(p.buildModel(got), bound); err != nil || !maps.Equal(got, want) {
				t.Fatalf("%v with preemption bound %d: %d outcomes, error %v; want %d", p, bound, len(got), err, len(want))
			}
		}
	}
}

func TestNoSwitchWithoutConflict(t *testing.T) {
	stateCount, err := explore.Search(func(w *explore.World) {
		constant := explore.Allocate[host.Word](w)
		for range threadCount {
			thread, private := w.NewThread(""), explore.Allocate[host.Word](w)
			thread.Go(func() { private.Store(thread, constant.Load(thread)+1) })
		}
	}, explore.Unbounded)
	if stateCount != 1 || err != nil {
		t.Errorf("got %d states and error %v, want only the final state", stateCount, err)
	}
}
