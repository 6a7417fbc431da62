// Package live follows a running Go process: what its Magpie runtime exports,
// what the kernel knows of it, and what the two say together of why it waits.
//
// Open a Target, take Samples, and ask what happened Between two of them.
package live

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/magpie-sched/magpie/internal/report"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A Snapshot is one update of a process's export. The process chose every
// number, but each enumeration and setting is within its range.
type Snapshot struct {
	export.Process
	Version  string                 // of Magpie; safe to print
	Settings map[settings.Key]int64 // those that both it and this Magpie know
	Totals   Counts
	Procs    []Proc // by id
}

// A Proc is one P.
type Proc struct {
	export.Proc
	Counts Counts
}

// Counts is indexed by counters.Key. One that the process lacks stays at zero.
type Counts [counters.Count]uint64

// InUnits returns a counter in the unit that its name ends with.
func (c *Counts) InUnits(key counters.Key) float64 {
	if counters.Table[key].InSeconds() {
		return float64(c[key]) / 1e9
	}
	return float64(c[key])
}

// StateNames says what a P is doing.
var StateNames = [export.StateCount]string{
	export.Idle: "idle", export.Running: "running", export.Spinning: "spin",
	export.InCall: "syscall", export.Collecting: "gc", export.Stopped: "stopped",
}

var errTorn = errors.New("its export is damaged, or was stopped in mid-update")

// maxLabels bounds each of an export's tables, and so its size to 2.1 MB.
const maxLabels = 255

// Decode reads an export, which need not be trusted.
func Decode(r io.ReaderAt) (*Snapshot, error) {
	head, err := readWords(r, wordsIn[export.Prefix]())
	if err != nil {
		return nil, err
	}
	prefix := take[export.Prefix](&head)
	switch {
	case prefix.Magic == 0 || prefix.Version == 0:
		return nil, ErrUnwritten
	case prefix.Magic == export.Magic && prefix.Version != export.Version:
		return nil, fmt.Errorf("its export has layout %d, and this Magpie reads %d: use the Magpie that built it", prefix.Version, export.Version)
	case prefix.Magic != export.Magic || max(prefix.Settings, prefix.Totals) > maxLabels || prefix.Procs > export.MaxProcs:
		return nil, errTorn
	}
	all, err := readWords(r, wordsIn[export.Prefix]()+wordsIn[export.Process]()+
		(prefix.Settings+prefix.Totals)*wordsIn[export.Labelled]()+prefix.Procs*(wordsIn[export.Proc]()+prefix.Totals))
	if err != nil {
		return nil, err
	}
	if sum := export.Checksum(all[export.Summed:]); take[export.Prefix](&all) != prefix || sum != prefix.Sum {
		return nil, errTorn
	}
	return decodeBody(prefix, all)
}

func decodeBody(prefix export.Prefix, rest []uint64) (*Snapshot, error) {
	s := &Snapshot{Process: take[export.Process](&rest), Settings: map[settings.Key]int64{}, Procs: make([]Proc, prefix.Procs)}
	version, _, _ := bytes.Cut(s.Magpie[:], []byte{0})
	s.Version = report.Plain(string(version))
	known := labels()
	for range prefix.Settings {
		row := take[export.Labelled](&rest)
		if key, ok := known.settings[row.Label]; ok && row.Value >= settings.Table[key].Min && row.Value <= settings.Table[key].Max {
			s.Settings[key] = row.Value
		}
	}
	columns := map[counters.Key]int{}
	for column := range int(prefix.Totals) {
		row := take[export.Labelled](&rest)
		if key, ok := known.counters[row.Label]; ok {
			s.Totals[key], columns[key] = uint64(row.Value), column
		}
	}
	valid := s.GCPhase < export.GCPhaseCount && s.GOMAXPROCS > 0
	for id := range s.Procs {
		p := &s.Procs[id]
		p.Proc = take[export.Proc](&rest)
		for key, column := range columns {
			p.Counts[key] = rest[column]
		}
		rest = rest[prefix.Totals:]
		valid = valid && p.State < export.StateCount && p.Lane < export.LaneCount
	}
	if !valid {
		return nil, errTorn
	}
	return s, nil
}

type labelTables struct {
	settings map[uint64]settings.Key
	counters map[uint64]counters.Key
}

var labels = sync.OnceValue(func() labelTables {
	known := labelTables{map[uint64]settings.Key{}, map[uint64]counters.Key{}}
	for key := range settings.Count {
		known.settings[export.Label(settings.Table[key].Name)] = key
	}
	for key := range counters.Count {
		known.counters[export.Label(counters.Table[key].Name)] = key
	}
	return known
})
