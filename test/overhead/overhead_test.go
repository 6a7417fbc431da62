// Package overhead measures what magpie build adds to go build with a warm cache.
package overhead

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

const (
	budget = 100 * time.Millisecond
	pairs  = 15
)

func TestMain(m *testing.M) { rig.Main(m) }

// A cost is the time that a build takes, its child processes included.
type cost struct{ wall, cpu time.Duration }

func TestWarmBuildStaysInBudget(t *testing.T) {
	rig.NeedLinux(t)
	magpie, program := rig.Magpie(t), filepath.Join(rig.Root(t), "examples", "latency")
	for name, relink := range map[string]bool{"up to date": false, "relink": true} {
		t.Run(name, func(t *testing.T) {
			stock, ours := builder(t, "go", program, relink), builder(t, magpie, program, relink)
			var stockWall, addedWall, addedCPU []time.Duration
			for range pairs {
				s, m := stock(), ours()
				stockWall = append(stockWall, s.wall)
				addedWall = append(addedWall, m.wall-s.wall)
				addedCPU = append(addedCPU, m.cpu-s.cpu)
			}
			t.Logf("go build takes %v; magpie adds %v, and %v of CPU", median(stockWall), median(addedWall), median(addedCPU))
			// The wrapper waits for nothing but its children, so CPU time bounds
			// its delay. Unlike wall time, it holds still on a busy machine.
			if added := median(addedCPU); added > budget {
				t.Errorf("magpie adds %v of CPU, over the budget of %v", added, budget)
			}
		})
	}
}

// builder warms the cache, and returns a function that times one more build.
func builder(t *testing.T, tool, program string, relink bool) func() cost {
	binary := filepath.Join(t.TempDir(), "program")
	build := func() cost {
		if relink {
			if err := os.RemoveAll(binary); err != nil {
				t.Fatal(err)
			}
		}
		// A commit made meanwhile would put the binary out of date.
		cmd := exec.Command(tool, "build", "-C", program, "-buildvcs=false", "-o", binary)
		start := time.Now()
		rig.Output(t, cmd)
		return cost{time.Since(start), cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()}
	}
	build()
	return build
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2].Round(time.Millisecond)
}
