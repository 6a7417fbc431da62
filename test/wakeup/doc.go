// Package wakeup model-checks sched/core through its exported API. It holds only
// tests. The host is a model of Go's own protocol: wakep, the spinning threads, the
// idle list, findRunnable with its last check, the poller's timeout and the global queue.
//
// A scenario's threads race while the clock stands still. Whenever all are blocked,
// the invariants are checked and the clock advances to the next timeout, until each
// deadline from the race has been met. A goroutine that has finished its actions keeps
// its P for ever, so a lost wake-up cannot pass as a delay.
//
// Left out are the reordering of relaxed stores, time that passes within a race,
// the collector, stopping the world, Ps that are in syscalls, and settings other than
// the defaults. A thief makes only the last of Go's four passes, in order of index.
package wakeup
