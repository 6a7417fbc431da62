package main

import (
	"fmt"
	"math"
	"strings"

	"golang.org/x/perf/benchmath"

	"github.com/magpie-sched/magpie/internal/stat"
)

// A summary is what the pairs of a run say about one target.
type summary struct {
	target
	stock, magpie    float64 // medians
	ratio, low, high float64 // the median of the pairs' scores, and its 95% confidence interval
}

func summarize(t target, pairs []pair) (summary, error) {
	var stock, magpie, scores []float64
	for _, p := range pairs {
		s := p.Stock[t.metric]
		m, isReported := p.Magpie[t.metric]
		// A ratio needs two positive values, but a share of 0 is a valid miss.
		if t.least > 0 && (!isReported || !t.isShare() && (s <= 0 || m <= 0)) {
			return summary{}, fmt.Errorf("%s reported %s of %g on stock and %g on Magpie", t.run.workload, t.metric, s, m)
		}
		stock, magpie, scores = append(stock, s), append(magpie, m), append(scores, t.score(s, m))
	}
	ratio := benchmath.AssumeNothing.Summary(benchmath.NewSample(scores, &benchmath.DefaultThresholds), 0.95)
	return summary{t, stat.Median(stock), stat.Median(magpie), ratio.Center, ratio.Lo, ratio.Hi}, nil
}

func (s summary) missed() bool { return s.ratio < s.least }

// isShare reports whether t judges Magpie's own figure rather than a ratio.
func (t target) isShare() bool { return strings.HasSuffix(t.metric, "_share") }

// score is higher when Magpie does better.
func (t target) score(stock, magpie float64) float64 {
	switch {
	case t.isShare():
		return magpie
	case strings.HasSuffix(t.metric, "_per_s"):
		return magpie / stock
	}
	return stock / magpie
}

func geometricMean(xs []float64) float64 {
	var logs float64
	for _, x := range xs {
		logs += math.Log(x)
	}
	return math.Exp(logs / float64(len(xs)))
}
