//go:build linux

package top

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/magpie-sched/magpie/internal/kernel"
	"github.com/magpie-sched/magpie/internal/live"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestFiguresAreTheProgramsOwn(t *testing.T) {
	s := run(t, "sleepers")
	target := s.open()
	got := await(t, target, func(s *live.Snapshot) bool { return s.GCCycles > 2 && s.Goroutines == 1002 }).Go
	if got.StackBytes < 1000*2048 || got.StackBytes > 1000*16384 || got.GOMAXPROCS != 2 || len(got.Procs) != 2 {
		t.Errorf("%d bytes of stack, GOMAXPROCS %d, %d Ps", got.StackBytes, got.GOMAXPROCS, len(got.Procs))
	}
	// A cycle has two pauses, and at times a third.
	if pauses := (*live.Histogram)(&got.GCPauses).Count(); pauses < float64(2*got.GCCycles-1) || pauses > float64(4*got.GCCycles) || got.GCPaused <= 0 {
		t.Errorf("%v pauses, of %d ns in all, in %d cycles", pauses, got.GCPaused, got.GCCycles)
	}
	waitUntil(t, func() (bool, string) {
		now := await(t, target, anyUpdate)
		return now.Go.Threads == int64(now.Kernel.Threads), fmt.Sprint(now.Go.Threads, " threads, but the kernel has ", now.Kernel.Threads)
	})
}

func TestBucketsAreThoseOfGosMetrics(t *testing.T) {
	var want []int64
	for bucket := range len(export.Histogram{}) {
		want = append(want, export.BucketStart(bucket))
	}
	if got := run(t, "idle").ask("buckets"); got != fmt.Sprint(want) {
		t.Errorf("Go's start at\n%s\nand the export's at\n%v", got, want)
	}
}

func TestPsComeAndGo(t *testing.T) {
	s := run(t, "requests")
	target := s.open()
	for _, procs := range []int{192, 1, export.MaxProcs + 1} {
		s.ask(fmt.Sprint("procs ", procs))
		await(t, target, func(s *live.Snapshot) bool {
			return s.GOMAXPROCS == int64(procs) && len(s.Procs) == min(procs, export.MaxProcs)
		})
	}
}

func TestExportAtRestIsCurrentAndWakesNothing(t *testing.T) {
	s := run(t, "idle")
	target := s.open()
	// Each order wakes the program, and these come faster than updates may.
	var answer string
	for range 10 {
		answer = s.ask("metric " + counters.Table[counters.MonitorScans].Name)
		time.Sleep(3 * time.Millisecond)
	}
	looks, err := strconv.ParseUint(answer, 10, 64)
	check(t, err)
	await(t, target, func(s *live.Snapshot) bool { return s.Resting != 0 && s.Totals[counters.MonitorScans] >= looks })

	// Threads may still be parking, so wait for a second in which none runs.
	var before live.Sample
	waitUntil(t, func() (bool, string) {
		earlier := await(t, target, anyUpdate)
		time.Sleep(time.Second)
		before = await(t, target, anyUpdate)
		return before.Kernel.Runs == earlier.Kernel.Runs, fmt.Sprint(before.Kernel.Runs-earlier.Kernel.Runs, " wake-ups in 1 s")
	})
	s.report()
	if after := await(t, target, anyUpdate); after.Kernel.Runs != before.Kernel.Runs || after.Stale != 0 {
		t.Errorf("magpie top caused %d wake-ups and the export is stale by %v, expected 0 for both", after.Kernel.Runs-before.Kernel.Runs, after.Stale)
	}
}

func TestSettingsTurnItOff(t *testing.T) {
	for _, settings := range []string{"export=0", "off"} {
		s := start(t, rig.Command(t, settings, stripped(t), "idle"))
		if got, err := s.open().Sample(); err != nil || !errors.Is(got.NoGo, live.ErrNoExport) || s.descriptor(exportDescriptor) != "" {
			t.Errorf("MAGPIE=%s: %v, %v, descriptor %q", settings, err, got.NoGo, s.descriptor(exportDescriptor))
		}
	}
}

func TestTargetIsFollowedThroughExecToItsExit(t *testing.T) {
	s := run(t, "hogs")
	target := s.open()
	first := await(t, target, anyUpdate)

	s.ask("exec " + stripped(t) + " sleepers")
	second := await(t, target, func(s *live.Snapshot) bool { return s.Goroutines > 1000 })
	if live.Between(first, second).Change != nil {
		t.Error("the counters of two programs were compared")
	}

	s.ask("exec " + stock(t) + " idle")
	if got, err := target.Sample(); err != nil || !errors.Is(got.NoGo, live.ErrStock) || s.descriptor(exportDescriptor) != "" {
		t.Errorf("as a stock program: %v, %v, descriptor %q", err, got.NoGo, s.descriptor(exportDescriptor))
	}

	s.end()
	if _, err := target.Sample(); !errors.Is(err, kernel.ErrGone) {
		t.Errorf("after its exit: %v", err)
	}
}

func TestStoppedProcessIsSaidToBe(t *testing.T) {
	s := run(t, "hogs")
	awaitUpdates(t, s.open())
	check(t, syscall.Kill(s.pid, syscall.SIGSTOP))
	defer func() { check(t, syscall.Kill(s.pid, syscall.SIGCONT)) }()
	if r := s.report(); r.Healthy || r.Causes[0].Cause != live.Stopped {
		t.Errorf("%+v", r.Causes)
	}
}

func TestLibraryExportsFromItsHost(t *testing.T) {
	rig.NeedCgo(t)
	for mode, name := range map[string]string{"c-shared": "libhog.so", "c-archive": "libhog.a"} {
		t.Run(mode, func(t *testing.T) {
			dir := t.TempDir()
			library, host := dir+"/"+name, dir+"/host"
			check(t, os.Symlink(rig.Build(t, "library", "-buildmode="+mode), library))
			rig.Output(t, rig.Command(t, "", "cc", "-o", host, "library/host/host.c", library, "-pthread"))

			for settings, descriptor := range map[string]string{"": "", "export=2": memfd} {
				s := start(t, rig.Command(t, settings, host))
				awaitUpdates(t, s.open())
				if got := s.descriptor(exportDescriptor); got != descriptor {
					t.Errorf("MAGPIE=%s: the descriptor is %q", settings, got)
				}
				fork := *s
				var err error
				fork.pid, err = strconv.Atoi(s.answer())
				check(t, err)
				if got, err := fork.open().Sample(); err != nil || got.Go != nil {
					t.Errorf("MAGPIE=%s: a fork passes for its parent, or %v", settings, err)
				}
				s.end()
			}
		})
	}
}
