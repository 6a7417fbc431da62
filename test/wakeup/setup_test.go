package wakeup

import (
	"fmt"
	"slices"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A scenario is a state that calls into core lead to, and the race that follows.
type scenario struct {
	name      string
	procCount int
	running   []host.G                   // on the first Ps; the others are idle
	blocked   map[host.G]core.StopReason // core.Blocked if it is not listed
	setup     []action                   // run alone by the M of the first P
	actions   map[host.G][]action
	external  []action // each run by a thread of its own, which starts without a P

	isTrained         bool // the wake site is predicted to hand off
	isTimerRefused    bool // so the monitor always parks
	hasNetworkWaiters bool
	hasTimers         bool
	hasManyGoroutines bool // enough for fillRing, which slows the search

	preemptionBound int            // 0 for none
	reaches         []counters.Key // each must count in some schedule, or the scenario is vacuous
}

// A search is what outlasts the runs of a scenario.
type search struct {
	scenario
	initial           *system
	initialGoroutines []goroutine
	counts            [counters.Count]uint64 // nonzero for each that has counted
	isWakeDisabled    bool                   // setup has no M to start yet
	monitor           *machine
	inspector         *machine // never switches
}

func (s *search) buildModel(w *explore.World) {
	state := explore.Allocate[system](w)
	if s.hasManyGoroutines {
		state.goroutines = explore.Allocate[[goroutineCount + ringSize + 1]goroutine](w)[:]
	} else {
		state.goroutines = explore.Allocate[[goroutineCount]goroutine](w)[:]
	}
	var machines []*machine
	newMachine := func(name string) *machine {
		machines = append(machines, &machine{w.NewThread(name), state, &state.machines[len(machines)], s, false})
		return machines[len(machines)-1]
	}
	for _, name := range []string{"M0", "M1", "M2", "M3", "M4"}[:s.procCount+spareMachineCount] {
		m := newMachine(name)
		m.GoDaemon(m.runLoop)
	}
	pool := machines
	for i, run := range s.external {
		m := newMachine(fmt.Sprint("external ", i))
		m.GoDaemon(func() {
			if run(m); m.p != 0 {
				m.runLoop()
			}
			m.ResetHistory()
		})
	}
	s.monitor = newMachine("monitor")
	s.monitor.isMonitor = true
	s.monitor.GoDaemon(s.monitor.runMonitor)
	s.inspector = &machine{w.NewThread("inspector"), state, new(machineState), s, false}
	w.SetFinalCheck(s.inspector.checkInvariants)

	if s.initial == nil {
		s.setUp(pool)
		s.initial, s.initialGoroutines = new(*state), slices.Clone(state.goroutines)
	}
	*state = *s.initial
	copy(state.goroutines, s.initialGoroutines)
}

// setUp runs before any thread, so its calls neither switch nor block.
func (s *search) setUp(pool []*machine) {
	m := pool[0]
	m.now = 10_000 * millisecond // long after any overrun, which would add visits
	m.scheduler.Init(m, new(settings.Defaults()), false)
	for p := range m.iterateProcs {
		m.scheduler.AddProc(m, p, int(p-1))
		m.idleMask.Add(m, getProcBit(p))
	}
	m.lastpoll.Store(m, m.now)
	s.isWakeDisabled = true
	m.acquireIdleProc()
	m.createGoroutines()
	if s.isTrained {
		m.trainHandOff()
	}
	m.releaseProc()
	m.advanceClock(m.now + 2*maxVisitInterval + millisecond) // so that no request is left

	for i, m := range pool {
		if i >= len(s.running) {
			m.note.Store(m, parkedNote)
			continue
		}
		m.acquireIdleProc()
		m.startGoroutine(s.running[i])
	}
	m.advanceClock(m.now + microsecond)
	s.isWakeDisabled, s.counts = false, [counters.Count]uint64{}
	for _, run := range s.setup {
		run(m)
	}
	m.startedAt = m.now
}

func (m *machine) startGoroutine(g host.G) {
	m.changeStatus(g, waiting, runnable)
	m.execute(g)
}

func (m *machine) createGoroutines() {
	for g := g1; g < goroutineCount; g++ {
		m.goroutines[g].task.Init(nil, entryHash, false)
		m.startGoroutine(g)
		m.now += microsecond
		m.endRun(max(core.Blocked, m.search.blocked[g]), waiting)
	}
}

// trainHandOff has goroutines wake two others and block at once, many times over.
func (m *machine) trainHandOff() {
	for range 32 {
		m.startGoroutine(fillerG)
		ready(g1)(m)
		ready(g2)(m)
		for m.g != 0 {
			m.now += microsecond
			block(m)
			if g := m.pick(); g != 0 {
				m.execute(g)
			}
		}
	}
}

// The rest are actions for setup.

func startSpinner(m *machine) { m.WakeProc() }

// requestSpinner leaves needspinning set, as a spinner that parks may.
func requestSpinner(m *machine) { m.needspinning.Store(m, 1) }

func goIdle(m *machine) {
	m.releaseProc()
	m.note.Store(m, parkedNote)
}

func advanceClock(duration int64) action {
	return func(m *machine) { m.advanceClock(m.now + duration) }
}

// wakeMonitorEarly makes a scan at which nothing is due part of the race.
func wakeMonitorEarly(m *machine) { m.monitor.isAsleep = false }

// advanceToScan makes the monitor's next scan part of the race.
func advanceToScan(m *machine) { m.now = m.getMonitorWakeTime() }

// advanceToMigration does that for the scan which finds that the P does not yield.
func advanceToMigration(m *machine) {
	for m.monitor.firstYieldRequestAt == 0 {
		m.advanceClock(m.getMonitorWakeTime() + 1)
	}
	m.advanceClock(m.monitor.firstYieldRequestAt + 4*millisecond)
	advanceToScan(m)
}

// fillOverflow leaves the first ringCount goroutines in the ring of Background, and
// the rest in its overflow list.
func fillOverflow(ringCount int, goroutines ...host.G) action {
	return func(m *machine) {
		p, owner := m.getCore(), m.g
		block(m)
		for _, g := range append(goroutines, fillerG) {
			m.startGoroutine(g)
			markBackground(m)
			block(m)
		}
		for range ringSize - ringCount {
			p.Enqueue(m, fillerG)
		}
		for _, g := range goroutines {
			m.changeStatus(g, waiting, runnable)
			p.Enqueue(m, g)
		}
		for range ringSize - ringCount {
			m.pick()
		}
		m.startGoroutine(owner)
	}
}

// fillRing fills the next slot and the ring of Normal with new goroutines. It needs hasManyGoroutines.
func fillRing(m *machine) {
	for g := goroutineCount; int(g) < len(m.goroutines); g++ {
		m.goroutines[g].task.Init(nil, entryHash, false)
		m.changeStatus(g, waiting, runnable)
		m.getCore().Spawn(m, g, wakeSiteHash, false)
	}
}
