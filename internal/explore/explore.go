package explore

import (
	"errors"
	"math"
	"math/bits"
)

// Unbounded is the preemption bound that admits every schedule.
const Unbounded = math.MaxInt32

// maxWarmUpBound is the last of the small bounds that are searched first. They find
// most conflicts while a restart is cheap, and failures with few preemptions.
const maxWarmUpBound = 2

// A Model builds the shared state and adds the threads, which start when it returns.
type Model func(*World)

// Search explores the schedules of model that have at most preemptionBound
// preemptions. It returns the number of states with a choice of threads or with none
// runnable, and a [*Failure] for the first schedule that fails.
func Search(model Model, preemptionBound int) (stateCount int, err error) {
	s := search{model: model}
	defer s.world.close()
	for bound := 0; bound < preemptionBound && bound <= maxWarmUpBound && err == nil; bound++ {
		err = s.runPasses(bound)
	}
	if err == nil {
		err = s.runPasses(preemptionBound)
	}
	if err != nil {
		failure := &Failure{Cause: err}
		s.world.trace = &failure.Schedule // finding source lines is slow, so only this run does it
		_ = s.replay()                    // fails as before
		err = failure
	}
	return len(s.budgets), err
}

// A search is a depth-first walk of a model's states.
type search struct {
	model   Model
	world   World
	path    []int            // the thread of each step to the current state, or finalCheck
	budgets map[uint64]int32 // by state hash, the most preemptions that were left on expanding it
}

// runPasses repeats the walk until it meets no new conflict.
func (s *search) runPasses(preemptionBound int) error {
	for {
		s.path, s.budgets = nil, map[uint64]int32{}
		err := s.replay()
		if err == nil {
			err = s.expand(int32(preemptionBound))
		}
		if !errors.Is(err, errNewConflict) {
			return err
		}
	}
}

// expand explores what can follow the current state with budget more preemptions.
// On failure it leaves the path at the state that failed.
func (s *search) expand(budget int32) error {
	w := &s.world
	runnable, current := w.findRunnable(), threadSet(0)
	if runnable == 0 && w.isChecked {
		return nil
	}
	if budget != Unbounded {
		current = runnable & w.previous
	}
	if budget == 0 && current != 0 {
		runnable = current
	}
	if bits.OnesCount16(uint16(runnable)) == 1 {
		return s.follow(runnable.getFirst(), budget)
	}
	state := mixHash(w.hashState(), uint64(current))
	if known, ok := s.budgets[state]; ok && known >= budget {
		return nil
	}
	var err error
	if runnable == 0 {
		err = s.follow(finalCheck, budget)
	} else {
		err = s.branch(runnable, current, budget)
	}
	s.budgets[state] = budget // only now, so that a cycle is reported as a livelock
	return err
}

// branch follows each runnable thread. To choose another than current is a preemption.
func (s *search) branch(runnable, current threadSet, budget int32) error {
	depth, accessHash := len(s.path), s.world.accessHash
	for rest := runnable; rest != 0; rest &= rest - 1 {
		if rest != runnable {
			s.path = s.path[:depth]
			if err := s.replay(); err != nil {
				return err
			}
			if s.world.accessHash != accessHash {
				return ErrNondeterministic
			}
		}
		index, remaining := rest.getFirst(), budget
		if current != 0 && current.getFirst() != index {
			remaining--
		}
		if err := s.follow(index, remaining); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) follow(index int, budget int32) error {
	s.path = append(s.path, index)
	if err := s.world.advance(index); err != nil {
		return err
	}
	return s.expand(budget)
}

// replay builds the model again, and follows the path.
func (s *search) replay() error {
	err := s.world.restart(s.model)
	for i := 0; i < len(s.path) && err == nil; i++ {
		err = s.world.advance(s.path[i])
	}
	return err
}
