package runtime

import (
	"internal/abi"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
)

// magpieUserEntries caches entry points that are known not to be the runtime's.
// Finding that out by name is a fifth of the cost of a brief goroutine.
var magpieUserEntries [256]uintptr

// magpieInitG sets up a goroutine that parent is starting.
func magpieInitG(gp, parent *g) {
	entryHash, isSystem := uintptr(core.MixHash(0, gp.startpc)>>48), false
	if known := &magpieUserEntries[uint8(entryHash)]; *known != gp.startpc {
		// Go's answer for these two changes as they run.
		f := findfunc(gp.startpc)
		isSystem = isSystemGoroutine(gp, true) || f.valid() && (f.funcID == abi.FuncID_runFinalizers || f.funcID == abi.FuncID_runCleanups)
		if !isSystem {
			*known = gp.startpc
		}
	}
	var parentTask *core.Task
	if parent == getg().m.curg { // and not a timer
		parentTask = &parent.magpie.task
	}
	gp.magpie.stack = core.Stack{}
	gp.magpie.task.Init(parentTask, entryHash, isSystem)
}

// magpieInitCallbackG sets up the goroutine of a C thread that calls Go.
func magpieInitCallbackG(gp *g) {
	gp.magpie = magpieG{}
	gp.magpie.task.Init(nil, 0, false)
}

// magpieIsSystem stands in for isSystemGoroutine(gp, false).
func magpieIsSystem(gp *g) bool {
	return (!magpieOn || gp.magpie.task.IsSystem()) && isSystemGoroutine(gp, false)
}

// magpieGetPoolSize returns how many finished goroutines a P keeps, given how many
// stock Go does. A thief that starts none would only keep them from a spawner.
func magpieGetPoolSize(pp *p, stock int32) int32 {
	if !pp.magpie.hasUsedPool || !magpieIsEnabled(settings.GPool) {
		return stock
	}
	return stock * core.GetPoolFactor(startingStackSize)
}

func magpieCountPoolUse(pp *p) {
	pp.magpie.hasUsedPool = true
	if pp.gFree.empty() {
		pp.magpie.core.Counts[counters.PoolMisses]++
	} else {
		pp.magpie.core.Counts[counters.PoolHits]++
	}
}

// Starting and ending goroutines updates two counters that all Ps share. A P that
// does so often updates them in larger steps.

// magpieReserveIDs takes the next goroutine ids for a P that has run out.
func magpieReserveIDs(pp *p) {
	if pp.goidcache == pp.goidcacheend && pp.goroutinesCreated >= core.IDBatchThreshold && magpieIsEnabled(settings.GPool) {
		pp.goidcacheend = sched.goidgen.Add(core.IDBatch) + 1
		pp.goidcache = pp.goidcacheend - core.IDBatch
	}
}

// magpieGetStackScanSlack returns how many bytes of finished goroutines' stacks a
// P may leave in the pacer's worst case, which that makes only more cautious.
func magpieGetStackScanSlack(stock int64) int64 {
	if !magpieIsEnabled(settings.GPool) {
		return stock
	}
	return core.SpawnBacklog * 2 * fixedStack
}
