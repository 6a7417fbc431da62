package exectrace

import (
	"time"

	"github.com/magpie-sched/magpie/internal/why"
	"github.com/magpie-sched/magpie/internal/why/stack"
)

// hogged follows the times at which hogs hold every P. No P then looks at timers
// or the network, so a goroutine can be overdue without being runnable.
type hogged struct {
	since, ended time.Duration
	total        time.Duration // of the slow ones
	byFunction   map[string]float64
	wakeups      int // by timers and the poller, just after one
}

func (h *hogged) begin(now time.Duration) { h.since = now }

func (h *hogged) finish(now time.Duration, culprit *stack.Stack) {
	if now-h.since >= why.SlowWait {
		h.total += now - h.since
		h.ended = now
		h.byFunction[culprit.Function] += float64(now - h.since)
	}
}

// justEnded reports whether a P is taking its first look after a slow one.
func (h *hogged) justEnded(now time.Duration) bool {
	return h.ended > 0 && now-h.ended < 100*time.Microsecond
}
