//go:build linux

package main

import "github.com/magpie-sched/magpie/internal/sim/program"

type replyAddress chan struct{}

// A channel uses calls if HasCalls, and otherwise items, whose buffer takes no memory at any capacity.
type channel struct {
	program.Channel
	items chan struct{}
	calls chan replyAddress
}

func newChannel(declared program.Channel) channel {
	if declared.HasCalls {
		return channel{Channel: declared, calls: make(chan replyAddress, declared.Capacity)}
	}
	return channel{Channel: declared, items: make(chan struct{}, declared.Capacity)}
}

func (c *channel) Len() int { return len(c.items) + len(c.calls) }

func (g *goroutine) communicate(step *program.Step) {
	c, bytes := &g.channels[step.Target], g.channels[step.Target].ItemSize
	switch {
	case step.Op == program.Call:
		if g.replies == nil {
			g.replies = make(replyAddress, 1)
		}
		c.calls <- g.replies
	case step.Op == program.Send && c.HasCalls:
		c.calls <- nil
	case step.Op == program.Send:
		c.items <- struct{}{}
	case c.HasCalls:
		if caller := <-c.calls; caller != nil {
			g.callers = append(g.callers, caller)
		}
		bytes = -bytes
	default:
		<-c.items
		bytes = -bytes
	}
	if bytes != 0 {
		g.addMemory(bytes)
	}
	if c.Capacity == program.Unbounded {
		g.queues[step.Target].Record(step.Op, c.Len())
	}
}

func (g *goroutine) sendReplies() {
	for _, caller := range g.callers {
		caller <- struct{}{}
	}
	g.callers = g.callers[:0]
}
