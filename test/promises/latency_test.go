package promises

import (
	"strings"
	"testing"

	"github.com/magpie-sched/magpie/sched/settings"
)

func TestShortWorkRunsWithinAMillisecond(t *testing.T) {
	p := readPromise(t)
	p.requireText("99%")
	check := func(s scenario, boundText string) {
		bound := p.requireSeconds(boundText)
		measure := func(r run) measurement {
			return expectAtMost("p99 wait", r.Latency.P99, bound*r.getScale(settings.Slice))
		}
		p.check(s, measure)
		s.checkControl(t, "stock", measure)
	}
	check(newCompetition("timeouts", "hogs"), "1 ms")
	check(newCompetition("requests", "collector", "heap=32MiB", "duration=500ms"), "1 ms")
	for load := range strings.FieldsSeq("hogs pool_on_channel pool_on_timer pool_on_syscall") {
		check(newCompetition("requests", load, "warmup=300ms"), "1 ms")
	}
	for load := range strings.FieldsSeq("herd fan_out") {
		check(newCompetition("requests", load, "warmup=300ms"), "1.5 ms")
	}
}

func TestSparseLongRequestFinishesItsSlice(t *testing.T) {
	p := readPromise(t)
	work, delay := p.requireSeconds("3 ms"), p.requireSeconds("1 ms")
	measure := func(r run) measurement {
		return expectAtMost("longest response", r.Latency.Max, work+delay*r.getScale(settings.Slice))
	}
	for stream, control := range map[string]string{"long_request": "magpie:lockboost=off", "lock_waiters": "stock"} {
		s := newCompetition(stream, "hogs", "warmup=500ms", "duration=2s") // the hogs start as overruns
		p.check(s, measure)
		s.checkControl(t, control, measure)
	}
}

func TestEveryGoroutineRunsWithinItsBound(t *testing.T) {
	p := readPromise(t)
	p.requireText("(n + 1) × 160 ms")
	bound := p.requireSeconds("160 ms")
	measure := func(r run) measurement {
		return expectAtMost("longest wait/(n+1)", toSeconds(r.Bounds.LongestWaitPerGoroutine), bound*r.getScale(settings.MaxSlice))
	}
	// Each run is long enough for a starved goroutine to exceed its bound.
	for _, s := range []scenario{
		newCompetition("victims", "hogs", "duration=5s"),
		newCompetition("victims", "chains", "work=2ms", "duration=5s"),
		newCompetition("victims", "tree", "work=2ms", "duration=10s"),
		newCompetition("victims", "everything", "work=150us", "duration=3s"),
		newCompetition("background_hog", "hog_per_p", "start=115ms", "duration=2s"),
	} {
		s.procCounts = []int{1, 2}
		p.check(s, measure)
		s.checkControl(t, "go1.1", measure) // which never preempts
	}
}
