package gocmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/magpie-sched/magpie/internal/overlay"
)

// A toolCall is one run of a tool by the go command.
type toolCall struct {
	command []string // the user's -toolexec, if any, and then the tool
	args    []string
	pkg     string // the import path of the package being built
	target  overlay.Target
	trial   bool
}

// runTool runs the tool that args name, changing the call where Magpie must.
func runTool(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New(toolexecName + " is for the go command to run; use 'magpie build'")
	}
	userToolexec, err := splitQuoted(os.Getenv(toolexecVar))
	if err != nil {
		return fmt.Errorf("-toolexec: %w", err)
	}
	// A package that is rebuilt for a test reads "runtime [runtime.test]".
	pkg, _, _ := strings.Cut(os.Getenv("TOOLEXEC_IMPORTPATH"), " ")
	call := &toolCall{
		command: append(userToolexec, args[0]),
		args:    args[1:],
		pkg:     pkg,
		trial:   os.Getenv(trialVar) != "",
		target: overlay.Target{
			GOOS:      os.Getenv("GOOS"),
			GOARCH:    os.Getenv("GOARCH"),
			GoVersion: releaseOf(os.Getenv("GOVERSION")),
			Baked:     os.Getenv(bakeVar),
		},
	}

	tool, asksVersion := programName(args[0]), slices.Equal(call.args, []string{"-V=full"})
	switch {
	case !call.target.Supported():
		if tool == "link" && !asksVersion {
			sayStock(call.target)
		}
	case asksVersion:
		if tool == "compile" || tool == "cover" {
			return call.printVersion(ctx)
		}
	case tool == "link":
		return call.link(ctx)
	case overlay.Touches(pkg) && len(call.args) > 0:
		if err := call.substitute(tool); err != nil {
			return err
		}
	}
	return become(call.command[0], slices.Concat(call.command[1:], call.args))
}

// releaseOf drops the experiments that may follow the release in GOVERSION.
func releaseOf(goVersion string) string {
	release, _, _ := strings.Cut(goVersion, " X:")
	release, _, _ = strings.Cut(release, " (") // a distribution's name
	return release
}

func (c *toolCall) cmd(ctx context.Context) *exec.Cmd {
	return attached(ctx, c.command[0], slices.Concat(c.command[1:], c.args))
}

// attached returns a command that shares this process's standard streams.
func attached(ctx context.Context, program string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

// flag returns the value of a flag that go passes as two arguments.
func (c *toolCall) flag(name string) string {
	if i := slices.Index(c.args, name); i >= 0 && i+1 < len(c.args) {
		return c.args[i+1]
	}
	return ""
}

// printVersion answers the question by which go keys its cache. For a released
// toolchain go uses the whole line.
func (c *toolCall) printVersion(ctx context.Context) error {
	if err := errors.Join(overlay.CheckVersion(c.target.GoVersion), checkSettings(c.target.Baked)); err != nil {
		return err
	}
	cmd := c.cmd(ctx)
	cmd.Stdout = nil
	line, err := cmd.Output()
	if err != nil {
		return err
	}
	// What a trial compiles is unverified, and must not serve a later build.
	_, err = fmt.Printf("%s magpie=%s baked=%q trial=%t\n", strings.TrimSpace(string(line)), overlay.Version(), c.target.Baked, c.trial)
	return err
}

// link runs the linker and checks its work, so that no build is stock by accident.
func (c *toolCall) link(ctx context.Context) error {
	if err := c.cmd(ctx).Run(); err != nil {
		return err
	}
	stamp, err := overlay.ReadStamp(c.flag("-o"))
	if errors.Is(err, overlay.ErrStock) || err == nil && stamp.Magpie != overlay.Version() {
		return errors.New("the linked program lacks this Magpie's scheduler\n" +
			"Something supplied another runtime: look for -linkshared, a -toolexec that swaps files, or a magpie that was replaced during the build")
	}
	return err
}
