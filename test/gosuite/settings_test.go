package gosuite

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

// schedulerTests are those of Go's tests that bear on scheduling, build no
// program of their own and do not judge speed.
var schedulerTests = []string{
	"TestYieldProgress", "TestYieldLockedProgress", "TestYieldLocked", "TestBlockLocked",
	"TestGoroutineParallelism", "TestGoroutineParallelism2", "TestTimerFairness", "TestTimerFairness2",
	"TestPreemption", "TestPreemptionGC", "TestLockOSThreadNesting",
	"TestChan", "TestSelectStress", "TestSelfSelect", "TestMultiConsumer", "TestShrinkStackDuringBlockedSend",
	"TestStackGrowthCallback", "TestFinalizerType", "TestPeriodicGC",
}

func TestSchedulerTestsPassUnderEachSetting(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute")
	}
	rig.NeedLinux(t)
	binary := filepath.Join(t.TempDir(), "runtime.test")
	rig.Output(t, exec.Command(rig.Magpie(t), "test", "-c", "-o", binary, "runtime"))
	for _, settings := range rig.EachSetting() {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			cmd := rig.Command(t, settings, binary, "-test.short", "-test.v", "-test.run", "^("+strings.Join(schedulerTests, "|")+")$")
			cmd.Dir = t.TempDir()
			cmd.Env = append(cmd.Env, "GOMAXPROCS=4") // enough to steal, and to reserve a P
			out := rig.Output(t, cmd)
			for _, test := range schedulerTests {
				if !strings.Contains(out, "--- PASS: "+test+" ") {
					t.Errorf("%s did not run", test)
				}
			}
		})
	}
}
