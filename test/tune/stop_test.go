//go:build linux

package tune_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// litter returns how many daemons the subject has started in dir, and how many still run.
func litter(t *testing.T, dir string) (started, running int) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if command, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline")); strings.Contains(string(command), dir) {
			running++
		}
	}
	return len(entries), running
}

func waitUntil(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for range 6000 {
		if holds() {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Fatal("gave up waiting until " + what)
}

// The daemon has left the program's session, and ignores SIGTERM.
func TestNoGrandchildOutlivesARun(t *testing.T) {
	for name, test := range map[string]struct {
		fault  string
		signal syscall.Signal // for magpie
		status int
	}{
		"the program crashes": {"crash", 0, 1},
		"the program hangs":   {"hang", 0, 1},
		"Ctrl-C":              {"hang", syscall.SIGINT, 130},
		"SIGKILL":             {"hang", syscall.SIGKILL, -1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir, timeout := t.TempDir(), map[bool]string{true: "5s", false: "1h"}[test.signal == 0]
			in := prepare(t, "--timeout", timeout, "--", subject(t), "litter", dir)
			in.Env, in.SysProcAttr = append(in.Env, "FAULT="+test.fault), &syscall.SysProcAttr{Setpgid: true}
			in.start(t)
			waitUntil(t, "the daemon starts", func() bool { started, _ := litter(t, dir); return started > 0 })
			if err := syscall.Kill(-in.Process.Pid, test.signal); err != nil { // A terminal signals the whole group.
				t.Fatal(err)
			}
			in.expect(t, test.status)
			if _, running := litter(t, dir); running > 0 && test.signal != syscall.SIGKILL {
				t.Error("magpie ended before the daemon")
			}
			waitUntil(t, "the daemon ends", func() bool { _, running := litter(t, dir); return running == 0 })
		})
	}
}

func TestAnInterruptedSearchLosesNoRun(t *testing.T) {
	const before = 7
	dir := t.TempDir()
	journal, log := filepath.Join(dir, "runs.jsonl"), filepath.Join(dir, "log")
	lines := func(path string) int {
		text, _ := os.ReadFile(path)
		return bytes.Count(text, []byte("\n"))
	}
	script := `echo >> "$0"; test $(wc -l < "$0") -ne ` + strconv.Itoa(before+1) + ` || sleep 120; exec "$1" score`
	args := byScore("--json", "--journal", journal, "--vary", "gogc", "--try", "SCORE=50", "--binary", subject(t), "--", "sh", "-c", script, log, subject(t))

	in := prepare(t, args...)
	in.start(t)
	waitUntil(t, "a run hangs", func() bool { return lines(log) > before })
	if err := in.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if a := decode[answer](t, in.expect(t, 130, "--journal "+journal)); a.Outcome != "unfinished" || a.Runs != before || lines(journal) != 1+before {
		t.Fatalf("got %+v, and %d lines in the journal", a, lines(journal))
	}

	a := decode[answer](t, prepare(t, args...).expect(t, 0, "Resuming after 7 runs"))
	if !strings.Contains(a.Winner, "SCORE=50") || lines(log) != a.Runs+1 || lines(journal) != 1+a.Runs {
		t.Errorf("%q won after %d runs, of %d begun", a.Winner, a.Runs, lines(log))
	}
	prepare(t, append(args, "more")...).expect(t, 1, "the command has changed")
}
