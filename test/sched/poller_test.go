//go:build linux

package sched

import "testing"

func TestPollBatchCapsABatchAndDropsNoEvent(t *testing.T) {
	capped := atMost("largest batch", 4)
	forEachName(t, "at-once beside-hogs", func(t *testing.T, name string) {
		forEachProcCount(t, func(t *testing.T, procs int) {
			assertWithin(t, newRun(procs, "all-ready-"+name).with("pollbatch=4"), capped)
		})
	})
	assertOutside(t, newRun(1, "all-ready-at-once"), capped)
}
