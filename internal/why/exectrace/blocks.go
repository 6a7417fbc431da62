package exectrace

import (
	"time"

	"golang.org/x/exp/trace"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

const longBlock = 10 * time.Millisecond

type blockKind struct {
	name string
	idle bool
}

type blockTotals struct {
	why.Pauses
	byFunction map[string]float64
}

// endBlock counts g's time blocked or in a system call, if that was long.
func (a *analysis) endBlock(g *goroutine) {
	length := a.now - g.since
	if length < longBlock || g.at == nil || g.at.System {
		return
	}
	kind, ok := kindOfBlock(g)
	if !ok {
		return
	}
	totals := a.blocks[kind]
	if totals == nil {
		totals = &blockTotals{byFunction: map[string]float64{}}
		a.blocks[kind] = totals
	}
	totals.Add(length.Seconds())
	totals.byFunction[g.at.Function] += length.Seconds()
}

// kindOfBlock tells a goroutine that is held up in its work from one that waits
// for work. It is false for a block that began before the trace.
func kindOfBlock(g *goroutine) (blockKind, bool) {
	calls := func(functions ...string) bool { return stack.Calls(g.at.Frames, functions...) }
	switch {
	case g.state == trace.GoSyscall:
		return blockKind{name: "syscall or cgo"}, true
	case g.reason == "sync" && calls("sync.(*WaitGroup).Wait"):
		return blockKind{"WaitGroup", true}, true
	case g.reason == "sync":
		return blockKind{name: "mutex"}, true
	case g.reason == "network" && calls("internal/poll.(*pollDesc).waitWrite", "internal/poll.(*FD).Write", "internal/poll.(*FD).WaitWrite"):
		return blockKind{name: "network write"}, true
	case g.reason == "chan send", g.reason == "GC mark assist wait for work", g.reason == "wait until GC ends":
		return blockKind{name: g.reason}, true
	}
	return blockKind{g.reason, true}, g.reason != ""
}

func (a *analysis) longBlocks() []why.Block {
	blocks := []why.Block{}
	for kind, totals := range a.blocks {
		block := why.Block{Kind: kind.name, Idle: kind.idle, Pauses: totals.Pauses}
		if !kind.idle {
			block.Function = why.Heaviest(totals.byFunction)
		}
		blocks = append(blocks, block)
	}
	return why.Largest(blocks, len(blocks), func(b why.Block) (float64, string) { return b.Total, b.Kind })
}
