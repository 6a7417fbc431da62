//go:build linux

package top

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/test/internal/rig"
)

// A terminal is a tmux server of the test's own, with one window of 80 by 24.
type terminal struct {
	t      *testing.T
	socket string
}

// inTerminal runs a command, and then prints its exit status.
func inTerminal(t *testing.T, command ...string) terminal {
	if _, err := exec.LookPath("tmux"); err != nil {
		rig.Unavailable(t, "needs tmux")
	}
	term := terminal{t, filepath.Join(t.TempDir(), "s")}
	const script = `modes=$(stty -g); "$@"; status=$?; [ "$modes" = "$(stty -g)" ] && echo "restored, status $status"; sleep 300`
	term.tmux(append([]string{"new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", script, "sh"}, command...)...)
	t.Cleanup(func() { term.tmux("kill-server") })
	return term
}

func (term terminal) tmux(args ...string) string {
	term.t.Helper()
	return rig.Output(term.t, exec.Command("tmux", append([]string{"-u", "-f", "/dev/null", "-S", term.socket}, args...)...))
}

// press sends keys, and waits until the screen matches every pattern.
func (term terminal) press(keys string, patterns ...string) {
	term.t.Helper()
	if keys != "" {
		term.tmux(append([]string{"send-keys"}, strings.Fields(keys)...)...)
	}
	waitUntil(term.t, func() (bool, string) {
		screen := term.tmux("capture-pane", "-p")
		for _, pattern := range patterns {
			if !regexp.MustCompile("(?m)" + pattern).MatchString(screen) {
				return false, "no match for " + pattern + " in\n" + screen
			}
		}
		return true, ""
	})
}

func TestTerminalShows192Ps(t *testing.T) {
	s := start(t, withProcs(192, rig.Command(t, "", stripped(t), "requests")))
	term := inTerminal(t, rig.Magpie(t), "top", "--interval=200ms", strconv.Itoa(s.pid))
	const eightGroups = `( \S{8}){8}$`
	term.press("", `\Asubject +PID`, `^Go queues +p50`, `^Kernel`, `^Quota`, `^Hypervisor`, `^Settings`,
		`^   0`+eightGroups, `^  64`+eightGroups, `^ 128`+eightGroups, `PREEMPT SPIN$`, `^all +\d+/192`, `^q quit.*sort: queue.* of 192\n\z`)
	term.press("Tab s s s s s s End", `^191 `, `sort: P `, `-192 of 192$`)
	term.press("Tab", `^Counter +cycles`, `^Steal cost`)
	term.press("End", `^/magpie/wake/useless:events`)
	term.press("?", `^Hypervisor +Time`)
	term.press("Escape", `\Asubject +PID`)
	term.tmux("resize-window", "-x", "132", "-y", "50")
	term.press("Tab", `GOROUTINE LANE +USED$`, `^ 20 `)
	s.end()
	term.press("", `^exited`, `^Go queues`)
	term.press("q", `^restored, status 0$`)
}

func TestTerminalGoesFromTheListToAProcessAndBack(t *testing.T) {
	term := inTerminal(t, isolated(t, startBoth+`"$1" top --interval=200ms`)...)
	term.press("", `subject +magpie`, `subject +go1`, `enter open`)
	term.press("Enter", `^  0 running`, `esc back`)
	term.press("Escape", `enter open`)
	term.press("Down Enter", `built with stock Go`, `would add`)
	term.press("C-c", `\Arestored, status 0$`)
}

func TestTerminalIsRestoredForAnError(t *testing.T) {
	inTerminal(t, rig.Magpie(t), "top", "2147483647").press("", `no such process`, `^restored, status 1$`)
}
