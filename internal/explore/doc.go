// Package explore is a model checker for code that runs over package sched/host.
// It runs a few threads in the orders that sequential consistency allows, so it
// tests the code that ships. A relaxed store is taken to be ordered like any other.
//
// A thread cannot be copied, so the search returns to a state by building the
// model again and replaying a schedule.
//
// # Coverage
//
// Threads switch before a host.Memory.Access, a Lock, an Await and a Yield. Two
// reductions lose no outcome:
//
//   - A state is expanded once. It is identified by a 64-bit hash of all memory from
//     [Allocate] and of each thread's history: the words and values that it has seen.
//   - No thread switches at an access that commutes with every other thread's: a read
//     of a word that no other changes, or a write to one that no other accesses. The
//     search records the accesses that it makes, and restarts when one conflicts, so
//     the last pass has verified what it assumed.
//
// With a preemption bound n, the search covers each schedule in which a thread that
// could continue is switched out at most n times. Switches from a thread that has
// blocked or returned are free. With [Unbounded] it covers every schedule.
//
// # Rules for a model
//
//  1. It is deterministic, and takes every host.Word from [Allocate].
//  2. Plain memory that passes between threads is synchronised through words or
//     locks, and the reader gives its content to [Thread.Observe].
//  3. A thread waits with [Thread.Await], never by spinning.
package explore
