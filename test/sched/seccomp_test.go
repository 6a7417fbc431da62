//go:build linux

package sched

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

// numaFile has the calls that need two nodes. Package guest refuses those.
const numaFile = "kernel_numa_linux.go"

func isNotNUMA(file string) bool { return file != numaFile }

// findAddedCalls returns the names of the system calls in some files of the glue, so
// that none can be added without a test.
func findAddedCalls(t *testing.T, include func(file string) bool) string {
	files, err := filepath.Glob(filepath.Join(rig.Root(t), "sched", "_runtime", "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	var source string
	for _, file := range files {
		if include(filepath.Base(file)) {
			source += readFile(t, file)
		}
	}
	var names []string
	wordBreak := regexp.MustCompile(`([a-z])([A-Z])`)
	for _, call := range regexp.MustCompile(`Syscall6\((?:magpieSys|linux\.SYS_)(\w+)`).FindAllStringSubmatch(source, -1) {
		names = append(names, strings.ToLower(wordBreak.ReplaceAllString(call[1], "${1}_$2")))
	}
	if len(names) == 0 || len(names) != strings.Count(source, "Syscall6(") {
		t.Fatalf("recognised only these calls: %q", names)
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func readFile(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEachSystemCallIsDocumented(t *testing.T) {
	promises := readFile(t, rig.Root(t), "docs", "promises.md")
	for call := range strings.FieldsSeq(findAddedCalls(t, func(string) bool { return true })) {
		if !regexp.MustCompile(`(?m)^\|[^|]*\b` + call + `\b`).MatchString(promises) {
			t.Errorf("the table in docs/promises.md lacks %s", call)
		}
	}
}

var stillScheduled = []bound{atMost("longest response", livenessTimeout), atMost("longest sleep", livenessTimeout)}

func TestRunsOnWhereASystemCallIsRefused(t *testing.T) {
	forEachName(t, findAddedCalls(t, isNotNUMA), func(t *testing.T, call string) {
		cpuTime := exactly("has CPU time", 1)
		if call == "clock_gettime" {
			cpuTime = exactly("has CPU time", 0)
		}
		forEachName(t, "ENOSYS EPERM", func(t *testing.T, errno string) {
			// Under a filter, only these settings make every call.
			assertWithin(t, newRun(1, "each-syscall").underFilter(call, errno).with("prompt=2,export=2"), append(stillScheduled, cpuTime)...)
		})
	})
}

func TestRunsOnWhenAFilterComesInMidRun(t *testing.T) {
	forEachName(t, "timerfd_settime ppoll madvise", func(t *testing.T, call string) {
		forEachProcCount(t, func(t *testing.T, procs int) {
			assertWithin(t, newRun(procs, "filter-in-mid-run", call, "EPERM"), stillScheduled...)
		})
	})
}

func TestFilterThatKillsIsNotTriggered(t *testing.T) {
	forcingSettings := map[string]string{"sched_setattr": "prompt=2", "memfd_create": "export=2", "ftruncate": "export=2"}
	forEachName(t, "sched_setattr memfd_create ftruncate", func(t *testing.T, call string) {
		r := newRun(1, "each-syscall").underFilter(call, "kill")
		assertWithin(t, r, stillScheduled...)
		if end := r.with(forcingSettings[call]).runToExit(t); end.status.Signal() != syscall.SIGSYS {
			t.Errorf("with %s the filter should kill, but the wait status is %#x\n%s", forcingSettings[call], end.status, end.stderr)
		}
	})
}

func TestSettingsAvoidCallsThatAFilterKillsOn(t *testing.T) {
	forEachName(t, "timerfd_create ppoll", func(t *testing.T, call string) {
		assertWithin(t, newRun(1, "each-syscall").underFilter(call, "kill").with("monitor=off,timers=off"), stillScheduled...)
	})
	assertWithin(t, newRun(1, "blocking-syscalls").until(getMetricName(counters.SyscallRetakes), 10).underFilter("clock_gettime", "kill").with("syscalls=0"))
	assertWithin(t, newRun(1, "each-syscall").underFilter("prctl", "kill").with("prompt=0,export=0").withGODEBUG("decoratemappings=0"), stillScheduled...)
}

func TestDefaultsMakeNoNUMACall(t *testing.T) {
	forEachName(t, findAddedCalls(t, func(file string) bool { return file == numaFile }), func(t *testing.T, call string) {
		assertWithin(t, newRun(2, "each-syscall").underFilter(call, "kill"), stillScheduled...)
	})
}
