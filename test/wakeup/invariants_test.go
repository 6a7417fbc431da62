package wakeup

import (
	"errors"
	"fmt"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

var (
	errLostWakeup  = errors.New(`violates "no lost wake-up"`)
	errVisit       = errors.New(`violates "visit"`)
	errAlarm       = errors.New(`violates "alarm"`)
	errOccupied    = errors.New(`violates "occupied"`)
	errExactlyOnce = errors.New(`violates "exactly once"`)
	errGoAssertion = errors.New("violates an assertion of Go's")
)

// wakeBound is the longest for which core may defer a wake-up.
const wakeBound = 1500 * microsecond

// maxVisitInterval is the period of the monitor's visits to a busy P.
var maxVisitInterval = core.PlanMaintenance(0)

// A visitDeadline says by when the monitor must visit a P. It is zero for an idle P.
type visitDeadline struct{ requestedAt, dueAt int64 }

func (s *system) changeStatus(g host.G, from, to goroutineStatus) {
	state := &s.goroutines[g]
	if state.status != from {
		panic(fmt.Errorf("%w: g%d has status %d, expected %d", errExactlyOnce, g, state.status, from))
	}
	if state.status, state.runnableAt = to, 0; to == runnable {
		state.runnableAt = s.now
	}
}

// checkInvariants runs when every thread is blocked. While a deadline from the race
// is pending, it advances the clock to the next timeout.
func (m *machine) checkInvariants() error {
	if count := m.GetSpinningCount(); count != 0 {
		return fmt.Errorf("%w: nmspinning is %d when no thread runs", errGoAssertion, count)
	}
	runnableCount, oldestAt := 0, int64(0)
	for i := range m.goroutines {
		if g := &m.goroutines[i]; g.status == runnable {
			runnableCount, oldestAt = runnableCount+1, getEarlier(oldestAt, g.runnableAt)
		}
	}
	if count := m.scheduler.CountRunnable(m); count != runnableCount {
		if err := m.drainQueues(); err != nil {
			return err
		}
		return fmt.Errorf("%w: the occupied levels hold %d of %d goroutines", errOccupied, count, runnableCount)
	}
	scanAt := m.getMonitorWakeTime()
	isWakePending, err := m.checkWakeups(scanAt, oldestAt)
	if err != nil {
		return err
	}
	isVisitPending, err := m.checkVisits(scanAt)
	if err != nil {
		return err
	}
	if isWakePending || isVisitPending {
		m.now = getEarlier(scanAt, m.pollUntil.LoadOwned())
		return nil
	}
	for key := range counters.Count {
		m.search.counts[key] |= m.scheduler.GetSharedCount(m, key)
	}
	return m.drainQueues()
}

// checkWakeups allows an idle P beside work only if the wake-up is deferred, and the
// next scan is in time for it. oldestAt is when the oldest runnable goroutine became so.
func (m *machine) checkWakeups(scanAt, oldestAt int64) (isPending bool, err error) {
	if m.GetIdleCount() == 0 {
		return false, nil
	}
	if m.GetGlobalLength() != 0 || m.isAnyProcStealable() {
		return false, fmt.Errorf("%w: a P is idle beside a goroutine that it could take", errLostWakeup)
	}
	subject, dueAt := "", int64(core.Never)
	if oldestAt != 0 {
		subject, dueAt = "a reserved goroutine", oldestAt+wakeBound
	}
	if since := m.GetUnpolledSince(); m.HasNetworkWaiters() && since != 0 && max(since, m.startedAt)+wakeBound < dueAt {
		subject, dueAt = "the poller", max(since, m.startedAt)+wakeBound
	}
	for p := range m.iterateProcs {
		when, until := m.GetNextTimer(p), m.pollUntil.LoadOwned()
		isPending = isPending || when != 0
		if timerDueAt := max(when, m.startedAt+wakeBound); when != 0 && (until == 0 || until > when) && timerDueAt < dueAt {
			subject, dueAt = "a timer", timerDueAt
		}
	}
	if scanAt > dueAt {
		return false, fmt.Errorf("%w: %s needs a thread by %d, and the next scan is at %d", errLostWakeup, subject, dueAt, scanAt)
	}
	return isPending || dueAt != core.Never, nil
}

// checkVisits attributes a late visit to the alarm if a scan in time would have made it.
func (m *machine) checkVisits(scanAt int64) (isPending bool, err error) {
	for p := range m.iterateProcs {
		visit := m.getProc(p).visit
		if visit.dueAt == 0 {
			continue
		}
		if scanAt > visit.dueAt {
			m.now = visit.dueAt
			m.search.monitor.scanAndWait()
			if err = errVisit; m.getProc(p).visit != visit {
				err = errAlarm
			}
			return false, fmt.Errorf("%w: P%d needs a visit by %d, and the next scan is at %d", err, p-1, visit.dueAt, scanAt)
		}
		isPending = isPending || visit.requestedAt <= m.startedAt
	}
	return isPending, nil
}

// drainQueues checks that the queues hold each runnable goroutine once. MigrateAll
// does not rely on "occupied".
func (m *machine) drainQueues() error {
	counts := make([]int, len(m.goroutines))
	for p := range m.iterateProcs {
		m.getProc(p).core.MigrateAll(m)
	}
	for range m.GetGlobalLength() {
		counts[m.PopGlobal()]++
	}
	for g, count := range counts {
		if status := m.goroutines[g].status; count > 1 || (count == 1) != (status == runnable) {
			return fmt.Errorf("%w: g%d has status %d and is queued %d times", errExactlyOnce, g, status, count)
		}
	}
	m.monitor.timer.Store(m, core.Never) // MigrateAll may have advanced the alarm, and the run is over
	m.monitor.futex.Store(m, 0)
	return nil
}
