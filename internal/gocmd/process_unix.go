//go:build unix

package gocmd

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

const exeSuffix = ""

// become replaces this process, so that signals, the terminal and the exit
// status are the program's own.
func become(program string, args []string) error {
	path, err := exec.LookPath(program)
	if err != nil {
		return err
	}
	return fmt.Errorf("running %s: %w", path, syscall.Exec(path, append([]string{program}, args...), os.Environ()))
}

func link(executable, name string) error {
	return os.Symlink(executable, name)
}
