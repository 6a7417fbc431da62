package gocmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/magpie-sched/magpie/internal/overlay"
)

// A Trial tests Magpie, with env added to the environment of each command.
type Trial func(ctx context.Context, env []string) error

// Accept allows the toolchain that go selects here, if Magpie refuses it for
// changed code and trial passes with it. It returns a sentence on the outcome.
func Accept(ctx context.Context, trial Trial) (string, error) {
	goCommand, err := findGo()
	if err != nil {
		return "", err
	}
	env, err := readGoEnv(ctx, goCommand)
	if err != nil {
		return "", err
	}
	release, read := releaseOf(env.GOVERSION), overlay.FromGOROOT(env.GOROOT)
	fingerprint, err := overlay.TakeFingerprint(read)
	if err != nil {
		return "", err
	}
	if err := overlay.Verify(release, fingerprint); err == nil {
		return fmt.Sprintf("Magpie already builds with %s.", release), nil
	} else if _, changed := errors.AsType[*overlay.ChangedError](err); !changed {
		return "", err
	}
	if err := overlay.CheckEdits(read); err != nil {
		return "", misfit(err, release)
	}
	if host := (overlay.Target{GOOS: runtime.GOOS, GOARCH: runtime.GOARCH}); !host.Supported() {
		return "", errors.New("the suites must run on linux/amd64 or linux/arm64\nRun 'magpie accept' there, and copy the file that it writes")
	}

	// The trial is of Magpie's defaults on this machine, with this very
	// toolchain in whichever folder a test builds.
	err = trial(ctx, []string{
		trialVar + "=1", bakeVar + "=", "MAGPIE=", "GOOS=" + runtime.GOOS, "GOARCH=" + runtime.GOARCH,
		"GOTOOLCHAIN=local", "GOROOT=" + env.GOROOT,
		"PATH=" + filepath.Join(env.GOROOT, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH"),
	})
	if err != nil {
		return "", fmt.Errorf("%w\n%s is not accepted. Update Magpie, or use the go command until you can", err, release)
	}
	file, err := overlay.Accept(release, fingerprint)
	if err != nil {
		return "", fmt.Errorf("the suites passed, but the result cannot be saved: %w", err)
	}
	return fmt.Sprintf("Accepted %s. To undo that, delete %s and run 'go clean -cache'.", release, file), nil
}

// misfit adds the remedy to the error of an edit that cannot be made.
func misfit(err error, release string) error {
	return fmt.Errorf("%w\nMagpie does not fit this %s. Update Magpie, or select another release with GOTOOLCHAIN", err, release)
}
