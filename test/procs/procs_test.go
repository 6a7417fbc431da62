// Package procs tests the autoprocs setting on two CPUs. test/guest has eight.
package procs

import (
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/magpie-sched/magpie/internal/topology"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

func TestAutoProcs(t *testing.T) {
	rig.NeedLinux(t)
	if m := topology.Read(); runtime.NumCPU() < 2 || m.Quota != 0 && m.Quota <= m.Period {
		rig.Unavailable(t, "needs more than one CPU")
	}
	binary := rig.Build(t, "testdata/follow")
	const (
		two    = "autoprocs=on,maxprocs=2"
		steady = ", lowered false, raised false"
	)
	var all sync.WaitGroup // they mostly sleep, so all run at once
	defer all.Wait()
	for _, test := range []struct{ name, settings, env, args, want string }{
		{"follows load", two, "", "lull rush", "2 1 2, lowered true, raised true"},
		{"minprocs", two + ",minprocs=2", "", "-patience=7s lull", "2 2" + steady},
		{"maxprocs", "autoprocs=on,maxprocs=1", "", "-patience=3s rush", "1 1" + steady},
		{"the variable wins", two, "3", "-patience=7s lull", "3 3" + steady},
		{"a call wins", two, "", "-patience=7s fix lull", "2 2 2" + steady},
		{"off by default", "maxprocs=1", "", "-patience=7s lull", steady},
	} {
		all.Go(func() {
			t.Run(test.name, func(t *testing.T) {
				cmd := rig.Command(t, test.settings, binary, strings.Fields(test.args)...)
				cmd.Env = append(cmd.Env, "GOMAXPROCS="+test.env)
				if got := rig.Output(t, cmd); !strings.HasSuffix(got, test.want) {
					t.Errorf("got %q, want %q", got, test.want)
				}
			})
		})
	}
}
