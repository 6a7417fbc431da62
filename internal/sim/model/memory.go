package model

import (
	"fmt"

	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// memory is where goroutines and their stacks come from.
type memory struct {
	all      []*g
	free     []*g
	freeLock host.Lock
	heapLock host.Lock

	lastID, stackTotal host.Lock // counters that every P updates
}

// Sizes of stacks are given by their logarithm.
const (
	firstStack = 11
	largeStack = 15 // from here on they come from the heap, under its lock
)

func (s *sim) newMain() *g {
	s.main = s.newG()
	s.start(s.main, 0, program.Cursor{Random: program.Random(s.config.Program.Seed)}, s.Now())
	return s.main
}

func (s *sim) newG() *g {
	if len(s.all) == MaxGoroutines {
		panic(Failure(fmt.Sprintf("it has over %d goroutines at once, which is the most that the model holds", MaxGoroutines)))
	}
	s.all = append(s.all, new(g))
	return s.all[len(s.all)-1]
}

func (s *sim) start(gp *g, kind int32, cursor program.Cursor, now int64) {
	*gp = g{magpieG: magpieG{handle: gp.handle}, Cursor: cursor, kind: kind, cpu: gp.cpu, stack: firstStack, readyAt: now, began: now}
	if s.config.Program.Kinds[kind].Joins {
		gp.group = new(group)
	}
	s.set(gp, gRunnable)
	s.live++
	s.resizeLogicalStack(gp, program.MinStack)
	s.counts.Goroutines++
	s.peak = max(s.peak, s.live)
}

func (m *m) spawn(parent *g, step *program.Step) {
	s := m.s
	cursor, ok := parent.Child(step, step.Target == parent.kind)
	if !ok {
		return
	}
	if parent.group != nil {
		m.Hold(&parent.group.word, 0)
		parent.group.pending++
	}
	if s.config.Program.Kinds[step.Target].Early {
		m.Pay(machine.Clock)
	}
	gp := m.obtainG()
	m.Spend(s.Price(s.spawnCost) * 2 / 3)
	m.Sync()
	s.start(gp, step.Target, cursor, m.Now())
	gp.parent, gp.copy, gp.home = parent.group, parent.copy, int16(m.Socket())
	if kinds := len(s.config.Program.Kinds); step.Op == program.Copy {
		gp.copy = &replica{make([]int32, kinds), make([]*g, kinds)}
	}
	s.sched.spawned(m, gp, step)
}

func (m *m) exit(gp *g) {
	s := m.s
	if gp.parent != nil {
		m.leave(gp.parent, program.MaxSite+uint16(gp.kind)) // a site that is no step's
	}
	m.Spend(s.Price(s.spawnCost) / 3)
	m.drop(gp, gDead)
	m.moveStack(gp.stack, +1)
	if m.locked = nil; gp == s.main {
		s.main = nil
	}
	s.live--
	s.resizeLogicalStack(gp, 0)
	m.endIfStuck()
	m.recycleG(gp)
}

// walk pays for following a linked list of goroutines inside a lock.
func (m *m) walk(lock *host.Lock, list []*g) {
	for _, gp := range list {
		m.Extend(lock, m.Transfer(int(gp.cpu)))
	}
}

// fetch pays for the lines of a goroutine that was last on another CPU.
func (m *m) fetch(gp *g) {
	if cpu := m.CPU(); int(gp.cpu) != cpu {
		m.Spend(m.s.Price(machine.Migration) * m.Transfer(int(gp.cpu)) / m.s.Price(machine.Line))
		gp.cpu = int16(cpu)
	}
}

// useStack doubles a stack until it is large enough.
func (m *m) useStack(gp *g) {
	m.s.resizeLogicalStack(gp, max(int64(gp.stackBytes), program.ComputeStackSize(gp.left)))
	m.Spend(gp.left / program.FrameSize * m.s.Price(machine.Frame))
	for ; gp.left+program.StackGuard > 1<<gp.stack; gp.stack++ {
		m.moveStack(gp.stack+1, -1)
		m.Spend(m.s.PriceOf(machine.StackGrowth, 1<<gp.stack))
		m.moveStack(gp.stack, +1)
		m.s.counts.StackGrowths++
	}
}

// moveStack takes a stack from the allocator, with -1, or returns one.
func (m *m) moveStack(order uint8, change int) {
	if order >= largeStack && !m.s.sched.cachesStack(m, order, change) {
		m.Hold(&m.s.heapLock, 2)
	}
}
