package harm

import (
	"fmt"
	"slices"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A Stream is a kind of goroutine that counts operations.
type Stream struct {
	Kind     int  // index in Program.Kinds
	Awaited  bool // others wait for it: it uses a mutex or a bounded channel
	OpenLoop bool // its work arrives at a rate that does not depend on it
	CPUBound bool // it computes for cpuBoundRunTime without blocking
}

// String lists the classes that apply.
func (s Stream) String() string {
	var classes []string
	for i, applies := range []bool{s.Awaited, s.OpenLoop, s.CPUBound} {
		if applies {
			classes = append(classes, []string{"awaited", "open-loop", "CPU-bound"}[i])
		}
	}
	return fmt.Sprint(classes)
}

const cpuBoundRunTime = 2e6 // ns

// FindStreams classifies the kinds of p by their steps.
func FindStreams(p *program.Program) (streams []Stream) {
	for index, kind := range p.Kinds {
		if !hasOp(kind, program.Done, program.Count) {
			continue
		}
		awaited := slices.ContainsFunc(kind.Steps, func(s program.Step) bool {
			usesChannel := s.Op == program.Send || s.Op == program.Recv || s.Op == program.Call
			return s.Op == program.Lock || usesChannel && p.Channels[s.Target].Capacity != program.Unbounded
		})
		startedByListener := slices.ContainsFunc(p.Kinds, func(parent program.Kind) bool {
			return hasOp(parent, program.Request) &&
				slices.ContainsFunc(parent.Steps, func(s program.Step) bool { return s.Op == program.Go && int(s.Target) == index })
		})
		streams = append(streams, Stream{index, awaited, startedByListener || hasOp(kind, program.Request), isCPUBound(kind)})
	}
	return streams
}

func hasOp(kind program.Kind, ops ...program.Op) bool {
	return slices.ContainsFunc(kind.Steps, func(s program.Step) bool { return slices.Contains(ops, s.Op) })
}

func isCPUBound(kind program.Kind) bool {
	const maxSteps = 10_000
	var cursor program.Cursor
	var runTime int64
	for range maxSteps {
		step := cursor.Next(kind.Steps)
		if step == nil {
			break
		}
		switch step.Op {
		case program.CPU, program.Spin, program.Cgo:
			if runTime += step.Mean; runTime >= cpuBoundRunTime {
				return true
			}
		case program.Sleep, program.Net, program.Request, program.Syscall, program.Wait, program.Send, program.Recv, program.Call, program.Yield:
			runTime = 0
		}
	}
	return false
}
