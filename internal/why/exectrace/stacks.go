package exectrace

import (
	"encoding/binary"
	"slices"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why/stack"
)

// maxFrames bounds the frames kept, since recursion makes new stacks without
// end. Past it, a new stack keeps only the frame that names it.
const maxFrames = 400_000

// unknownStack stands for a stack that the trace does not give.
var unknownStack = stack.New(0, nil)

// A stackTable gives equal stacks one identity. The trace numbers its stacks
// afresh in each generation.
type stackTable struct {
	current map[trace.Stack]*stack.Stack
	byPCs   map[string]*stack.Stack
	byName  map[string]*stack.Stack
	frames  int

	key     []byte
	scratch []stack.Frame
}

func newStackTable() *stackTable {
	return &stackTable{
		current: map[trace.Stack]*stack.Stack{},
		byPCs:   map[string]*stack.Stack{},
		byName:  map[string]*stack.Stack{},
	}
}

// newGeneration drops the keys, which keep the last generation's tables alive.
func (t *stackTable) newGeneration() { clear(t.current) }

// intern returns nil for a stack without frames.
func (t *stackTable) intern(s trace.Stack) *stack.Stack {
	if s == trace.NoStack {
		return nil
	}
	known, ok := t.current[s]
	if !ok {
		known = t.lookUp(s)
		t.current[s] = known
	}
	return known
}

func (t *stackTable) lookUp(s trace.Stack) *stack.Stack {
	t.key, t.scratch = t.key[:0], t.scratch[:0]
	for f := range s.Frames() {
		t.key = binary.AppendUvarint(t.key, f.PC)
		t.scratch = append(t.scratch, stack.Frame{Function: f.Func, File: f.File, Line: int64(f.Line)})
	}
	if known := t.byPCs[string(t.key)]; known != nil || len(t.scratch) == 0 {
		return known
	}
	id := 1 + len(t.byPCs) + len(t.byName)
	if t.frames < maxFrames {
		t.frames += len(t.scratch)
		fresh := stack.New(id, slices.Clone(t.scratch))
		t.byPCs[string(t.key)] = fresh
		return fresh
	}
	name := stack.Name(t.scratch)
	if t.byName[name] == nil {
		t.byName[name] = stack.New(id, []stack.Frame{{Function: name}})
	}
	return t.byName[name]
}
