package wakeup

import (
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/internal/mutate"
)

const coreDirectory = "../../sched/core/"

var faults = []struct {
	name, file       string
	oldText, newText string
	scenario         string
	expected         error
}{
	// Go's protocol, in the host.
	{
		"spinner parks without the last check", "protocol_test.go",
		"summarize(m, m.isAnyProcStealable) {", "false {",
		"ready and block", errLostWakeup,
	},
	{
		"needspinning is never set", "protocol_test.go",
		"m.needspinning.Store(m, 1)", "",
		"two wakers and non-spinner", errLostWakeup,
	},
	{
		"wakep leaks nmspinning", "protocol_test.go",
		"if p == 0 {\n\t\t\tm.nmspinning.Add(m, -1)", "if p == 0 {",
		"ready and block", errGoAssertion,
	},

	// Wake-ups.
	{
		"Ready wakes no thread", coreDirectory + "enqueue.go",
		"} else if !CanSkipWake(t) {\n\t\tt.WakeProc()", "} else {",
		"ready and block", errLostWakeup,
	},
	{
		"Ready wakes before it queues", coreDirectory + "enqueue.go",
		"p.wakeCount++", "t.WakeProc(); p.next.Put(t, g); if g != 0 { return }",
		"ready and block", errLostWakeup,
	},
	{
		"CanSkipWake ignores idle Ps", coreDirectory + "wake.go",
		"t.IsSpinnerRequested() && t.GetIdleCount() == 0", "t.IsSpinnerRequested()",
		"ready with stale needspinning", errLostWakeup,
	},
	{
		"CanSkipWake ignores needspinning", coreDirectory + "wake.go",
		"t.IsSpinnerRequested() && t.GetIdleCount() == 0", "t.GetIdleCount() == 0",
		"two wakers and non-spinner", errLostWakeup,
	},
	{
		"NeedsSuccessor ignores other busy Ps", coreDirectory + "wake.go",
		"!isSoleBusyProc(t) || t.GetMarkCycle()", "t.GetIdleCount() == 0 || t.GetMarkCycle()",
		"two goroutines, spinner and idle P", errLostWakeup,
	},
	{
		"NeedsSuccessor requests no spinner while no P is idle", coreDirectory + "wake.go",
		"!isSoleBusyProc(t) || t.GetMarkCycle()", "t.GetIdleCount() != 0 && !isSoleBusyProc(t) || t.GetMarkCycle()",
		"two goroutines, spinner and non-spinner", errLostWakeup,
	},
	{
		"NeedsSuccessor ignores the global queue", coreDirectory + "wake.go",
		"t.GetGlobalLength() != 0 || p.HasWork(t)", "p.HasWork(t)",
		"sole spinner and global queue", errLostWakeup,
	},
	{
		"NeedsSuccessor requests no visit for the poller", coreDirectory + "wake.go",
		"if isPollerUnattended(t) {", "if false {",
		"sole spinner leaves the poller", errLostWakeup,
	},
	{
		"DeferTimerWake requests no visit", coreDirectory + "wake.go",
		"p.requestVisit(t, max(when, t.Now()+wakeBound))", "",
		"timer and block", errLostWakeup,
	},
	{
		"a timer does not set needsWake", coreDirectory + "enqueue.go",
		"p.needsWake, p.hasFiredTimer = true, true", "",
		"timer fires beside a hand-off", errLostWakeup,
	},
	{
		"Requeue does not set needsWake", coreDirectory + "enqueue.go",
		"p.needsWake = true\n\t}\n\tif next :=", "}\n\tif next :=",
		"preemption and idle P", errLostWakeup,
	},
	{
		"needsWake ignores the global queue", coreDirectory + "wake.go",
		"case t.GetGlobalLength() != 0:", "",
		"yield and idle P", errLostWakeup,
	},

	// Reservations.
	{
		"a reservation requests no visit", coreDirectory + "wake.go",
		"\t\treturn\n\t}\n\tp.requestVisit(t, p.now+wakeBound)", "return }",
		"hand-off unparks the monitor", errLostWakeup,
	},
	{
		"the monitor keeps a stale reservation", coreDirectory + "visit.go",
		"p.reservedAt.CompareAndSwap(t, reservedAt, 0)", "true",
		"hand-off and spinner", errLostWakeup,
	},
	{
		"the monitor forgets a fresh reservation", coreDirectory + "visit.go",
		"v.revisitBy(reservedAt + wakeBound)", "",
		"hand-off and periodic visit", errLostWakeup,
	},
	{
		"the monitor wakes no thread", coreDirectory + "visit.go",
		"hasWork && p.IsStealable(t)", "false",
		"hand-off and spinner", errLostWakeup,
	},
	{
		"deferWake misses a cancellation", coreDirectory + "wake.go",
		"// the monitor has just cancelled it\n\t\tt.WakeProc()", "",
		"hand-off and cancellation", errLostWakeup,
	},

	// Requests to the monitor.
	{
		"a visit resets visitAt after it reads the P", coreDirectory + "visit.go",
		"p.visitAt.Store(t, Never)\n\tv := visit{now: now, slice: p.sliceStart.Load(t), next: noDeadlines(), hasUrgentWork: hasUrgentWork}",
		"v := visit{now: now, slice: p.sliceStart.Load(t), next: noDeadlines()}\np.visitAt.Store(t, Never)",
		"P acquired during its visit", errVisit,
	},
	{
		"Acquire requests before it publishes", coreDirectory + "proc.go",
		"p.sliceStart.Store(t, p.now&^classMask)", "defer p.sliceStart.Store(t, p.now&^classMask)",
		"P acquired during its visit", errVisit,
	},
	{
		"a request is pushed in two steps", coreDirectory + "request.go",
		"!p.s.requests.CompareAndSwap(t, head, int64(p.handle))", "p.s.requests.Swap(t, int64(p.handle)) < 0",
		"two Ps acquired during a scan", errVisit,
	},
	{
		"the monitor clears isRequested after it reads visitAt", coreDirectory + "monitor.go",
		"p.isRequested.Store(t, 0)", "defer p.isRequested.Store(t, 0)",
		"requests on the timer", errVisit,
	},
	{
		"the alarm is reset after the scan", coreDirectory + "monitor.go",
		"\n\ts.alarm.reset(t)", "\ndefer s.alarm.reset(t)",
		"requests on the timer", errAlarm,
	},
	{
		"sleep overwrites the deadline", coreDirectory + "alarm.go",
		"until = min(until, a.deadline.LoadOwned())", "",
		"requests on the timer", errAlarm,
	},
	{
		"a later deadline overwrites an earlier", coreDirectory + "alarm.go",
		"when < a.deadline.LoadOwned()", "true",
		"requests on the timer", errAlarm,
	},
	{
		"the timer is not advanced", coreDirectory + "alarm.go",
		"a.setTimer(t, when)", "",
		"requests on the timer", errAlarm,
	},
	{
		"the monitor is not unparked", coreDirectory + "alarm.go",
		"t.UnparkMonitor()", "",
		"requests while parked", errAlarm,
	},

	// The queues.
	{
		"take clears a level that has overflow", coreDirectory + "runqueue.go",
		"q.ring.Len(t) == 0 && p.countLevel(t, level) == 0", "q.ring.Len(t) == 0",
		"ring and overflow list", errOccupied,
	},
	{
		"take always clears a LIFO level", coreDirectory + "runqueue.go",
		"isEmpty = deque.Len(t) == 0", "isEmpty = true",
		"Tree", errOccupied,
	},
	{
		"Pick skips Tree", coreDirectory + "dispatch.go",
		"g, p.spawning.servedAt = p.take(t, Tree), p.now", "",
		"Tree", errGoAssertion,
	},
	{
		"the owner ignores a lost race for the next slot", coreDirectory + "dispatch.go",
		"if !p.next.Take(t, g) {", "if p.next.Take(t, g); false {",
		"next slot and ring", errExactlyOnce,
	},
	{
		"a thief ignores a lost race for the next slot", coreDirectory + "steal.go",
		"if !victim.next.Take(t, g) {", "if victim.next.Take(t, g); false {",
		"next slot and ring", errExactlyOnce,
	},
	{
		"MigrateAll ignores a lost race for the next slot", coreDirectory + "global.go",
		"if g := p.takeNext(t); g != 0 {", "if g := p.next.Peek(t); g != 0 { p.next.Take(t, g)",
		"migration, owner and thief", errExactlyOnce,
	},
	{
		"takeHalf counts before it locks", coreDirectory + "runqueue.go",
		"t.Lock(&q.lock)\n\t\tcount = min(len(batch), (q.overflow.length+1)/2)", "count = (q.overflow.length + 1) / 2\nt.Lock(&q.lock)",
		"overflow list", errGoAssertion,
	},
	{
		"overflowToGlobal drops the new goroutine", coreDirectory + "global.go",
		"t.PushGlobal(g)\n\tt.UnlockGlobal()\n\tp.cancelReservation(t)", "t.UnlockGlobal()",
		"overflow to the global queue", errExactlyOnce,
	},
	{
		"EnqueueGlobal drops older urgent goroutines", coreDirectory + "global.go",
		"newestFirst.pushFront(t, t.PopGlobal())", "t.PopGlobal()",
		"urgent goroutines", errExactlyOnce,
	},
}

func TestInjectedFaultsAreDetected(t *testing.T) {
	var mutations []mutate.Mutation
	for _, f := range faults {
		mutations = append(mutations, mutate.Mutation{
			Name: f.name, File: f.file, Old: f.oldText, New: f.newText,
			Test: "TestScenarios/" + strings.ReplaceAll(f.scenario, " ", "_"), Expected: f.expected.Error(),
		})
	}
	mutate.Run(t, mutations)
}
