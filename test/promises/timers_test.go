package promises

import (
	"testing"

	"github.com/magpie-sched/magpie/sched/settings"
)

func newSleepLoop(sleep string) scenario {
	return scenario{file: "timers", params: "sleep=" + sleep, procCounts: []int{1, 2, 16}}
}

func TestTimersAreExactBelowTimerRate(t *testing.T) {
	p := readPromise(t)
	bound := p.requireSeconds("50 µs")
	measure := func(r run) measurement { return expectAtMost("longest lateness", r.Latency.Max, bound) }
	s := newSleepLoop("1100us..3ms")
	p.check(s, measure)
	s.checkControl(t, "magpie:timers=off", measure)
}

func TestTimersAreBatchedAboveTimerRate(t *testing.T) {
	p := readPromise(t)
	rate, burst := p.requireNumber("1,000"), p.requireNumber("4")
	s := newSleepLoop("50us")
	measure := func(r run) measurement {
		return expectAtMost("wake-ups", float64(r.Operations), rate*r.getScale(settings.TimerRate)*r.Seconds+burst)
	}
	p.check(s, measure)
	s.checkControl(t, "magpie:timerrate=0", measure)

	lateness := p.requireSeconds("1.1 ms")
	measure = func(r run) measurement { return expectAtMost("longest lateness", r.Latency.Max, lateness) }
	p.check(s, measure)
	s.wakeDelay = 500e-6 // no setting batches for longer, so the control is a slow kernel
	s.checkControl(t, "magpie", measure)
}
