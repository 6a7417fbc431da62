package program

import (
	"math"
	"math/bits"
)

// Each doubling has 1<<precision buckets, so a quantile is within 1%.
const precision = 6

// A Histogram counts times in nanoseconds.
type Histogram struct {
	Count, Max int64
	buckets    [(64 - precision) << precision]int64
}

// Record counts one time.
func (h *Histogram) Record(time int64) {
	time = max(0, time)
	shift := max(0, bits.Len64(uint64(time))-precision-1)
	h.buckets[shift<<precision+int(time>>shift)]++
	h.Count, h.Max = h.Count+1, max(h.Max, time)
}

// Add counts the times of another histogram too.
func (h *Histogram) Add(other *Histogram) {
	for i, n := range &other.buckets {
		h.buckets[i] += n
	}
	h.Count, h.Max = h.Count+other.Count, max(h.Max, other.Max)
}

// Quantile returns the time that the given share of those counted do not exceed.
func (h *Histogram) Quantile(share float64) int64 {
	rank := int64(math.Ceil(share * float64(h.Count)))
	for i, n := range &h.buckets {
		if rank -= n; rank <= 0 && n > 0 {
			shift := max(0, i>>precision-1)
			return min(h.Max, int64(i-shift<<precision)<<shift+1<<shift/2)
		}
	}
	return 0
}

// Times sums up a Histogram.
type Times struct {
	Count  int64   `json:"count"`
	Median float64 `json:"p50_seconds"`
	P99    float64 `json:"p99_seconds"`
	Max    float64 `json:"max_seconds"`
}

// Times sums the histogram up.
func (h *Histogram) Times() Times {
	return Times{h.Count, float64(h.Quantile(0.5)) / 1e9, float64(h.Quantile(0.99)) / 1e9, float64(h.Max) / 1e9}
}
