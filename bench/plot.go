package main

import (
	"fmt"
	"math"

	"github.com/magpie-sched/magpie/internal/report"
)

// What the plot calls each metric that it shows.
var plotted = map[string]string{
	"p99_us": "p99", "heavy_req_per_s": "heavy work", "req_per_s": "throughput", "cpu_per_req_us": "CPU", "wall_ms": "time",
	"signed_req_per_s": "signing", "signed_p99_us": "signed p99",
}

// plot draws each ratio that has a target, and what the heavy work loses, on a logarithmic scale.
func plot(file string, summaries []summary) error {
	const least, most = 0.5, 512
	place := func(ratio float64) float64 {
		return math.Log(min(max(ratio, least), most)/least) / math.Log(most/least)
	}
	chart := report.Intervals{Title: "Magpie's gain over stock Go, with 95% intervals (right of 1× is better)"}
	for ratio := least; ratio <= most; ratio *= 2 {
		chart.Ticks = append(chart.Ticks, report.Tick{Place: place(ratio), Label: fmt.Sprintf("%g×", ratio)})
	}
	for _, s := range summaries {
		if metric, shown := plotted[s.metric]; shown && (s.least > 0 || s.metric == "heavy_req_per_s") {
			const loss, gain report.Colour = 0, 3
			colour := report.Neutral
			if s.low > 1 {
				colour = gain
			} else if s.high < 1 {
				colour = loss
			}
			chart.Rows = append(chart.Rows, report.Estimate{
				Name: s.run.workload + ": " + metric, Tip: number(s.ratio) + "×",
				Center: place(s.ratio), Low: place(s.low), High: place(s.high), Colour: colour,
			})
		}
	}
	return report.WriteFile(file, report.Image(chart.SVG()))
}
