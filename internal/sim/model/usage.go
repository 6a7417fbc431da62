package model

import (
	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/program"
)

// usage measures each kind of goroutine, the logical memory and the unbounded queues.
type usage struct {
	kindUsage               []kindUsage // empty if the program has over MaxReportedKinds
	queues                  []program.QueueMeter
	memoryBytes, peakMemory int64
}

type kindUsage struct {
	program.Counter
	cpuTime int64
}

func (s *sim) initUsage() {
	p := s.config.Program
	if len(p.Kinds) <= program.MaxReportedKinds {
		s.kindUsage = make([]kindUsage, len(p.Kinds))
	}
	s.queues = make([]program.QueueMeter, len(p.Channels))
	if s.resetUsage(); p.Duration > 0 {
		s.At(host.Epoch+p.Warmup+p.Duration/2, func() {
			for i := range s.queues {
				s.queues[i].StartSecondHalf(s.channels[i].length)
			}
		})
	}
}

// resetUsage starts the measured interval. It keeps peakMemory.
func (s *sim) resetUsage() {
	clear(s.kindUsage)
	for i := range s.queues {
		s.queues[i].Start(s.channels[i].Channel, s.channels[i].length)
	}
}

func (s *sim) recordOperation(gp *g, timed bool, latency int64) {
	if s.operations++; timed {
		s.latency.Record(latency)
	}
	if len(s.kindUsage) > 0 {
		s.kindUsage[gp.kind].Record(timed, latency)
	}
}

func (s *sim) addKindCPU(kind int32, time int64) {
	if len(s.kindUsage) > 0 {
		s.kindUsage[kind].cpuTime += time
	}
}

func (s *sim) addMemory(bytes int64) {
	s.memoryBytes += bytes
	s.peakMemory = max(s.peakMemory, s.memoryBytes)
}

func (s *sim) resizeLogicalStack(gp *g, bytes int64) {
	s.addMemory(bytes - int64(gp.stackBytes))
	gp.stackBytes = int32(bytes)
}

// reportUsage needs r.CPUs and r.Seconds.
func (s *sim) reportUsage(r *Result) {
	r.CPUSeconds, r.PeakMemory, r.Queues = r.CPUs*r.Seconds, s.peakMemory, s.config.Program.SummarizeQueues(s.queues)
	for i := range s.kindUsage {
		r.Kinds = append(r.Kinds, s.kindUsage[i].Summarize(s.config.Program.Kinds[i].Name))
		r.KindCPUSeconds = append(r.KindCPUSeconds, float64(s.kindUsage[i].cpuTime)/1e9)
	}
}
