package core

// A pacer keeps a process within its CPU quota by throttling long work, so
// that the kernel never has to freeze the short work too. It cannot see where
// the kernel's periods begin, so it keeps every interval of that length within
// the quota. A burst that fits runs at full speed.
type pacer struct {
	quota, period int64
	isHolding     bool

	samples [pacerSampleCount]cpuSample // a ring that spans at least a period
	newest  int

	heldSince, freeUntil int64
}

// A cpuSample is the process's CPU time at some moment.
type cpuSample struct{ at, used int64 }

const (
	pacerSampleCount = 64
	// pacerStep is the least CPU time that is worth releasing long work for.
	pacerStep = 2 * millisecond
	// pacerBackoff is for how many periods a hold that did not help stops others.
	pacerBackoff = 16
	// pacerInterval is the least time between readings.
	pacerInterval = millisecond
)

// getLimit leaves headroom for short work, and for the millisecond of quota that the
// kernel lets each CPU keep.
func (p *pacer) getLimit(procs int) int64 {
	return p.quota - min(p.quota/4, p.quota/64+int64(procs)*millisecond)
}

// observe takes the process's CPU time, sets isHolding, and returns when it needs
// the next reading. That is Never if the Ps cannot outrun the quota.
func (p *pacer) observe(now, used int64, procs int) (next int64) {
	if p.quota == 0 || p.quota >= int64(procs)*p.period {
		p.isHolding = false
		return Never
	}
	if last := p.samples[p.newest]; last.at == 0 {
		for i := range p.samples {
			p.samples[i] = cpuSample{now, used}
		}
	} else if now-last.at > p.period/(pacerSampleCount-2) {
		p.newest = (p.newest + 1) % pacerSampleCount
		p.samples[p.newest] = cpuSample{now, used}
	}
	headroom, step := p.getLimit(procs)-(used-p.estimateUsed(now-p.period, cpuSample{now, used})), min(pacerStep, p.quota/4)
	switch {
	case !p.isHolding:
		p.heldSince = now
	case now-p.heldSince > p.period:
		// Short work alone fills the quota, and must share it with long work.
		p.freeUntil = now + pacerBackoff*p.period
	}
	if p.isHolding = now >= p.freeUntil && (headroom <= 0 || p.isHolding && headroom < step); !p.isHolding {
		return now + max(pacerInterval, headroom/int64(procs), p.freeUntil-now)
	}
	return max(now+pacerInterval, min(p.findTimeOfUse(used-p.getLimit(procs)+step, now), p.heldSince+pacerInterval)+p.period)
}

// estimateUsed estimates the CPU time at a past moment.
func (p *pacer) estimateUsed(at int64, later cpuSample) int64 {
	for age := range pacerSampleCount {
		m := p.samples[(p.newest+pacerSampleCount-age)%pacerSampleCount]
		if m.at <= at {
			span := (later.at-m.at)/microsecond + 1
			return m.used + (later.used-m.used)*((at-m.at)/microsecond)/span
		}
		later = m
	}
	return later.used
}

// findTimeOfUse returns the first cpuSample by which the CPU time had reached used.
func (p *pacer) findTimeOfUse(used, now int64) int64 {
	for age := 1; age <= pacerSampleCount; age++ {
		if m := p.samples[(p.newest+age)%pacerSampleCount]; m.used >= used {
			return m.at
		}
	}
	return now
}
