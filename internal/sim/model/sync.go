package model

import (
	"github.com/magpie-sched/magpie/internal/sim/container"
	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// objects are what goroutines wait for one another on.
type objects struct {
	channels      []channel
	mutexes       []mutex
	main          *g  // until it ends
	live, blocked int // goroutines, and those that only another can wake
}

type channel struct {
	lock               host.Lock
	length             int
	senders, receivers container.Deque[*g]
	callers            container.Deque[*g] // if HasCalls, the reply address of each item and blocked sender, or nil
	program.Channel
}

// A mutex is a sync.Mutex.
type mutex struct {
	word                  host.Lock
	held, woken, starving bool
	waiters               container.Deque[*g]
}

const (
	mutexSpins = 4
	starvation = 1e6 // the wait after which a mutex is handed from one to the next
)

// A group is a sync.WaitGroup.
type group struct {
	word    host.Lock
	pending int
	waiter  *g
}

// A replica is one copy of a traced program. Each kind is one goroutine there.
type replica struct {
	tokens []int32
	parked []*g
}

func (s *sim) initObjects() {
	for _, declared := range s.config.Program.Channels {
		s.channels = append(s.channels, channel{Channel: declared})
	}
	s.mutexes = make([]mutex, s.config.Program.Mutexes)
}

// block waits for another goroutine to call ready.
func (m *m) block(gp *g, why reason) {
	gp.waits = why
	m.drop(gp, gWaiting)
	m.s.blocked++
	m.endIfStuck()
}

func (m *m) ready(gp *g, site uint16) {
	s := m.s
	m.Spend(s.Price(s.switchCost) / 2)
	s.blocked--
	s.set(gp, gRunnable)
	gp.readyAt = m.Now()
	gp.began = min(gp.began, gp.readyAt)
	s.sched.woken(m, gp, site)
}

// endIfStuck ends the run once no goroutine can ever go on.
func (m *m) endIfStuck() {
	switch s := m.s; {
	case s.live > s.blocked:
	case s.main != nil:
		panic(Failure("it deadlocks: every goroutine waits for another"))
	default:
		s.finish(m.Now())
	}
}

func (m *m) communicate(gp *g, step *program.Step) {
	c := &m.s.channels[step.Target]
	m.Hold(&c.lock, 1)
	m.Extend(&c.lock, m.s.Price(machine.Channel))
	own, others, change := &c.senders, &c.receivers, 1
	if step.Op == program.Recv {
		own, others, change = others, own, -1
	}
	c.passReplyAddress(gp, step.Op)
	switch length := c.length + change; {
	case others.Len() > 0:
		peer := others.PopFront()
		if step.Op != program.Recv {
			c.passReplyAddress(peer, program.Recv)
		}
		m.ready(peer, step.Site)
	case length >= 0 && length <= c.Capacity:
		c.length = length
		m.s.addMemory(int64(change) * c.ItemSize)
	default:
		own.PushBack(gp)
		m.block(gp, forGoroutine)
	}
	m.s.queues[step.Target].Record(step.Op, c.length)
}

// lockMutex keeps in gp.left when the goroutine first had to wait.
func (m *m) lockMutex(gp *g, step *program.Step) {
	x := &m.s.mutexes[step.Target]
	m.Hold(&x.word, 0)
	for spins := 0; x.held && !x.starving && spins < mutexSpins && m.maySpin(); spins++ {
		m.Pay(machine.MutexSpin)
		m.Sync()
	}
	if gp.woken {
		gp.woken, x.woken = false, false
	}
	switch {
	case !x.held:
		x.held = true
		return
	case gp.left == 0:
		gp.left = m.Now()
		x.waiters.PushBack(gp)
	default:
		x.starving = x.starving || m.Now()-gp.left > starvation
		x.waiters.PushFront(gp)
	}
	gp.step = step
	m.block(gp, forMutex)
}

func (m *m) maySpin() bool {
	s := m.s
	return len(s.ps) > len(s.idlePs)+s.spinning+1 && !s.sched.hasBriefWork(m.p)
}

func (m *m) unlockMutex(gp *g, step *program.Step) {
	x := &m.s.mutexes[step.Target]
	m.Hold(&x.word, 0)
	if x.starving {
		heir := x.waiters.PopFront()
		x.starving, heir.step = x.waiters.Len() > 0 && m.Now()-heir.left > starvation, nil
		m.ready(heir, step.Site)
		gp.readyAt = m.Now()
		m.drop(gp, gRunnable)
		m.s.sched.yieldToNext(m, gp)
	} else if x.held = false; x.waiters.Len() > 0 && !x.woken {
		next := x.waiters.PopFront()
		x.woken, next.woken = true, true
		m.ready(next, step.Site)
	}
}

func (m *m) join(gp *g) {
	if m.Hold(&gp.group.word, 0); gp.group.pending > 0 {
		gp.group.waiter = gp
		m.block(gp, forGoroutine)
	}
}

func (m *m) leave(parent *group, site uint16) {
	m.Hold(&parent.word, 0)
	if parent.pending--; parent.pending == 0 && parent.waiter != nil {
		waiter := parent.waiter
		parent.waiter = nil
		m.ready(waiter, site)
	}
}

// awaitToken blocks unless the wake-up has come early, as it may under another
// scheduler than the trace's. An operation starts with the wake-up.
func (m *m) awaitToken(gp *g) {
	if m.Sync(); gp.copy.tokens[gp.kind] > 0 {
		gp.copy.tokens[gp.kind]--
		gp.began = m.Now()
		return
	}
	gp.copy.parked[gp.kind], gp.began = gp, never
	m.block(gp, forGoroutine)
}

func (m *m) sendToken(gp *g, step *program.Step) {
	m.Sync()
	if other := gp.copy.parked[step.Target]; other == nil {
		gp.copy.tokens[step.Target]++
	} else {
		gp.copy.parked[step.Target] = nil
		m.ready(other, step.Site)
	}
}
