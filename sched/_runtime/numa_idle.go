package runtime

import (
	"unsafe"

	"github.com/magpie-sched/magpie/sched/counters"
)

// magpieMaxIdleSearch bounds the walks below, which hold sched.lock.
const magpieMaxIdleSearch = 64

// magpiePreferIdleP moves a P of the caller's node to the head of the idle list.
// The caller is about to take it, or to wake it for work queued on that node.
func magpiePreferIdleP() {
	mp := getg().m
	node := mp.magpie.pin.node
	if mp.p != 0 {
		node = mp.p.ptr().magpie.core.Location.Node
	} else if !mp.magpie.pin.set {
		return
	}
	for link, n := &sched.pidle, 0; *link != 0 && n < magpieMaxIdleSearch; link, n = &link.ptr().link, n+1 {
		if pp := link.ptr(); pp.magpie.core.Location.Node == node {
			if n > 0 {
				*link = pp.link
				pp.link = sched.pidle
				sched.pidle.set(pp)
				magpieAddCount(counters.NearWakeups, 1)
			}
			return
		}
	}
}

// magpiePreferIdleThread moves a thread that is already on pp's node to the head
// of the idle list.
func magpiePreferIdleThread(pp *p) {
	mp := (*m)(sched.midle.head())
	for n := 0; mp != nil && n < magpieMaxIdleSearch; mp, n = muintptr(mp.idleNode.next).ptr(), n+1 {
		if mp.magpie.pin.isTo(pp.magpie.core.Location.Node) {
			if n > 0 {
				sched.midle.remove(unsafe.Pointer(mp))
				sched.midle.push(unsafe.Pointer(mp))
				magpieAddCount(counters.NearThreads, 1)
			}
			return
		}
	}
}
