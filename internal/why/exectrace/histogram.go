package exectrace

import (
	"math"
	"math/bits"
	"time"

	"github.com/magpie-sched/magpie/internal/why"
)

// Each doubling has 1<<stepBits buckets, so a quantile is at most 3.2% high.
const (
	stepBits = 5
	steps    = 1 << stepBits
)

// A histogram counts waits by length.
type histogram struct {
	buckets              [64 * steps]int
	count                int
	total, slow, longest time.Duration
}

func (h *histogram) add(d time.Duration) {
	shift := max(0, bits.Len64(uint64(d))-stepBits-1)
	h.buckets[shift*steps+int(d>>shift)]++
	h.count++
	h.total += d
	h.longest = max(h.longest, d)
	if d >= why.SlowWait {
		h.slow += d
	}
}

// bound returns the seconds below which a bucket's waits lie.
func bound(bucket int) float64 {
	shift := max(0, bucket/steps-1)
	return math.Ldexp(float64(bucket-shift*steps+1), shift) / 1e9
}

func (h *histogram) quantile(q float64) float64 {
	rank := int(math.Ceil(q * float64(h.count)))
	for bucket, n := range &h.buckets {
		if rank -= n; rank <= 0 {
			return min(bound(bucket), h.longest.Seconds())
		}
	}
	return h.longest.Seconds()
}

func (h *histogram) summary() why.Waits {
	waits := why.Waits{
		Count: h.count, Total: h.total.Seconds(), Slow: h.slow.Seconds(),
		P50: h.quantile(0.5), P99: h.quantile(0.99), Max: h.longest.Seconds(),
		Histogram: []why.Bucket{},
	}
	count, left := 0, h.count
	for bucket := 0; left > 0; bucket++ {
		count += h.buckets[bucket]
		if (bucket+1)%steps == 0 && bound(bucket) > 1e-6 {
			waits.Histogram = append(waits.Histogram, why.Bucket{Below: bound(bucket), Count: count})
			count, left = 0, left-count
		}
	}
	return waits
}
