//go:build !unix

package gocmd

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
)

// exeSuffix suits Windows, the one host of this kind that is in common use.
const exeSuffix = ".exe"

// become runs a program to its end, as this system cannot replace a process.
func become(program string, args []string) error {
	// The console interrupts the program too, and it decides what follows.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	return attached(context.Background(), program, args).Run()
}

// link copies, since symbolic links need a privilege on Windows.
func link(executable, name string) error {
	if _, err := os.Stat(name); err == nil {
		return nil
	}
	data, err := os.ReadFile(executable)
	if err != nil {
		return err
	}
	partial, err := os.CreateTemp(filepath.Dir(name), "partial")
	if err != nil {
		return err
	}
	_, err = partial.Write(data)
	if err = errors.Join(err, partial.Close()); err == nil {
		// Unlike a rename, this leaves alone a copy that is already running.
		err = os.Link(partial.Name(), name)
	}
	return errors.Join(err, os.Remove(partial.Name()))
}
