//go:build linux

package main

import (
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A meter measures a run.
type meter struct {
	shards          []shard // one for each P, so that counting moves no cache line
	queues          []program.QueueMeter
	counting        atomic.Bool
	from, cpuBefore int64

	_                       [128]byte
	memoryBytes, peakMemory atomic.Int64
}

type shard struct {
	counters    []program.Counter // for each kind, or one for all if there are over MaxReportedKinds
	memoryDelta int64
	_           [128]byte
}

// memoryBatch is the largest memoryDelta, and so the error of peakMemory for each P.
const memoryBatch = 64 << 10

func (r *run) initMeter() {
	counterCount := len(r.Kinds)
	if counterCount > program.MaxReportedKinds {
		counterCount = 1
	}
	r.shards, r.queues = make([]shard, runtime.GOMAXPROCS(0)), make([]program.QueueMeter, len(r.channels))
	for i := range r.shards {
		r.shards[i].counters = make([]program.Counter, counterCount)
	}
}

func (r *run) startInterval(counting bool) {
	for i := range r.queues {
		r.queues[i].Start(r.channels[i].Channel, r.channels[i].Len())
	}
	r.cpuBefore, r.from = readCPUTime(), now()
	r.counting.Store(counting)
}

func (r *run) finishInterval() program.Outcome {
	r.counting.Store(false)
	elapsed, cpuTime := now()-r.from, readCPUTime()-r.cpuBefore
	var kinds []program.KindOutcome
	total := new(program.Counter)
	for index := range r.shards[0].counters {
		sum := new(program.Counter)
		for i := range r.shards {
			sum.Add(&r.shards[i].counters[index])
		}
		if total.Add(sum); len(r.Kinds) <= program.MaxReportedKinds {
			kinds = append(kinds, sum.Summarize(r.Kinds[index].Name))
		}
	}
	outcome := program.NewOutcome(elapsed, total.Operations, &total.Latency)
	outcome.CPUSeconds, outcome.PeakMemory = float64(cpuTime)/1e9, r.peakMemory.Load()
	outcome.Kinds, outcome.Queues = kinds, r.SummarizeQueues(r.queues)
	return outcome
}

func (m *meter) recordOperation(kindIndex int32, timed bool, latency int64) {
	if m.counting.Load() {
		counters := m.shards[procPin()].counters
		counters[min(int(kindIndex), len(counters)-1)].Record(timed, latency)
		procUnpin()
	}
}

func (m *meter) addMemory(bytes int64) {
	s := &m.shards[procPin()]
	if s.memoryDelta += bytes; max(s.memoryDelta, -s.memoryDelta) >= memoryBatch {
		total := m.memoryBytes.Add(s.memoryDelta)
		s.memoryDelta = 0
		for peak := m.peakMemory.Load(); total > peak && !m.peakMemory.CompareAndSwap(peak, total); {
			peak = m.peakMemory.Load()
		}
	}
	procUnpin()
}

func readCPUTime() int64 {
	var usage syscall.Rusage
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return usage.Utime.Nano() + usage.Stime.Nano()
}
