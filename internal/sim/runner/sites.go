//go:build linux

package main

import (
	"sync"
	"unsafe"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// Magpie's predictors tell call sites apart by a goroutine's entry PC and its stack
// depth, which an interpreter would make equal everywhere. The compiler emits a
// separate copy of a generic function for each array length, which restores them.

type launcher func(r *run, parent *sync.WaitGroup, kindIndex int32, cursor program.Cursor, began int64)

// launchers has one entry PC for each kind, modulo its length.
var launchers [32]launcher

// A variable initializer would form an initialization cycle through interpret.
func init() {
	launchers = [...]launcher{
		launch[[0]byte], launch[[1]byte], launch[[2]byte], launch[[3]byte],
		launch[[4]byte], launch[[5]byte], launch[[6]byte], launch[[7]byte],
		launch[[8]byte], launch[[9]byte], launch[[10]byte], launch[[11]byte],
		launch[[12]byte], launch[[13]byte], launch[[14]byte], launch[[15]byte],
		launch[[16]byte], launch[[17]byte], launch[[18]byte], launch[[19]byte],
		launch[[20]byte], launch[[21]byte], launch[[22]byte], launch[[23]byte],
		launch[[24]byte], launch[[25]byte], launch[[26]byte], launch[[27]byte],
		launch[[28]byte], launch[[29]byte], launch[[30]byte], launch[[31]byte],
	}
}

func launch[_ any](r *run, parent *sync.WaitGroup, kindIndex int32, cursor program.Cursor, began int64) {
	go r.interpret(parent, kindIndex, cursor, began)
}

func (r *run) startGoroutine(parent *sync.WaitGroup, kindIndex int32, cursor program.Cursor, began int64) {
	parent.Add(1)
	r.addMemory(program.MinStack)
	launchers[int(kindIndex)%len(launchers)](r, parent, kindIndex, cursor, began)
}

// performAtSite gives any 8 consecutive steps distinct stack depths and return addresses.
func (g *goroutine) performAtSite(step *program.Step) {
	switch step.Site % 8 {
	case 0:
		performPadded[[16]byte](g, step)
	case 1:
		performPadded[[32]byte](g, step)
	case 2:
		performPadded[[48]byte](g, step)
	case 3:
		performPadded[[64]byte](g, step)
	case 4:
		performPadded[[80]byte](g, step)
	case 5:
		performPadded[[96]byte](g, step)
	case 6:
		performPadded[[112]byte](g, step)
	case 7:
		performPadded[[128]byte](g, step)
	}
}

//go:noinline
func performPadded[Padding any](g *goroutine, step *program.Step) {
	var padding Padding
	keepOnStack(unsafe.Pointer(&padding))
	g.perform(step)
}

//go:noinline
func keepOnStack(unsafe.Pointer) {}
