// Package sched carries the source of everything that enters a user's binary,
// so that the magpie command works wherever it is installed.
package sched

import "embed"

// Source holds the runtime glue and the packages that are bundled with it.
//
//go:embed _runtime core counters export host queue settings topology
var Source embed.FS
