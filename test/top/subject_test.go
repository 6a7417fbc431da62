//go:build linux

// Package top tests the export and magpie top on real processes, each of which
// the test has started.
package top

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/magpie-sched/magpie/internal/kernel"
	"github.com/magpie-sched/magpie/internal/live"
	"github.com/magpie-sched/magpie/internal/top"
	"github.com/magpie-sched/magpie/test/internal/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

// stripped returns ./subject with no symbols, as every test should manage without.
func stripped(t testing.TB) string { return rig.Build(t, "subject", "-ldflags=-s -w") }

func stock(t testing.TB) string { return rig.BuildStock(t, "subject") }

// A subject is a running ./subject.
type subject struct {
	t       testing.TB
	pid     int
	cmd     *exec.Cmd
	orders  io.WriteCloser
	answers *bufio.Scanner
}

func withProcs(procs int, cmd *exec.Cmd) *exec.Cmd {
	cmd.Env = append(cmd.Env, fmt.Sprint("GOMAXPROCS=", procs))
	return cmd
}

// run starts a load on two Ps, with default settings.
func run(t testing.TB, load string) *subject {
	return start(t, withProcs(2, rig.Command(t, "", stripped(t), load)))
}

// start waits until the load has begun. The subject ends with the test.
func start(t testing.TB, cmd *exec.Cmd) *subject {
	t.Helper()
	orders, err := cmd.StdinPipe()
	check(t, err)
	answers, err := cmd.StdoutPipe()
	check(t, err)
	cmd.Stderr, cmd.Cancel = os.Stderr, orders.Close
	check(t, cmd.Start())
	s := &subject{t: t, cmd: cmd, orders: orders, answers: bufio.NewScanner(answers)}
	t.Cleanup(s.end)
	s.pid, err = strconv.Atoi(s.answer())
	check(t, err)
	return s
}

func (s *subject) ask(order string) string {
	s.t.Helper()
	_, err := fmt.Fprintln(s.orders, order)
	check(s.t, err)
	return s.answer()
}

func (s *subject) answer() string {
	s.t.Helper()
	if !s.answers.Scan() {
		s.t.Fatalf("%s has ended: %v", s.cmd, s.cmd.Wait())
	}
	return s.answers.Text()
}

func (s *subject) end() {
	s.orders.Close()
	_ = s.cmd.Wait() // answer reports an early end
}

func (s *subject) path(name string) string { return fmt.Sprintf("/proc/%d/%s", s.pid, name) }

// descriptor returns what a descriptor is open on, or "".
func (s *subject) descriptor(fd int) string {
	name, _ := os.Readlink(s.path(fmt.Sprint("fd/", fd)))
	return name
}

// open follows the subject from within the test, which as its parent may trace it.
func (s *subject) open() *live.Target {
	host, err := kernel.Local()
	check(s.t, err)
	process, err := host.Identify(s.pid)
	check(s.t, err)
	target := live.Open(host, process)
	s.t.Cleanup(target.Close)
	return target
}

// await returns the first sample with an export that satisfies want.
func await(t testing.TB, target *live.Target, want func(*live.Snapshot) bool) (s live.Sample) {
	t.Helper()
	waitUntil(t, func() (bool, string) {
		var err error
		s, err = target.Sample()
		check(t, err)
		return s.Go != nil && want(s.Go), fmt.Sprintf("%v: %.600s", s.NoGo, fmt.Sprintf("%+v", s.Go))
	})
	return s
}

func anyUpdate(*live.Snapshot) bool { return true }

// awaitUpdates fails unless a busy process can be read, and goes on updating.
func awaitUpdates(t testing.TB, target *live.Target) {
	t.Helper()
	first := await(t, target, anyUpdate).Go
	await(t, target, func(s *live.Snapshot) bool { return s.Updates > first.Updates+1 })
}

// top returns magpie top with flags, for the subject.
func (s *subject) top(flags ...string) *exec.Cmd {
	return rig.Command(s.t, "", rig.Magpie(s.t), append([]string{"top", strconv.Itoa(s.pid)}, flags...)...)
}

var onceAsJSON = []string{"--once", "--json", "--interval=500ms"}

func (s *subject) report() *top.Report { return parse(s.t, rig.Output(s.t, s.top(onceAsJSON...))) }

func parse(t testing.TB, text string) (r *top.Report) {
	t.Helper()
	check(t, json.Unmarshal([]byte(text), &r))
	return r
}

// waitUntil polls for far longer than a loaded machine needs, and then fails
// with the last state.
func waitUntil(t testing.TB, try func() (done bool, state string)) {
	t.Helper()
	// Tries count as well as time, so that a machine that was suspended passes.
	for tries, deadline := 0, time.Now().Add(30*time.Second); ; tries++ {
		done, state := try()
		if done {
			return
		} else if tries > 30 && time.Now().After(deadline) {
			t.Fatalf("gave up at:\n%s", state)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func wantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func needRoot(t testing.TB, why string) {
	if os.Geteuid() != 0 {
		rig.Unavailable(t, "needs root, %s", why)
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
