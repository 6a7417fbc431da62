package runtime

import (
	"internal/runtime/syscall/linux"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/topology"
)

// These are the system calls that the numa setting adds.

func magpieSetAffinity(cpus *topology.Set) bool {
	_, _, errno := linux.Syscall6(magpieSysSchedSetaffinity, 0, unsafe.Sizeof(*cpus), uintptr(unsafe.Pointer(cpus)), 0, 0, 0)
	const cpusGone = 22 // EINVAL
	if errno != 0 && errno != cpusGone {
		magpieNodes.isRefused.Store(true)
		magpieAddCount(counters.RefusedPlacements, 1)
	}
	return errno == 0
}

func magpieGetCurrentCPU() (cpu topology.CPU, known bool) {
	var number uint32
	_, _, errno := linux.Syscall6(magpieSysGetcpu, uintptr(unsafe.Pointer(&number)), 0, 0, 0, 0, 0)
	if machine := magpieGetMachine(); errno == 0 && machine.Allowed.Has(int(number)) {
		return machine.CPU[number], true
	}
	return cpu, false
}

func magpieHasDefaultMemoryPolicy() bool {
	var mode int32
	_, _, errno := linux.Syscall6(magpieSysGetMempolicy, uintptr(unsafe.Pointer(&mode)), 0, 0, 0, 0, 0)
	if errno != 0 {
		magpieAddCount(counters.RefusedPlacements, 1)
	}
	return errno == 0 && mode == 0
}

// magpiePreferNode moves no page, and lets new ones go elsewhere if the node is
// full. With an id of -1 the mask is empty, which prefers the toucher's node.
func magpiePreferNode(start, size uintptr, id int) bool {
	const preferred = 1
	var nodes topology.Set
	nodes.Add(id)
	// The kernel reads one bit fewer than it is told.
	_, _, errno := linux.Syscall6(magpieSysMbind, start, size, preferred, uintptr(unsafe.Pointer(&nodes)), uintptr(id+2), 0)
	return errno == 0
}
