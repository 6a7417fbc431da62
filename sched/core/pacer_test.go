package core

import (
	"fmt"
	"testing"
	"time"
)

const (
	quotaTick       = 50 * microsecond
	boot      int64 = second
)

// runPaced runs a hog on every P except while the pacer holds. It returns the CPU
// time used by each tick.
func runPaced(p *pacer, procs int, length int64) (usedBy []int64) {
	var used, next int64
	for now := boot; now < boot+length; now += quotaTick {
		usedBy = append(usedBy, used)
		if now >= next {
			if next = p.observe(now, used, procs); !p.isHolding {
				next = min(next, now+maxVisitInterval) // the monitor visits busy Ps anyway
			}
		}
		if !p.isHolding {
			used += int64(procs) * quotaTick
		}
	}
	return usedBy
}

func TestPacerKeepsEveryPeriodWithinTheQuota(t *testing.T) {
	for _, c := range []struct {
		procs         int
		quota, period int64
	}{
		{2, 10 * millisecond, 100 * millisecond},
		{2, 50 * millisecond, 100 * millisecond},
		{2, 150 * millisecond, 100 * millisecond},
		{8, 200 * millisecond, 100 * millisecond},
		{64, 400 * millisecond, 100 * millisecond},
		{2, 25 * millisecond, 50 * millisecond},
		{2, second / 2, second},
	} {
		t.Run(fmt.Sprint(c.procs, " Ps, ", time.Duration(c.quota), " in ", time.Duration(c.period)), func(t *testing.T) {
			const periods = 50
			usedBy := runPaced(&pacer{quota: c.quota, period: c.period}, c.procs, periods*c.period)
			ticks, most := int(c.period/quotaTick), int64(0)
			for i, before := range usedBy[:len(usedBy)-ticks] {
				most = max(most, usedBy[i+ticks]-before)
			}
			if most > c.quota {
				t.Errorf("one period used %v", time.Duration(most))
			}
			if mean := usedBy[len(usedBy)-1] / periods; mean < c.quota*2/3 {
				t.Errorf("the mean period used only %v", time.Duration(mean))
			}
		})
	}
}

func TestABurstThatFitsRunsAtFullSpeed(t *testing.T) {
	usedBy := runPaced(&pacer{quota: 50 * millisecond, period: 100 * millisecond}, 2, 15*millisecond)
	if got, want := usedBy[len(usedBy)-1], int64(2*(15*millisecond-quotaTick)); got != want {
		t.Errorf("it used %d, want %d", got, want)
	}
}

func TestPacerStopsWhenTheQuotaCannotBeReached(t *testing.T) {
	for _, quota := range []int64{0, 200 * millisecond} {
		p := pacer{quota: quota, period: 100 * millisecond, isHolding: true}
		if next := p.observe(boot, boot, 2); next != Never || p.isHolding {
			t.Errorf("with a quota of %d it reads again at %d, holding: %t", quota, next, p.isHolding)
		}
	}
}
