package model

import (
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// execute runs a goroutine until it leaves the thread.
func (m *m) execute(gp *g, inherits bool) {
	s := m.s
	if inherits {
		m.Spend(s.Price(s.switchCost) / 2)
	} else {
		m.Pay(s.scheduleCost)
		m.p.tick++
	}
	m.Write(&m.p.runLine)
	m.fetch(gp)
	s.set(gp, gRunning)
	m.g, gp.preempt = gp, s.stopping
	if s.sched.began(m, gp); gp.kind == worker {
		m.markInBackground(gp)
		return
	}
	s.counts.Dispatches++
	s.waits.Record(m.Now() - gp.readyAt)
	m.p.do(Activity(gp.kind), m.Now())
	if gp.waits == forNetwork {
		m.doIO()
	}
	gp.waits = forGoroutine
	for m.g == gp {
		m.advance(gp)
	}
}

// advance takes one step, or the rest of one.
func (m *m) advance(gp *g) {
	if m.Keep(); m.signalled {
		m.signalled = false
		m.Pay(machine.Signal)
	}
	if gp.preempt {
		m.s.counts.Preemptions++
		m.yield(gp, true)
		return
	}
	step := gp.step
	if gp.step = nil; step == nil {
		if step = gp.Next(m.s.config.Program.Kinds[gp.kind].Steps); step == nil {
			m.exit(gp)
			return
		}
		m.Pay(machine.Step)
		gp.left = step.Draw(&gp.Random)
	}
	m.perform(gp, step)
}

func (m *m) perform(gp *g, step *program.Step) {
	s := m.s
	switch step.Op {
	case program.Touch:
		cost := machine.Memory
		if m.Socket() != int(gp.home) {
			cost = machine.FarMemory
		}
		gp.left *= s.Price(cost)
		m.compute(gp, &plainWork)
	case program.CPU, program.Spin:
		m.compute(gp, step)
	case program.Sleep:
		m.Pay(machine.Clock)
		m.waitUntil(gp, step, forTimer, m.Now()+gp.left)
	case program.Net:
		m.doIO()
		m.waitUntil(gp, step, forNetwork, m.Now()+gp.left)
	case program.Request:
		m.awaitRequest(gp, step)
	case program.Cgo:
		s.addKindCPU(gp.kind, gp.left)
		m.call(gp, step)
	case program.Syscall:
		m.call(gp, step)
	case program.Go, program.Copy:
		m.spawn(gp, step)
	case program.Wait:
		m.join(gp)
	case program.Send, program.Recv, program.Call:
		m.communicate(gp, step)
	case program.AwaitReply:
		m.awaitReply(gp)
	case program.Reply:
		m.sendReply(gp, step)
	case program.While:
		if m.Sync(); s.channels[step.Target].length == 0 {
			gp.Break(s.config.Program.Kinds[gp.kind].Steps)
		}
	case program.Retain:
		s.addMemory(gp.left)
	case program.Lock:
		m.lockMutex(gp, step)
	case program.Unlock:
		m.unlockMutex(gp, step)
	case program.Park:
		m.awaitToken(gp)
	case program.Wake:
		m.sendToken(gp, step)
	case program.Alloc:
		m.allocate(gp, step)
	case program.Collect:
		m.collect(gp, step)
	case program.Stack:
		m.useStack(gp)
	case program.Yield:
		m.yield(gp, false)
	case program.LockThread:
		gp.thread, m.locked = m, gp
	case program.Background:
		s.sched.toBackground(m, gp)
	case program.Begin:
		m.Pay(machine.Clock)
		gp.began = m.Now()
	case program.Done:
		m.Pay(machine.Clock)
		s.recordOperation(gp, true, m.Now()-gp.began)
		gp.began = m.Now()
	case program.Count:
		s.recordOperation(gp, false, 0)
	}
}

// plainWork stands for the rest of a step that has come down to computing.
var plainWork = program.Step{Op: program.CPU}

func (m *m) compute(gp *g, step *program.Step) {
	m.inTightLoop = step.Op == program.Spin
	if gp.left = m.Compute(gp.left); gp.left > 0 {
		gp.step = step
	}
	m.inTightLoop = false
}

// doIO pays for the system calls on one side of a wait for the network.
func (m *m) doIO() {
	m.Spend(m.s.Price(machine.NetIO) / 2)
	m.wakeSysmon()
}

func (m *m) awaitRequest(gp *g, step *program.Step) {
	if m.Pay(machine.Clock); gp.request == 0 {
		gp.request = m.Now()
	}
	if gp.request += gp.left; gp.request > m.Now() {
		m.doIO()
		m.waitUntil(gp, step, forNetwork, gp.request)
	} else {
		gp.began = gp.request
	}
}

func (m *m) waitUntil(gp *g, step *program.Step, why reason, when int64) {
	if gp.readyAt = when; step.Starts {
		gp.began = when
	}
	m.Sync()
	m.Spend(m.s.Price(m.s.switchCost) / 2)
	gp.waits = why
	m.drop(gp, gWaiting)
	m.s.sched.await(m, gp, when)
}

func (m *m) yield(gp *g, preempted bool) {
	m.Sync()
	gp.readyAt = m.Now()
	m.drop(gp, gRunnable)
	m.s.sched.requeue(m, gp, preempted)
}

// drop takes a goroutine off the thread. It lets no time pass, so no one can
// wake the goroutine before it is done.
func (m *m) drop(gp *g, becomes gStatus) {
	m.s.set(gp, becomes)
	m.s.sched.ended(m, gp)
	if m.g = nil; m.p != nil {
		m.p.do(Scheduling, m.Now())
	}
}
