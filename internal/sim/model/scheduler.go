package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A scheduler is whatever differs from one design to another. The m is always
// the thread that calls.
type scheduler interface {
	boot()

	// Queueing a goroutine that has become runnable. A site stands for a call stack.
	spawned(m *m, gp *g, step *program.Step)
	woken(m *m, gp *g, site uint16)
	requeue(m *m, gp *g, preempted bool)
	yieldToNext(m *m, gp *g)
	receive(m *m, list []*g)
	enqueueGlobal(m *m, gp *g) // for a thread that has no P, and holds the lock

	// Finding the next. It inherits if it goes on with the last one's time slice.
	find(m *m) (gp *g, inherits bool)
	take(m *m) (gp *g, inherits bool)
	search(m *m) finding
	stealFrom(m *m, victim *p, lastResort bool) *g

	// The state of a P's queues.
	readQueues(m *m, p *p) // pays for their lines
	queued(p *p) int
	stealable(p *p) bool
	hasBriefWork(p *p) bool
	drain(p *p) []*g

	// Notice of a run, and of a P changing hands.
	began(m *m, gp *g)
	ended(m *m, gp *g)
	toBackground(m *m, gp *g)
	acquired(m *m)
	losing(m *m, p *p)

	// Threads.
	wakeP(m *m)
	needsSuccessor(m *m) bool
	handOff(m *m, p *p)
	chooseIdleP(m *m) (index int)
	chooseIdleM(p *p) (index int)
	spinForP(m *m)

	// Calls, timers and the network.
	enteredCall(m *m)
	returned(m *m, gp *g)
	await(m *m, gp *g, when int64)
	mindsTimer(m *m, when int64) bool
	pollTimeout(m *m, until int64) int64

	// The collector, and stacks.
	aheadOfCollector(m *m) (gp *g, inherits bool)
	mayMark() bool
	workerStops(m *m) bool
	cachesStack(m *m, order uint8, change int) bool

	sumCounters() [counters.Count]uint64
}

// traits are the plain facts about a scheduler.
type traits struct {
	switchCost, scheduleCost, spawnCost machine.Cost

	preempts    bool
	signals     bool
	globalEvery uint32 // dispatches between looks at the global queue, or zero
	pollBatch   int
	pollsInTurn bool // a poll returns the oldest first
	onePool     bool // of finished goroutines, for all
	thrift      bool // Magpie's gpool setting
	ownThreads  bool
}

// A Scheduler is a design, and for Magpie its settings.
type Scheduler struct {
	Name     string
	design   *Design
	settings settings.Values
}

// A Design is one of the schedulers that the model knows.
type Design struct {
	Name, Doc string
	build     func(*stock, settings.Values) scheduler
}

// Designs lists them, oldest first.
var Designs = []Design{
	{"threads", "A kernel thread for each goroutine", newOwnThreads},
	{"go1.0", "One queue under one lock; no spinning and no preemption", newGo10},
	{"go1.1", "A locked queue for each P, stealing and sysmon; no preemption", newGo11},
	{"nosignal", "Today's Go under GODEBUG=asyncpreemptoff=1", func(s *stock, _ settings.Values) scheduler { s.signals = false; return s }},
	{"stock", "Today's Go, 1.26 and 1.27", func(s *stock, _ settings.Values) scheduler { return s }},
	{"magpie", "Magpie; magpie:SETTINGS takes what the MAGPIE variable does", newMagpie},
}

// ParseScheduler reads the name of a Design, or "magpie:" and settings.
func ParseScheduler(text string) (Scheduler, error) {
	name, list, hasSettings := strings.Cut(text, ":")
	i := slices.IndexFunc(Designs, func(d Design) bool { return d.Name == name })
	switch {
	case i < 0:
		var names []string
		for _, d := range Designs {
			names = append(names, d.Name)
		}
		return Scheduler{}, fmt.Errorf("no scheduler is called %q: there are %s and magpie:SETTINGS", name, strings.Join(names, ", "))
	case hasSettings && name != "magpie":
		return Scheduler{}, fmt.Errorf("%s has no settings: only magpie does", name)
	}
	return Scheduler{text, &Designs[i], settings.Defaults()}.With(list)
}

// With applies settings, which only Magpie heeds.
func (s Scheduler) With(list string) (_ Scheduler, err error) {
	s.settings.Apply(list, func(item, reason string) {
		err = fmt.Errorf("cannot set %q: %s\nSee 'magpie help settings'", item, reason)
	})
	return s, err
}

func (s Scheduler) build(run *sim) scheduler { return s.design.build(newStock(run), s.settings) }
