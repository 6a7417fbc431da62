// Package core is Magpie's scheduler. The runtime, the simulator, the model
// checker and the unit tests all run it, over package host.
//
// A goroutine that needs 30 µs should not wait 20 ms for each goroutine that needs
// seconds, and nothing says in advance which is which. Ranking every goroutine by
// its CPU usage solves that, but reorders programs that depend on stock Go's order
// for their batching, their memory and the progress of their consumers. So, as
// FQ-CoDel does for sparse flows, this package adds one priority level with a
// CPU budget to stock Go's order:
//
//  1. A goroutine that the network or a timer wakes is short work, as is what
//     that wakes or starts (enqueue.go). It runs first, and preempts other work,
//     which resumes next with the rest of its time slice (dispatch.go).
//  2. Short work that exceeds its budget saturates the P, which then keeps stock
//     Go's order for a time (budget.go).
//  3. All other work keeps that order: runnext, a FIFO on each P, and the global
//     queue. The exception is a recursive spawn tree, which runs depth first
//     (spawn.go). Lag, as in EEVDF, guarantees CPU-bound goroutines and
//     background work a share (share.go).
//  4. No thread is woken for work that its own P is predicted to reach first. The
//     monitor bounds the cost of a wrong prediction (wake.go).
//  5. The monitor visits a P when one of its deadlines is due (monitor.go).
//
// The package is bundled into package runtime. It allocates nothing, has no
// variables and no initialiser, and after AddProc writes no pointer. Times are in
// nanoseconds.
package core

const (
	microsecond = 1000
	millisecond = 1000 * microsecond
	second      = 1000 * millisecond
)

// Never is later than any deadline.
const Never = 1<<63 - 1
