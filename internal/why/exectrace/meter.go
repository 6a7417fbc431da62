package exectrace

import (
	"time"

	"github.com/magpie-sched/magpie/internal/why"
)

// A meter shares out each moment's waiting at a constant cost, however many
// goroutines wait. It keeps running totals, and a wait or a hold is the
// difference of two readings.
//
// During a pause, the pause takes all. Otherwise each free P accounts for one
// waiting goroutine, and the held Ps share the rest equally. So what the waiting
// goroutines suffer always equals what the holders are charged.
type meter struct {
	now     time.Duration
	procs   int
	waiting int
	held    int
	holders [why.NumCauses]int

	paused     bool
	pauseCause why.Cause

	each      reading // what a goroutine that had always waited would have suffered
	perHolder float64 // what a P that had always been held would have caused
	inPauses  float64
}

// A reading is in nanoseconds.
type reading struct {
	byCause why.Shares
	free    float64 // beside a free P; its cause depends on the goroutine
}

func (m *meter) advance(now time.Duration) {
	elapsed := float64(now - m.now)
	m.now = now
	if m.waiting == 0 {
		return
	}
	waiting := float64(m.waiting)
	free := max(0, m.procs-m.held)
	switch {
	case m.paused:
		m.each.byCause[m.pauseCause] += elapsed
		m.inPauses += elapsed * waiting
	case m.held == 0 || free >= m.waiting:
		m.each.free += elapsed
	default:
		besideFree := elapsed * float64(free) / waiting
		m.each.free += besideFree
		share := (elapsed - besideFree) / float64(m.held)
		m.perHolder += share * waiting
		for cause, n := range &m.holders {
			m.each.byCause[cause] += share * float64(n)
		}
	}
}
