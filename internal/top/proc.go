package top

import (
	"time"

	"github.com/magpie-sched/magpie/internal/live"
	"github.com/magpie-sched/magpie/internal/stat"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
)

// A P is one processor: as it was at the end of the interval, and its Work.
type P struct {
	ID          int     `json:"id"`
	State       string  `json:"state"`
	Queue       int64   `json:"queue"`
	LongestWait float64 `json:"longest_wait_seconds"`
	Goroutine   uint64  `json:"goroutine,omitempty"`
	Lane        string  `json:"lane,omitempty"`
	Used        float64 `json:"used_seconds,omitempty"` // since that goroutine last blocked
	Work

	state export.State
}

// Work is what one P, or all, did in the interval.
type Work struct {
	Runs        float64 `json:"runs_per_second"`
	From        Origins `json:"from"`
	Searches    float64 `json:"searches_per_second"` // of other Ps, for want of work
	Steals      float64 `json:"steals_per_second"`   // the searches that found some
	Preemptions float64 `json:"preemptions_per_second"`
	Spinning    float64 `json:"spinning_share"`
}

// Origins are the shares of a P's runs that came from each place.
type Origins struct {
	Next   float64 `json:"next"`
	Local  float64 `json:"local"`
	Global float64 `json:"global"`
	Poller float64 `json:"poller"`
	Steal  float64 `json:"steal"`
}

var laneNames = [export.LaneCount]string{"short", "burst", "nested", "medium", "long", "batch", "background"}

func newP(id int, proc *export.Proc, work Work) P {
	p := P{
		ID: id, State: live.StateNames[proc.State], Queue: max(0, proc.Queue), LongestWait: seconds(max(0, proc.LongestWait)),
		Goroutine: proc.Goroutine, Work: work, state: proc.State,
	}
	if proc.State == export.Running && proc.Goroutine != 0 {
		p.Lane, p.Used = laneNames[proc.Lane], seconds(proc.Used)
	}
	return p
}

func newWork(counts *live.Counts, elapsed time.Duration, procs int64) Work {
	rate := func(key counters.Key) float64 { return float64(counts[key]) / elapsed.Seconds() }
	runs := rate(counters.FromNext) + rate(counters.FromLocal) + rate(counters.FromGlobal) + rate(counters.FromPoller) + rate(counters.FromSteal)
	share := func(key counters.Key) float64 { return stat.Share(rate(key), runs) }
	return Work{
		Runs:     runs,
		From:     Origins{share(counters.FromNext), share(counters.FromLocal), share(counters.FromGlobal), share(counters.FromPoller), share(counters.FromSteal)},
		Searches: rate(counters.Searches), Steals: rate(counters.Hits), Preemptions: rate(counters.Preemptions),
		Spinning: min(1, rate(counters.SpinTime)/1e9/float64(procs)),
	}
}

// load counts the goroutines that run or wait on p.
func (p *P) load() float64 {
	if p.state == export.Idle || p.state == export.Spinning {
		return float64(p.Queue)
	}
	return float64(p.Queue) + 1
}

func imbalance(ps []P) float64 {
	var most, sum float64
	for i := range ps {
		most, sum = max(most, ps[i].load()), sum+ps[i].load()
	}
	return max(1, most/max(1, stat.Share(sum, float64(len(ps)))))
}
