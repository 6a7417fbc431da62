// Package model simulates Go's G-M-P scheduler, its ancestors and Magpie.
//
// Each M is a thread of package host that goes round three steps:
//
//  1. It finds a goroutine (find.go, search.go), or gives up its P and sleeps
//     (threads.go, poller.go).
//  2. It interprets that goroutine's steps (run.go, sync.go, calls.go,
//     memory.go, collector.go).
//  3. The goroutine blocks, ends, yields or is preempted (sysmon.go).
//
// What differs between schedulers is behind one interface (scheduler.go). Today's
// Go is stock.go, and the others say how they depart from it. The magpie files
// are a host for sched/core, as sched/_runtime is.
//
// Other threads move whenever one lets time pass, so the races of the real
// protocol occur here. Every change of state is checked (state.go).
package model

import (
	"errors"
	"fmt"

	"github.com/magpie-sched/magpie/internal/sim/container"
	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// Limits on a run.
const (
	MaxGoroutines = 4_000_000 // alive at once
	MaxThreads    = 10_000    // as Go's
	MaxTime       = 7200e9
)

const never = host.Never

// A Config is all that a run depends on.
type Config struct {
	Program   *program.Program
	Machine   machine.Machine // complete
	Costs     machine.Costs
	Scheduler Scheduler
	// IsAsyncPreemptOff is GODEBUG=asyncpreemptoff=1, for any Scheduler.
	IsAsyncPreemptOff bool
	// Window, if set, is the time to record a Timeline of. The run ends with it.
	Window *Window
	// Progress, if set, is told the simulated nanoseconds now and then.
	Progress func(elapsed int64)
}

// A Failure is how a simulated program would have died.
type Failure string

func (f Failure) Error() string { return string(f) }

// A violation is a broken invariant of the model itself.
type violation string

func check(holds bool, invariant string) {
	if !holds {
		panic(violation(invariant))
	}
}

// A sim is one run. It holds what the runtime keeps in globals.
type sim struct {
	*host.Host
	config *Config
	sched  scheduler
	traits

	ps, allPs []*p  // in use, and all
	strides   []int // coprime with len(ps)
	lock      host.Lock
	global    container.Deque[*g]
	busy      []uint64 // a bit for each P in use that is not idle
	idlePs    []*p
	idleMs    []*m
	threads   int

	callsWithoutP int

	spinning     int
	needSpinning bool
	spinLine     host.Line // those two, and the number of idle Ps

	poller
	world
	gc collector
	memory
	objects
	meter
	usage
}

// Run simulates a program. The error is a Failure if the program is at fault.
func Run(config Config) (result *Result, err error) {
	s := &sim{Host: host.New(config.Machine, config.Costs, ^config.Program.Seed), config: &config}
	defer func() {
		switch p := recover().(type) {
		case nil:
		case Failure:
			result, err = nil, p
		case violation:
			result, err = nil, fmt.Errorf("the model broke its invariant %q after %d ns: please report this", p, s.Now()-host.Epoch)
		default:
			panic(p)
		}
	}()
	s.sched = config.Scheduler.build(s)
	s.signals = s.signals && !config.IsAsyncPreemptOff
	s.initObjects()
	s.initUsage()
	s.initCollector()
	s.sched.boot()
	s.initMeter()
	s.Run()
	if s.result == nil {
		return nil, errors.New("the model stopped early: please report this")
	}
	return s.result, nil
}

// bootPs puts so many Ps to use, and starts main on the first.
func (s *sim) bootPs(inUse int) {
	s.resize(inUse)
	for i := inUse - 1; i >= 0; i-- {
		s.ps[i].set(pLoose)
		s.putIdle(s.ps[i])
	}
	first := s.newM()
	first.given = s.popIdle(len(s.idlePs) - 1)
	s.global.PushBack(s.newMain())
	first.WakeBy(s.Now())
}

func (s *sim) makePs(n int) {
	s.busy = make([]uint64, (n+63)/64)
	for id := range n {
		s.allPs = append(s.allPs, &p{id: id, s: s, status: pDead, activity: Idle, since: s.Now()})
	}
}
