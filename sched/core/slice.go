package core

import (
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

// A timeSlice starts with one goroutine and, as in stock Go, goes on through those
// that it leaves in the next slot.
type timeSlice struct {
	start, end int64
	class      sliceClass
	source     Level // where its first goroutine was queued
	boostCount uint8 // see inheritBoost
	isLimited  bool  // it is short or ahead of its turn, and ends early if others wait
	hasOverrun bool
	outcome    sliceOutcome // of a short slice
}

// A sliceClass says what may preempt a time slice.
type sliceClass uint8

const (
	noSlice         sliceClass = iota
	shortClass                 // other short work, once it has overrun
	normalClass                // short work
	backgroundClass            // short work, even while the P is saturated
	workerClass                // a mark worker: short work, and it needs no signal
	pinnedClass                // a mark worker that nothing preempts
	classMask       = 7
)

// startSlice begins a time slice for a goroutine that was taken from source.
func (p *P) startSlice(t host.Thread, task *Task, source Level) {
	length := p.s.quantum.Load(t)
	p.slice = timeSlice{start: p.now, class: normalClass, source: source}
	switch {
	case task.has(isBackground):
		p.slice.class, p.slice.source, p.slice.isLimited = backgroundClass, Background, true
	case source == Short:
		p.slice.class, p.slice.boostCount, p.slice.isLimited = shortClass, task.boostCount, task.boostCount != timerBoost && !p.areOverrunsRare()
		if task.origin != counters.FromPoller {
			p.slice.outcome = servedEvent
		}
	case source == Suspended:
		length = int64(task.sliceLeft)
	case p.spawning.drainUntil != 0:
		p.slice.isLimited = true
	case length > maxVisitInterval && !p.IsInGroup(): // as in stock Go, it ends at a periodic visit
		length = PlanMaintenance(p.now+length-maxVisitInterval) - p.now
	}
	if p.slice.isLimited {
		length = min(length, p.s.getLimitedSlice())
	}
	p.slice.end = p.now + length
	p.publishSlice(t)
	if !p.IsInGroup() { // else the plan of under 31 µs ago stands
		p.planVisit(t, task)
	}
}

// publishSlice shows the monitor the time slice, with its class in the low bits
// of its start. A mixed view of two slices only mistimes a preemption.
func (p *P) publishSlice(t host.Thread) {
	p.sliceEnd.StoreRelaxed(t, p.slice.end)
	p.sliceStart.StoreRelaxed(t, p.slice.start&^classMask|int64(p.slice.class))
}

// endSlice closes the time slice, if one is open, and empties the next slot.
func (p *P) endSlice(t host.Thread) {
	if g := p.takeNext(t); g != 0 {
		p.requeueNext(t, g)
	}
	if p.slice.class == shortClass {
		p.Counts[counters.BriefSlices]++
		p.scoreOutcome(t, p.slice.outcome)
	}
	p.slice.class = noSlice
}

// requeueNext queues the goroutine with which the time slice would have gone on.
func (p *P) requeueNext(t host.Thread, g host.G) {
	task := getTask(t, g)
	switch {
	case task.level == Tree && p.isChainDue() && p.spawning.hasExited: // a parent that waits may hold a lock
		p.yieldToGlobal(t, g, task, false)
	case task.level != Normal || p.slice.class == shortClass:
		p.pushDisplaced(t, g)
	case p.slice.class == normalClass && (p.slice.isLimited || p.isOverdue()) && !task.has(isEventDriven):
		p.suspendOrExpire(t, g, task)
	default:
		p.suspendNext(t, g, task)
	}
	p.needsWake = true
}

// isOverdue reports whether the time slice has outlasted the monitor's request to
// end it, as one can that switches often.
func (p *P) isOverdue() bool { return p.now >= p.slice.end+maxVisitInterval/2 }

// suspendNext keeps the goroutine of the next slot first. As in stock Go, it has
// what is left of the time slice, or else until the next periodic visit. One that a
// timer has woken is about to start a job, and gets a whole quantum after the job
// in progress.
func (p *P) suspendNext(t host.Thread, g host.G, task *Task) {
	end, quantum := p.slice.end, p.s.quantum.Load(t)
	if isTimer := task.has(isEventDriven); isTimer || p.slice.class != normalClass || p.now >= end {
		if end = p.now + quantum; !isTimer {
			end = min(end, PlanMaintenance(p.now+p.s.getLimitedSlice()))
		}
		p.resumeUntil = min(p.resumeUntil, p.now+quantum/2)
	}
	task.sliceLeft = int32(end - p.now)
	var inProgress host.G
	if task.has(isEventDriven) {
		inProgress = p.takeIfOccupied(t, Suspended)
	}
	if p.push(t, g, Suspended); inProgress != 0 {
		p.push(t, inProgress, Suspended)
	}
}

// suspendOrExpire queues the goroutine at which the time slice is interrupted. If
// the slice has time left, the goroutine resumes first. If not, it goes to the
// global queue as in stock Go.
func (p *P) suspendOrExpire(t host.Thread, g host.G, task *Task) {
	slice := &p.slice
	task.origin, task.level = counters.FromLocal, Normal
	task.readyAt.StoreRelaxed(t, p.now)
	switch {
	case task.has(isBackground):
		task.level = Background
		p.push(t, g, Background)
	case p.now < slice.end && (!slice.hasOverrun || !slice.isLimited):
		if slice.hasOverrun {
			p.Counts[counters.OverrunResumes]++
			if p.countLevel(t, Suspended) > maxSuspendedOverruns && p.budget.failureCount > 1 {
				p.saturate(t)
			}
		}
		task.sliceLeft = int32(slice.end - p.now)
		p.push(t, g, Suspended)
	case task.has(isCoupled) && slice.isLimited: // stock Go would not have ended its slice
		p.Counts[counters.Demotions]++
		task.level = Normal
		p.push(t, g, Normal)
	default:
		p.Counts[counters.Demotions]++
		p.yieldToGlobal(t, g, task, task.Burst >= cpuBoundBurst)
	}
}

// chargeSlice accounts for the time up to the reading of the clock that has just
// been made.
func (p *P) chargeSlice(t host.Thread, elapsed int64) {
	slice := &p.slice
	p.chargeBackground(elapsed)
	if slice.class != shortClass {
		return
	}
	if p.now-slice.start < p.s.shortSlice {
		p.chargeShort(t, elapsed)
		return
	}
	// The slice has overrun, and goes on as an ordinary one. To delay other
	// overruns by its start changes nothing for them as a whole.
	limit := p.s.getLimitedSlice()
	if g := p.suspended.Newest(t); !slice.isLimited || g != 0 && getTask(t, g).has(isEventDriven) {
		limit = p.s.shortSlice
	}
	slice.class, slice.source, slice.hasOverrun = normalClass, Normal, true
	p.publishSlice(t)
	p.Counts[counters.OverrunSlices]++
	p.scoreOutcome(t, joinedLongWork)
	p.chargeShort(t, min(elapsed, limit))
}
