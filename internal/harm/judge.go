package harm

import (
	"math"
	"slices"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// The limits of the promise, as ratios of the candidate to the baseline.
const (
	minThroughput  = 0.95
	maxCPUTime     = 1.10
	maxMemory      = 1.25
	minAwaitedRate = 0.70
	minOtherRate   = 0.50
	cpuBoundShare  = 1.0 / 3 // of the CPUs, which is guaranteed to CPU-bound goroutines
)

// Definitions of the promise's terms.
const (
	baseMemory            = 6 << 20 // bytes: the runtime and its minimum heap
	saturatedUtilization  = 0.85    // of the Ps, on either scheduler
	latencyGainRatio      = 0.5     // of the baseline's p99
	minCPUExcess          = 0.005   // CPUs; less is not a loss
	noiseDeviations       = 2       // standard deviations of a Poisson count that a difference must exceed
	stableQueueGrowth     = 0.01    // of the arrivals
	unboundedQueueGrowth  = 0.05    // of the arrivals
	minQueueGrowth        = 50      // items
	stableOpenLoopLatency = 0.05    // the median, as a share of the duration
)

// A Metric is a kind of loss.
type Metric string

// The metrics, with the unit of a Loss's values.
const (
	Throughput  Metric = "throughput"   // CPUs of useful work, over all streams
	CPUTime     Metric = "cpu"          // CPUs, for the baseline's amount of work
	Memory      Metric = "memory"       // MiB
	QueueGrowth Metric = "queue"        // items a second
	Backlog     Metric = "backlog"      // operations a second, of an open-loop stream
	AwaitedRate Metric = "awaited-rate" // operations a second, where another stream gains
	OtherRate   Metric = "other-rate"   // likewise
	StreamRate  Metric = "stream-rate"  // operations a second, where no stream gains or CPUs are idle
)

// A Loss is a violation of the promise.
type Loss struct {
	Metric              Metric
	Subject             string // a kind or a channel; empty for the whole program
	Baseline, Candidate float64
}

// Ratio returns Candidate over Baseline.
func (l Loss) Ratio() float64 { return l.Candidate / l.Baseline }

func (l Loss) matches(other Loss) bool { return l.Metric == other.Metric && l.Subject == other.Subject }

// A Pair is one program's outcome on two schedulers.
type Pair struct {
	Procs               int
	Streams             []Stream
	Baseline, Candidate program.Outcome
	// OperationCosts has the CPU seconds of one operation of each kind. They weight the streams.
	OperationCosts []float64
}

// ComputeRates returns the operations a second of s on the baseline and the candidate.
func (p Pair) ComputeRates(s Stream) (baseline, candidate float64) {
	return float64(p.Baseline.Kinds[s.Kind].Operations) / p.Baseline.Seconds, float64(p.Candidate.Kinds[s.Kind].Operations) / p.Candidate.Seconds
}

// computeRateVariance returns the variance of the difference between those rates.
func (p Pair) computeRateVariance(s Stream) float64 {
	baseline, candidate := p.ComputeRates(s)
	return baseline/p.Baseline.Seconds + candidate/p.Candidate.Seconds
}

// Judge returns the losses that one pair of runs shows.
func (p Pair) Judge() []Loss {
	remainder := p.computeRemainder()
	streamLosses, streamsExcused := p.judgeStreams(remainder)
	queueLosses, queuesExcused := p.judgeQueues(remainder)
	losses := slices.Concat(p.judgeTotals(), streamLosses, queueLosses)
	memory := Loss{Memory, "", float64(baseMemory+p.Baseline.PeakMemory) / (1 << 20), float64(baseMemory+p.Candidate.PeakMemory) / (1 << 20)}
	// A backlog that the guaranteed share causes retains memory too.
	if memory.Ratio() > maxMemory && !streamsExcused && !queuesExcused {
		losses = append(losses, memory)
	}
	return losses
}

// judgeTotals checks the throughput of all streams together, and the CPU time for it.
func (p Pair) judgeTotals() (losses []Loss) {
	work, variance := Loss{Metric: Throughput}, 0.0
	for _, s := range p.Streams {
		baseline, candidate := p.ComputeRates(s)
		cost := p.OperationCosts[s.Kind]
		work.Baseline, work.Candidate = work.Baseline+cost*baseline, work.Candidate+cost*candidate
		variance += cost * cost * p.computeRateVariance(s)
	}
	noise := noiseDeviations * math.Sqrt(variance)
	if work.Ratio() < minThroughput && work.Baseline-work.Candidate > noise {
		losses = append(losses, work)
	}
	cpu, relativeNoise := Loss{CPUTime, "", computeCPUs(p.Baseline), computeCPUs(p.Candidate)}, 0.0
	if work.Baseline > 0 && work.Candidate > 0 {
		cpu.Candidate, relativeNoise = cpu.Candidate/work.Ratio(), noise/work.Baseline
	}
	if cpu.Ratio() > max(maxCPUTime, 1+relativeNoise) && cpu.Candidate-cpu.Baseline > minCPUExcess {
		losses = append(losses, cpu)
	}
	return losses
}

func computeCPUs(o program.Outcome) float64 { return o.CPUSeconds / o.Seconds }

func (p Pair) isSaturated() bool {
	return max(computeCPUs(p.Baseline), computeCPUs(p.Candidate)) >= saturatedUtilization*float64(p.Procs)
}

// computeRemainder returns the fraction of their baseline CPU time that short streams keep
// after the candidate has raised CPU-bound streams toward cpuBoundShare. It is at most 1.
func (p Pair) computeRemainder() float64 {
	var baselineShare, candidateShare float64
	for _, s := range p.Streams {
		if s.CPUBound {
			baseline, candidate := p.ComputeRates(s)
			share := p.OperationCosts[s.Kind] / float64(p.Procs)
			baselineShare, candidateShare = baselineShare+share*baseline, candidateShare+share*candidate
		}
	}
	if candidateShare = min(candidateShare, cpuBoundShare); !p.isSaturated() || candidateShare <= baselineShare {
		return 1
	}
	return (1 - candidateShare) / (1 - baselineShare)
}

// hasGain reports whether a stream other than loser has a higher rate or a much lower p99.
func (p Pair) hasGain(loser Stream) bool {
	return slices.ContainsFunc(p.Streams, func(s Stream) bool {
		baseline, candidate := p.ComputeRates(s)
		before, after := p.Baseline.Kinds[s.Kind].Latency, p.Candidate.Kinds[s.Kind].Latency
		return s != loser && (candidate > baseline || after.Count > 0 && after.P99 < latencyGainRatio*before.P99)
	})
}

// judgeStreams checks each stream's rate. It reports whether remainder excused a backlog.
func (p Pair) judgeStreams(remainder float64) (losses []Loss, excused bool) {
	for _, s := range p.Streams {
		kind := p.Baseline.Kinds[s.Kind]
		baseline, candidate := p.ComputeRates(s)
		if baseline-candidate <= noiseDeviations*math.Sqrt(p.computeRateVariance(s)) {
			continue
		}
		metric, limit := OtherRate, minOtherRate
		switch {
		case s.OpenLoop && kind.Latency.Median < stableOpenLoopLatency*p.Baseline.Seconds:
			metric, limit = Backlog, 1-unboundedQueueGrowth // The baseline's rate is the arrival rate.
		case !p.isSaturated() || !p.hasGain(s):
			metric, limit = StreamRate, minThroughput
		case s.Awaited:
			metric, limit = AwaitedRate, minAwaitedRate
		}
		switch loss := (Loss{metric, kind.Name, baseline, candidate}); {
		case loss.Ratio() >= limit:
		case !s.CPUBound && loss.Ratio() >= limit*remainder:
			excused = excused || metric == Backlog
		default:
			losses = append(losses, loss)
		}
	}
	return losses, excused
}

// judgeQueues checks the unbounded channels. It reports whether remainder excused the growth of one.
func (p Pair) judgeQueues(remainder float64) (losses []Loss, excused bool) {
	for i, before := range p.Baseline.Queues {
		after := p.Candidate.Queues[i]
		switch consumed := 1 - float64(after.Growth)/float64(max(1, after.Arrivals)); {
		case float64(before.Growth) > stableQueueGrowth*float64(before.Arrivals), after.Growth < minQueueGrowth, consumed >= 1-unboundedQueueGrowth:
		case consumed >= (1-unboundedQueueGrowth)*remainder:
			excused = true
		default:
			losses = append(losses, Loss{QueueGrowth, before.Name, float64(max(0, before.Growth)) / p.Baseline.Seconds, float64(after.Growth) / p.Candidate.Seconds})
		}
	}
	return losses, excused
}
