package overlay

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

const acceptanceFormat = 1

// An acceptance records that Go's suites passed with one Magpie on one
// toolchain. Each has a file of its own, so writers never meet.
type acceptance struct {
	Format      int         `json:"format"`
	Magpie      string      `json:"magpie"`
	Go          string      `json:"go"` // for the reader; the fingerprint decides
	Fingerprint Fingerprint `json:"fingerprint"`
}

func acceptancePath(fingerprint Fingerprint) (string, error) {
	dir, err := os.UserConfigDir()
	// Maps print in the order of their keys.
	sum := sha256.Sum256(fmt.Append(nil, Version(), fingerprint))
	return filepath.Join(dir, "magpie", "accepted", fmt.Sprintf("%x.json", sum[:8])), err
}

// Accept makes Verify allow toolchains with this fingerprint, for this user and
// this version of Magpie. It returns the file that says so.
func Accept(goVersion string, fingerprint Fingerprint) (string, error) {
	name, err := acceptancePath(fingerprint)
	if err != nil {
		return "", err
	}
	data, err := json.MarshalIndent(acceptance{acceptanceFormat, Version(), goVersion, fingerprint}, "", "\t")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		return "", err
	}
	return name, os.WriteFile(name, append(data, '\n'), 0o600)
}

func isAccepted(fingerprint Fingerprint) (bool, error) {
	name, err := acceptancePath(fingerprint)
	if err != nil {
		return false, nil //nolint:nilerr // A user with no home has accepted nothing.
	}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	var stored acceptance
	if err = json.Unmarshal(data, &stored); err == nil && stored.Format != acceptanceFormat {
		err = fmt.Errorf("its format is %d, not %d", stored.Format, acceptanceFormat)
	}
	if err != nil {
		return false, fmt.Errorf("cannot use %s: %w\nDelete it and run 'magpie accept' again", name, err)
	}
	return stored.Magpie == Version() && maps.Equal(stored.Fingerprint, fingerprint), nil
}
