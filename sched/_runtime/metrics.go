package runtime

import (
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
)

// magpieSampling stands in for gTrackingPeriod: one change of status in this
// many is timed for /sched/latencies. At Go's rate, that would be a twentieth of
// the cost of a switch. It is a power of two.
var magpieSampling uint8 = gTrackingPeriod

func magpieAddCount(key counters.Key, delta int64) {
	magpieScheduler.AddCount(magpieThread, key, delta)
}
func magpieSumCount(key counters.Key) uint64 { return magpieScheduler.SumCount(magpieThread, key) }

// magpieRegisterMetrics adds to the table behind runtime/metrics.
func magpieRegisterMetrics() {
	for key := range counters.Count {
		metrics[counters.Table[key].Name] = metricData{compute: magpieCounter(key).compute}
	}
	metrics[counters.Others[counters.Slice].Name] = metricData{compute: magpieComputeSlice}
	metrics[counters.Others[counters.Delay].Name] = metricData{compute: magpieComputeDelay}
	metrics[counters.Others[counters.PollSize].Name] = metricData{compute: magpieComputePollSizes}
	metrics[counters.Others[counters.StealSize].Name] = metricData{compute: magpieComputeStealSizes}
}

type magpieCounter counters.Key

func (c magpieCounter) compute(_ *statAggregate, out *metricValue) {
	out.kind, out.scalar = metricKindUint64, magpieSumCount(counters.Key(c))
	if counters.Table[c].InSeconds() {
		out.kind, out.scalar = metricKindFloat64, float64bits(nsToSec(int64(out.scalar)))
	}
}

func magpieComputeSlice(_ *statAggregate, out *metricValue) {
	out.kind, out.scalar = metricKindFloat64, float64bits(nsToSec(magpieScheduler.GetSlice(magpieThread)))
}

func magpieComputeDelay(_ *statAggregate, out *metricValue) {
	counts := out.float64HistOrInit(timeHistBuckets).counts
	clear(counts)
	for p := magpieScheduler.GetFirstProc(magpieThread); p != nil; p = p.GetNextProc(magpieThread) {
		magpieAddTimes((*export.Histogram)(counts[1:]), &p.Handle().ptr().magpie.shortLatency) // the first is for negative times
	}
}

var magpieSizeBounds = [len(core.SizeHistogram{}) + 1]float64{1, 2, 3, 5, 9, 17, 33, 65, 129, 257}

func magpieAddSizes(counts []uint64, sizes *core.SizeHistogram) {
	for i := range sizes {
		counts[i] += uint64(sizes[i].Load(magpieThread))
	}
}

func magpieComputePollSizes(_ *statAggregate, out *metricValue) {
	counts := out.float64HistOrInit(magpieSizeBounds[:]).counts
	clear(counts)
	magpieAddSizes(counts, &magpiePollSizes)
}

func magpieComputeStealSizes(_ *statAggregate, out *metricValue) {
	counts := out.float64HistOrInit(magpieSizeBounds[:]).counts
	clear(counts)
	for p := magpieScheduler.GetFirstProc(magpieThread); p != nil; p = p.GetNextProc(magpieThread) {
		magpieAddSizes(counts, &p.StealSizes)
	}
}
