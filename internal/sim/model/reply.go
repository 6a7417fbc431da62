package model

import (
	"github.com/magpie-sched/magpie/internal/sim/container"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// callState is a goroutine's part in Call and Reply steps.
type callState struct {
	callers               *container.Deque[*g] // that it has yet to reply to
	hasReply, awaitsReply bool
}

// passReplyAddress enqueues the reply address of a sender, or moves the oldest to a receiver.
func (c *channel) passReplyAddress(gp *g, op program.Op) {
	switch {
	case !c.HasCalls:
	case op == program.Call:
		c.callers.PushBack(gp)
	case op == program.Send:
		c.callers.PushBack(nil)
	case c.callers.Len() > 0:
		if gp.callers == nil {
			gp.callers = new(container.Deque[*g])
		}
		if caller := c.callers.PopFront(); caller != nil {
			gp.callers.PushBack(caller)
		}
	}
}

func (m *m) awaitReply(gp *g) {
	m.Pay(machine.Channel)
	if m.Sync(); gp.hasReply {
		gp.hasReply = false
		return
	}
	gp.awaitsReply = true
	m.block(gp, forGoroutine)
}

// sendReply replies to one caller at a time, so that the goroutine can be preempted between them.
func (m *m) sendReply(gp *g, step *program.Step) {
	if gp.callers == nil || gp.callers.Len() == 0 {
		return
	}
	caller := gp.callers.PopFront()
	if gp.callers.Len() > 0 {
		gp.step = step
	}
	m.Pay(machine.Channel)
	if m.Sync(); !caller.awaitsReply {
		caller.hasReply = true
		return
	}
	caller.awaitsReply = false
	m.ready(caller, step.Site)
}
