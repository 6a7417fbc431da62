// These files join package core to Go's scheduler, and are the only code that
// touches g, m and p. The edits in internal/overlay call the hooks, which call
// core, which calls the host. Go still owns threads, goroutine states, the
// spinning protocol and stopping the world.
//
// Much of this runs without a P or on the system stack, so none of it allocates
// or has a write barrier.

package runtime

import (
	"unsafe"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/settings"
)

// These are fixed before the first P exists.
var (
	magpieOn       bool
	magpieSettings settings.Values
)

var (
	magpieScheduler core.Scheduler
	magpieThread    magpieHostThread // it is empty, and so serves every thread
)

func magpieIsEnabled(key settings.Key) bool { return magpieSettings.Of[key] != 0 }

// magpieG is the last field of g, and at 56 bytes fills its size class.
type magpieG struct {
	task  core.Task
	stack core.Stack
}

// magpieP is the last field of p.
type magpieP struct {
	on           bool // it is not one of the Ps that Go's tests make
	hasUsedPool  bool // since its pool of finished goroutines last overflowed
	core         core.P
	shortLatency timeHistogram
}

// magpieM is the last field of m, and belongs to its thread.
type magpieM struct {
	syscall  core.Syscall
	spin     core.SpinBackoff
	expectsP bool // it has just passed its P to a locked thread
	pin      magpiePin
}

func magpieToHandle(gp *g) magpieHostG { return magpieHostG(unsafe.Pointer(gp)) }
func (h magpieHostG) ptr() *g          { return guintptr(h).ptr() }
func (h magpieHostP) ptr() *p          { return puintptr(h).ptr() }

// magpieGetCore returns the state of the caller's P, which it must not lose.
func magpieGetCore() *core.P { return &getg().m.p.ptr().magpie.core }

// magpieInit reads the settings.
func magpieInit() {
	magpieSettings = settings.Defaults()
	magpieSettings.Apply(magpieBaked, magpieRejectSetting)
	if !isSecureMode() {
		magpieSettings.Apply(gogetenv("MAGPIE"), magpieRejectSetting)
	}
	// Nothing can be timed by the playground's clock.
	if magpieOn = !magpieSettings.Off && faketime == 0; !magpieOn {
		magpieSettings = settings.Values{Off: true}
		return
	}
	magpieInitNUMA()
	magpieScheduler.Init(magpieThread, &magpieSettings, magpieNUMA)
	magpieSampling *= 4
	magpieInitExport()
	if magpieIsEnabled(settings.Quota) || magpieIsEnabled(settings.AutoProcs) {
		magpieRecordQuota(magpieGetMachine().Quota, magpieGetMachine().Period)
	}
}

// magpieRejectSetting prints one line, whatever bytes the item holds.
func magpieRejectSetting(item, reason string) {
	var shown [64]byte
	n := copy(shown[:], item)
	for i, b := range shown[:n] {
		if b < ' ' || b > '~' {
			shown[i] = '?'
		}
	}
	print("magpie: ignoring \"", slicebytetostringtmp(&shown[0], n), "\" in MAGPIE: ", reason, "\n")
}

// magpieInitP prepares a new P. Ps are prepared in order of id, with the world stopped.
func magpieInitP(pp *p) {
	if !magpieOn || pp.magpie.on {
		return
	}
	pp.magpie.on = true
	if magpieNUMA {
		pp.magpie.core.Location.Node = magpieAssignNode()
	}
	magpieScheduler.AddProc(magpieThread, magpieHostP(unsafe.Pointer(pp)), int(pp.id))
}

// magpieDestroyP passes on the work of a P that goes out of use. The caller holds sched.lock.
func magpieDestroyP(pp *p) {
	if pp.magpie.on {
		pp.magpie.core.Release(magpieThread, 0)
		pp.magpie.core.MigrateAll(magpieThread)
	}
}
