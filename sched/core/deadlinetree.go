package core

import "github.com/magpie-sched/magpie/sched/host"

// The Ps form a binary tree by index, in which each node holds the earliest
// deadlines of its subtree. The monitor so finds the next P to visit or to preempt
// in O(log Ps) steps, and reads no line of any other. Only the monitor uses it.

type deadlineKind uint8

const (
	visitDeadline      deadlineKind = iota // when the P is to be visited
	preemptionDeadline                     // from when it can be preempted for urgent work
)

type deadlines [2]int64

type deadlineNode struct {
	parent       host.P
	own, subtree deadlines
}

func noDeadlines() deadlines { return deadlines{Never, Never} }

// setDeadlines updates the path from p to the root.
func (p *P) setDeadlines(t host.Thread, own deadlines) {
	for p.node.own = own; ; p = getProc(t, p.node.parent) {
		earliest := p.node.own
		for i := range p.children {
			if child := loadProc(t, &p.children[i]); child != nil {
				earliest = deadlines{min(earliest[0], child.node.subtree[0]), min(earliest[1], child.node.subtree[1])}
			}
		}
		if earliest == p.node.subtree {
			return
		}
		if p.node.subtree = earliest; p.node.parent == 0 {
			return
		}
	}
}

// findEarliest returns the P of p's subtree whose deadline of a kind is earliest.
func (p *P) findEarliest(t host.Thread, kind deadlineKind) *P {
	for earliest := p.node.subtree[kind]; p.node.own[kind] != earliest; {
		child := loadProc(t, &p.children[0])
		if child.node.subtree[kind] != earliest {
			child = loadProc(t, &p.children[1])
		}
		p = child
	}
	return p
}
