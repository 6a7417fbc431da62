// Package queue holds the scheduler's concurrent structures.
//
// Each has one owner, the P that it belongs to, and any number of thieves.
// None takes a lock or allocates. All keep the invariant "exactly once": a
// goroutine that was put in comes out once, to the owner or to one thief.
//
// # Memory ordering
//
// Every operation but the store of a cell is sequentially consistent, which on
// arm64 is LDAR, STLR and CASAL or SWPAL. The least that each needs stands beside
// it. Weakening one is not worth it: a later LDAR is already ordered after an
// STLR, and the wake-up protocol needs that of every store that publishes a goroutine.
package queue
