package runtime

import (
	"internal/runtime/atomic"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/settings"
	"github.com/magpie-sched/magpie/sched/topology"
)

// Under the numa setting each P belongs to a node for good, and a thread is
// pinned to the node of the P that it runs. The monitor is never pinned, so its
// mask is the one that every thread would otherwise have.

// magpieNUMA is set if the setting is on and the allowed CPUs span nodes.
var magpieNUMA bool

var magpieNodes struct {
	shares        [topology.MaxNodes]topology.NodeShare
	countWithCPUs int
	start         int  // the one on which the process started
	hasManyCaches bool // some node has more than one
	monitorID     atomic.Uintptr
	isRefused     atomic.Bool // the kernel will not pin
}

// A magpiePin is a thread's tie to a node. The zero value is none.
type magpiePin struct {
	set  bool
	held bool // the kernel keeps the thread on the node
	node uint16
}

func (pin magpiePin) isTo(node uint16) bool { return pin.set && pin.node == node }

func magpieInitNUMA() {
	if !magpieIsEnabled(settings.NUMA) {
		return
	}
	machine, nodes := magpieGetMachine(), &magpieNodes
	for i := range machine.Nodes() {
		if nodes.shares[i].CPUs = machine.Nodes()[i].CPUs.Count(); nodes.shares[i].CPUs > 0 {
			nodes.countWithCPUs++
		}
	}
	if magpieNUMA = nodes.countWithCPUs > 1; magpieNUMA {
		cpu, known := magpieGetCurrentCPU()
		nodes.start, nodes.hasManyCaches = int(cpu.Node), known && machine.Caches > nodes.countWithCPUs
		magpiePlacesMemory.Store(magpieHasDefaultMemoryPolicy())
	}
}

// magpieAssignNode returns the node of a new P.
func magpieAssignNode() uint16 {
	nodes := &magpieNodes
	node := topology.ChooseNode(nodes.shares[:len(magpieGetMachine().Nodes())], nodes.start)
	nodes.shares[node].Procs++
	return uint16(node)
}

// magpieFollowNode pins the calling thread to the node of its P, unless it is locked:
// a program may have placed that one itself, and C's own threads count as locked.
// Acquiring a P is too early for this, as the monitor borrows one to make a thread.
func magpieFollowNode(pp *p) {
	mp, node := getg().m, pp.magpie.core.Location.Node
	if !mp.magpie.pin.isTo(node) && mp.lockedg == 0 && magpieNodes.monitorID.Load() != 0 {
		mp.magpie.pin = magpiePin{set: true, node: node}
		systemstack(magpiePinThread)
		magpieUpdateCache(pp)
	}
}

// magpieUpdateCache notes which of its node's caches the P's thread is now using.
func magpieUpdateCache(pp *p) {
	if location := &pp.magpie.core.Location; magpieNodes.hasManyCaches {
		if cpu, isKnown := magpieGetCurrentCPU(); isKnown && cpu.Cache != location.Cache {
			location.Cache = cpu.Cache
		}
	}
}

// magpieUnpin gives the calling thread all its CPUs back until it next starts a
// goroutine. It is for one that is being locked, or whose mask another program
// is about to inherit.
//
//go:nosplit
func magpieUnpin() {
	if pin := &getg().m.magpie.pin; pin.set {
		*pin = magpiePin{}
		systemstack(magpieWidenThread)
	}
}

// magpiePinThread narrows the calling thread's mask to its node. It stays within
// the monitor's, and so follows a cpuset or taskset that has changed.
func magpiePinThread() {
	if magpieNodes.isRefused.Load() {
		return
	}
	pin := &getg().m.magpie.pin
	var mask topology.Set
	if !magpieGetAffinity(magpieNodes.monitorID.Load(), &mask) {
		magpieNodes.isRefused.Store(true)
		magpieAddCount(counters.RefusedPlacements, 1)
		return
	}
	narrow := magpieGetMachine().Nodes()[pin.node].CPUs
	if narrow.Intersect(&mask); narrow.Count() == 0 {
		magpieSetAffinity(&mask) // it may have been on another node
	} else if pin.held = magpieSetAffinity(&narrow); pin.held {
		magpieAddCount(counters.Pins, 1)
	}
}

func magpieWidenThread() {
	var mask topology.Set
	if !magpieGetAffinity(magpieNodes.monitorID.Load(), &mask) {
		mask = magpieGetMachine().Allowed
	}
	magpieSetAffinity(&mask)
}

// magpieGetUnpinnedThread returns the thread whose mask is to be counted for the
// default GOMAXPROCS. Zero is the caller, which only the monitor and a locked
// thread can be sure is not pinned by the time that they ask.
func magpieGetUnpinnedThread() uintptr {
	if mp := getg().m; magpieNUMA && mp.curg != nil && mp.lockedExt == 0 && !magpieNodes.isRefused.Load() {
		return magpieNodes.monitorID.Load()
	}
	return 0
}
