package runtime

import (
	"internal/runtime/syscall/linux"
	"unsafe"

	"github.com/magpie-sched/magpie/sched/settings"
	"github.com/magpie-sched/magpie/sched/topology"
)

var magpieMachineState struct {
	isRead  bool
	machine topology.Machine
	system  magpieSystem
	scratch topology.Scratch
}

// magpieGetMachine returns the machine as it was at start-up. If a setting needs
// it, magpieInit must make the first call; later ones need no P. Only its
// limits are filled in, unless a setting also needs the layout.
func magpieGetMachine() *topology.Machine {
	state := &magpieMachineState
	if !state.isRead {
		state.isRead = true
		state.machine.ReadLimits(&state.system, &state.scratch)
		if magpieIsEnabled(settings.NUMA) || magpieIsEnabled(settings.AutoProcs) {
			state.machine.ReadLayout(&state.system, &state.scratch)
		}
	}
	return &state.machine
}

// magpieSystem is a topology.System that needs neither a P nor the heap.
type magpieSystem struct{ fd int }

func (*magpieSystem) Affinity(cpus *topology.Set) { magpieGetAffinity(0, cpus) }

func (s *magpieSystem) Open(path []byte) bool {
	var errno uintptr
	s.fd, errno = linux.Open(&path[0], linux.O_RDONLY|linux.O_CLOEXEC, 0)
	return errno == 0
}

func (s *magpieSystem) Read(into []byte) int {
	for {
		if n, errno := linux.Read(s.fd, into); errno == 0 {
			return n
		} else if errno != _EINTR {
			return -1
		}
	}
}

func (s *magpieSystem) Close() { linux.Close(s.fd) }

// magpieGetAffinity reads a thread's mask, or with 0 the caller's.
func magpieGetAffinity(thread uintptr, cpus *topology.Set) bool {
	*cpus = topology.Set{}
	return sched_getaffinity(thread, unsafe.Sizeof(*cpus), (*byte)(unsafe.Pointer(cpus))) > 0
}
