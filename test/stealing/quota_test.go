package stealing

import (
	"os/exec"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

// The load is long work that ends only if it is released from each hold.
func TestLongWorkIsHeldBackUnderAQuota(t *testing.T) {
	rig.NeedLinux(t)
	inquota, fixture := rig.BuildStock(t, "../inquota"), rig.Build(t, "fixture")
	if out, err := exec.Command(inquota, "1", "true").CombinedOutput(); err != nil {
		rig.Unavailable(t, "%s", out)
	}
	runFixture(t, rig.Command(t, "quota=on", inquota, "0.1", fixture, "hogging", "quota/holds", "5"))
	runFixture(t, rig.Command(t, "", inquota, "0.1", fixture, "hogging", "preempt/demotions", "2")).assertZero(t, "quota/holds")
	runFixture(t, rig.Command(t, "quota=on", inquota, "4096", fixture, "hogging", "preempt/demotions", "2")).assertZero(t, "quota/holds")
}
