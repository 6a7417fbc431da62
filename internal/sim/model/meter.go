package model

import (
	"fmt"

	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/program"
	"github.com/magpie-sched/magpie/sched/counters"
)

// A meter measures a run.
type meter struct {
	tally
	boundsMeter
	runnable, working int // goroutines without a P, and Ps that are taken up
	strandedAt        int64
	peak              int
	sharing           Sharing
	result            *Result
}

// A tally is what the end of the warm-up resets.
type tally struct {
	from           int64
	counts         Counts
	operations     int64
	latency, waits program.Histogram
	times          [-running]int64
	stranded       int64
	longestPause   int64

	cpuBefore, throttledBefore int64
}

// A track is what a P is doing, and has done.
type track struct {
	activity Activity
	since    int64
	cells    []Activity
	isSpare  bool
}

func (s *sim) initMeter() {
	s.from = s.Now()
	s.resetBounds()
	if warmup := s.config.Program.Warmup; warmup > 0 {
		s.At(host.Epoch+warmup, func() {
			s.flush(s.Now())
			s.tally, s.LockWait = tally{from: s.Now(), cpuBefore: s.CPUTime(), throttledBefore: s.Throttled()}, 0
			s.resetUsage()
			s.endBoundsWarmup()
		})
	}
	end := s.config.Program.Warmup + s.config.Program.Duration
	if w := s.config.Window; w != nil {
		s.At(host.Epoch+w.From+w.Length, func() { s.finish(s.Now()) })
	}
	if s.config.Program.Duration > 0 {
		s.At(host.Epoch+end, func() { s.finish(s.Now()) })
	}
	s.heartbeat()
}

func (s *sim) heartbeat() {
	elapsed := s.Now() - host.Epoch
	if elapsed > MaxTime {
		panic(Failure(fmt.Sprintf("it has not ended after %.0f simulated seconds", MaxTime/1e9)))
	}
	if s.config.Progress != nil {
		s.config.Progress(elapsed)
	}
	s.At(s.Now()+max(1e6, elapsed/100), s.heartbeat)
}

func takenUp(a Activity) int {
	if a <= Idle && a >= Searching {
		return 0
	}
	return 1
}

// do starts an activity.
func (p *p) do(activity Activity, now int64) {
	s := p.s
	if p.id < 0 {
		return
	}
	now = max(now, p.since)
	if p.activity >= 0 {
		s.times[-running-1] += now - p.since
		s.addKindCPU(int32(p.activity), now-p.since)
	} else {
		s.times[-p.activity-1] += now - p.since
	}
	if w := s.config.Window; w != nil {
		for len(p.cells) < w.Columns && host.Epoch+w.From+(2*int64(len(p.cells))+1)*w.Length/int64(2*w.Columns) < now {
			p.cells = append(p.cells, p.activity)
		}
	}
	if change := takenUp(activity) - takenUp(p.activity); change != 0 {
		s.meterStranded()
		s.working += change
	}
	s.updateSpare(p, activity)
	p.activity, p.since = activity, now
}

func (s *sim) meterStranded() {
	s.stranded += int64(min(s.runnable, len(s.ps)-s.working)) * (s.Now() - s.strandedAt)
	s.strandedAt = s.Now()
}

func (s *sim) flush(now int64) {
	s.meterStranded()
	for _, p := range s.allPs {
		p.do(p.activity, now)
	}
}

// finish ends the run.
func (s *sim) finish(now int64) {
	if s.result != nil {
		return
	}
	s.flush(now)
	s.Stop()
	r := &Result{Counts: s.counts, Waits: s.waits.Times(), PeakGoroutines: s.peak, Threads: s.threads, FinalProcs: len(s.ps)}
	r.Completed = s.latency.Times()
	r.Sharing, r.Counters = s.sharing, s.sched.sumCounters()
	r.Rebalanced = int64(r.Counters[counters.Rebalanced])
	r.Unfinished = s.recordUnfinished(now)
	r.Outcome = program.NewOutcome(now-s.from, s.operations, &s.latency)

	var total int64
	for _, time := range s.times {
		total += time
	}
	share := func(a Activity) float64 { return float64(s.times[-a-1]) / float64(max(1, total)) }
	r.Shares = Shares{share(running), share(Scheduling), share(Searching), share(Waking), share(Marking), share(Stopped), share(InCall), share(Idle)}
	elapsed := r.Seconds * 1e9
	r.Stranded = float64(s.stranded) / elapsed / float64(len(s.allPs))
	r.CPUs, r.LockWait = float64(s.CPUTime()-s.cpuBefore)/elapsed, float64(s.LockWait)/elapsed
	r.Throttled, r.LongestPause = float64(s.Throttled()-s.throttledBefore)/elapsed, float64(s.longestPause)/1e9
	s.reportUsage(r)
	r.Bounds = s.finishBounds()
	if w := s.config.Window; w != nil {
		if r.Timeline = (&Timeline{Window: *w, RowName: "P"}); s.ownThreads {
			r.Timeline.RowName = "CPU"
		}
		for _, p := range s.allPs {
			r.Timeline.Rows = append(r.Timeline.Rows, p.cells)
		}
	}
	s.result = r
}

// recordUnfinished keeps a scheduler that starves operations from looking quick.
func (s *sim) recordUnfinished(now int64) (count int64) {
	slow := s.latency.Quantile(0.99)
	for _, gp := range s.all {
		if gp.status != gDead && s.live > s.blocked && s.config.Program.Kinds[gp.kind].Timed && now-gp.began > slow {
			s.latency.Record(now - gp.began)
			count++
		}
	}
	return count
}
