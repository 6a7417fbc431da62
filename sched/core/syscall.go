package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
)

// A system or cgo call keeps its P until the monitor has seen it twice. If its
// thread was off the CPU in between, that teaches its site, and later calls from
// there release their P at once. Those are timed, so that a site can also unlearn.
// A call that computes gains nothing from that, and teaches nothing.

const (
	// sightingInterval is the least time between the monitor's two sightings of a call.
	sightingInterval = 50 * microsecond
	// releaseTime is the length from which a call pays for its change of threads.
	releaseTime = 150 * microsecond
	// For retakePeriod after a retake, visits are as frequent as stock Go's.
	retakeInterval = 100 * microsecond
	retakePeriod   = 3500 * microsecond
	// minBlockingScore is where a site starts again that has proved not to block.
	minBlockingScore = -32
	// syscallCredit is how many calls in a run are looked up, so that a loop of
	// calls which return at once pays nothing.
	syscallCredit = 8
	// blockingMemory is for how long after a call blocked any are looked up.
	blockingMemory = second
	// cpuSampleInterval is how many released calls there are to one whose CPU time is read.
	cpuSampleInterval = 8
)

// A Syscall is a thread's record of a call that has released its P.
type Syscall struct {
	site            site // zero if there is none
	start, cpuStart int64
}

// A syscallSighting is the call that the monitor last saw a P in.
type syscallSighting struct {
	id, slice int64
	seenAt    host.Word
	cpuTime   int64
}

func (s *Scheduler) getSyscallCredit(t host.Thread, now int64) uint8 {
	if last := s.lastBlocking.Load(t); last == 0 || now-last > blockingMemory {
		return 0
	}
	return syscallCredit
}

func (s *Scheduler) recordBlocking(t host.Thread, now int64) {
	if now-s.lastBlocking.Load(t) > blockingMemory/8 {
		s.lastBlocking.StoreRelaxed(t, now)
	}
}

// EnterSyscall is called while the P has SyscallCredit. It reports whether the
// host is to hand the P off now, in which case call records that.
func (p *P) EnterSyscall(t host.Thread, call *Syscall, siteHash uintptr) bool {
	p.SyscallCredit--
	at := toSite(siteHash)
	switch {
	case !p.s.blocking.isConfident(t, at) && !p.ShouldInvert():
		return false
	case t.GetBlockedThreadCount() >= int(p.s.settings.Of[settings.Syscalls])*t.GetProcCount():
		return false
	case t.GetIdleCount() != 0 && t.GetGlobalLength() == 0 && !p.HasWork(t):
		return false
	}
	p.Counts[counters.SyscallReleases]++
	*call, p.isReleasing = Syscall{site: at}, true
	return true
}

// Start is called once the P has been handed off.
func (call *Syscall) Start(t host.Thread) {
	if call.start = t.Now(); t.Random()%cpuSampleInterval == 0 {
		call.cpuStart = t.GetCPUTime(0)
	}
}

// FinishSyscall is called when g returns from a call in which it lost its P.
func (s *Scheduler) FinishSyscall(t host.Thread, call *Syscall) {
	if call.site == 0 {
		return
	}
	now := t.Now()
	evidence, elapsed := 1, now-call.start
	switch {
	case elapsed < releaseTime:
		evidence = -2
	case call.cpuStart != 0 && 2*(t.GetCPUTime(0)-call.cpuStart) > elapsed:
		evidence = -2 * cpuSampleInterval
	default:
		s.recordBlocking(t, now)
	}
	if s.blocking.update(t, call.site, evidence, minBlockingScore); !s.blocking.isConfident(t, call.site) {
		s.blocking.set(t, call.site, minBlockingScore)
	}
	call.site = 0
}

// endRunInSyscall ends the run of a goroutine that is losing its P. The time in
// the call is not its own, as far as that is known.
func (p *P) endRunInSyscall(t host.Thread, g host.G) {
	task, end := getTask(t, g), p.watch.syscall.seenAt.Load(t)
	if end <= p.now {
		end = t.Now()
	}
	p.chargeRun(t, task, end)
	// Stock Go might have left it its P, so losing it before the slice ends earns priority.
	boostCount := uint8(toInt64(p.isReleasing || end < p.slice.end))
	if p.isReleasing = false; p.slice.class == shortClass && p.slice.boostCount > 1 {
		boostCount = p.slice.boostCount - 1
	}
	p.stop(t, task, BlockedInSyscall)
	task.boostCount = boostCount
}

// getSyscallInterval returns how soon to check for another call. It grows with the
// time since the last retake, as stock Go's sysmon backs off.
func (p *P) getSyscallInterval(t host.Thread, now int64) int64 {
	return min(max(now-p.lastRetake.Load(t)-retakePeriod, retakeInterval), maxVisitInterval)
}

// getSyscallCPUTime makes no system call if the syscalls setting is off. Every call
// then counts as blocked.
func (p *P) getSyscallCPUTime(t host.Thread) int64 {
	if !p.s.isOn(settings.Syscalls) {
		return 0
	}
	return t.GetCPUTime(p.handle)
}

// visitSyscall takes the P from a call if that is due, and reports whether it did.
func (p *P) visitSyscall(t host.Thread, v *visit) bool {
	id, isInSyscall := t.GetSyscallID(p.handle)
	seen := &p.watch.syscall
	interval := p.getSyscallInterval(t, v.now)
	if interval < maxVisitInterval {
		v.revisitBy(v.now + interval)
	}
	if !isInSyscall {
		storeChanged(t, &seen.seenAt, 0)
		return false
	}
	// A stopping world can miss a call that is just starting, and then needs the monitor.
	isNeeded := v.hasOtherWork || !hasSpareProc(t) || t.IsStopping()
	if seen.id != id || seen.slice != v.slice || seen.seenAt.LoadOwned() == 0 {
		seen.id, seen.slice, seen.cpuTime = id, v.slice, p.getSyscallCPUTime(t)
		seen.seenAt.Store(t, v.now)
	}
	elapsed := v.now - seen.seenAt.LoadOwned()
	timeout := int64(maxVisitInterval)
	if isNeeded {
		timeout = sightingInterval
	}
	if elapsed < timeout {
		v.revisitBy(seen.seenAt.LoadOwned() + timeout)
		return false
	}
	// Stock Go takes a P from a call that computes only when its slice has expired,
	// or while sysmon is fast for other calls. With nothing else to run, that only costs.
	isBlocked := 2*(p.getSyscallCPUTime(t)-seen.cpuTime) < elapsed
	if !isBlocked && elapsed < maxVisitInterval && !t.IsStopping() && (!v.hasOtherWork || v.now < v.end && interval == maxVisitInterval) {
		return false
	}
	siteHash, isRetaken := t.RetakeProc(p.handle)
	if !isRetaken {
		return false
	}
	p.s.AddCount(t, counters.SyscallRetakes, 1)
	if isBlocked && p.s.isOn(settings.Syscalls) {
		p.s.blocking.update(t, toSite(siteHash), confidentScore/2, minBlockingScore)
		p.s.recordBlocking(t, v.now)
	}
	if p.lastRetake.StoreRelaxed(t, v.now); !isBlocked {
		p.lastRetake.StoreRelaxed(t, v.now-retakePeriod)
	}
	v.revisitBy(v.now + p.getSyscallInterval(t, v.now))
	v.isPreempted = true
	return true
}
