//go:build !linux

package calibrate

import "errors"

func runWithAffinity(int, func() error) (float64, error) { return 0, errors.ErrUnsupported }
