package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// Under the autoprocs setting, Magpie chooses the number that Go's own updater
// applies once a second. So it stops whenever that does: for an explicit
// GOMAXPROCS, and for GODEBUG=updatemaxprocs=0.

// autoProcs is the monitor's.
type autoProcs struct {
	demand  demandAverage
	control procsControl
}

// ProcsLimits is what the machine allows.
type ProcsLimits struct {
	Default       int   // Go's own GOMAXPROCS
	Quota, Period int64 // the former is 0 if there is none
	Cores, Nodes  int   // the latter is 0 unless Ps are placed on nodes
}

func (s *Scheduler) getProcsRange(limits *ProcsLimits) procsRange {
	r := procsRange{cores: limits.Cores, nodes: limits.Nodes}
	r.min, r.max = computeProcsBounds(int(s.settings.Of[settings.MinProcs]), int(s.settings.Of[settings.MaxProcs]), limits.Default, limits.Quota, limits.Period)
	return r
}

// GetMaxProcs returns the number of Ps to start with.
func (s *Scheduler) GetMaxProcs(limits *ProcsLimits) int { return s.getProcsRange(limits).max }

func (s *Scheduler) observeDemand(t host.Thread, now int64) {
	busyCount := t.GetProcCount() - t.GetIdleCount() - t.GetSpinningCount()
	s.procs.demand.observe(max(0, busyCount)+s.CountRunnable(t), now)
}

// ChooseProcCount returns the number of Ps for the next second. Only the monitor
// may call it.
func (s *Scheduler) ChooseProcCount(t host.Thread, current int, limits *ProcsLimits) int {
	demand, ok := s.procs.demand.take()
	if !ok {
		return current
	}
	next := s.procs.control.chooseNext(current, demand, s.getProcsRange(limits))
	if next > current {
		s.AddCount(t, counters.ProcsRaised, 1)
	} else if next < current {
		s.AddCount(t, counters.ProcsLowered, 1)
	}
	return next
}

// A procsRange is what the number of Ps may be.
type procsRange struct {
	min, max int
	cores    int // SMT siblings come into use only once this many Ps are not enough
	nodes    int // if not 0, the number is a multiple of this where the bounds allow
}

// computeProcsBounds returns the bounds on the number of Ps, given the settings (maxProcs is 0
// if unset), the usable CPUs and the quota (0 if none).
func computeProcsBounds(minProcs, maxProcs, cpus int, quota, period int64) (lower, upper int) {
	upper = cpus
	if quota > 0 {
		upper = int(min(int64(cpus), (quota+period-1)/period))
	}
	if upper = max(upper, minProcs); maxProcs > 0 {
		upper = min(upper, maxProcs)
	}
	return min(minProcs, upper), upper
}

// A demandAverage averages, over time, how many goroutines are running or could be.
type demandAverage struct {
	start, last int64
	level, sum  int64
}

// observe records the number from now on.
func (d *demandAverage) observe(goroutines int, now int64) {
	const maxLevel = 1 << 16 // keeps the sum within 64 bits for a day
	if d.start == 0 {
		d.start, d.last = now, now
	}
	d.sum += d.level * (now - d.last)
	d.level, d.last = int64(min(goroutines, maxLevel)), now
}

// take returns the average since the last call in hundredths, unless too little
// time has passed to tell.
func (d *demandAverage) take() (percent int, ok bool) {
	elapsed := d.last - d.start
	if elapsed < second/2 {
		return 0, false
	}
	percent = int(d.sum / (elapsed / 100))
	d.start, d.sum = d.last, 0
	return percent, true
}

// Each change stops the world, so the thresholds are far apart, and Ps go more
// slowly than they come. They are percentages of the Ps in use.
const (
	growAbove        = 90
	targetLoad       = 70
	shrinkBelow      = 50
	lowCountToShrink = 3 // periods in a row
)

// A procsControl makes the number of Ps follow demand.
type procsControl struct{ lowCount, peak int }

// chooseNext returns the number of Ps for the coming period, given the demand in the
// last, in hundredths of a P.
func (c *procsControl) chooseNext(procs, demand int, r procsRange) int {
	if demand < shrinkBelow*procs {
		c.lowCount, c.peak = c.lowCount+1, max(c.peak, demand)
	} else {
		*c = procsControl{}
	}
	next := procs
	switch {
	case demand > growAbove*procs:
		if next = r.computeNeeded(demand); procs < r.cores {
			next = min(next, r.cores)
		}
	case c.lowCount == lowCountToShrink:
		next = min(procs, r.computeNeeded(c.peak))
		*c = procsControl{}
	}
	return min(max(next, r.min), r.max)
}

func (r procsRange) computeNeeded(demand int) int {
	procs, step := max(1, (demand+targetLoad-1)/targetLoad), max(1, r.nodes)
	return (procs + step - 1) / step * step
}
