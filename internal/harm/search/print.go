package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/magpie-sched/magpie/internal/harm"
	"github.com/magpie-sched/magpie/internal/report"
	"github.com/magpie-sched/magpie/internal/sim/calibrate"
	"github.com/magpie-sched/magpie/internal/stat"
)

func (j job) formatLosses(losses []harm.Loss) (text string) {
	for _, loss := range losses {
		text += fmt.Sprintf("%-9s P=%-2d %-32s %-12s %-22s stock=%.4g magpie=%.4g ratio=%.2f\n", j.Name, j.Procs,
			strings.Join(j.spec.TemplateNames(), "+"), loss.Metric, cmp.Or(loss.Subject, "-"), loss.Baseline, loss.Candidate, loss.Ratio())
	}
	return text
}

// printDetails prints the workload of each job, and the figures of its first pair of runs.
func printDetails(ctx context.Context, backend harm.Backend, jobs []job) error {
	for _, j := range jobs {
		pair, err := backend.RunPair(ctx, j.Case, 0)
		if err != nil {
			return fmt.Errorf("%s: %w", j.Name, err)
		}
		table := report.Table{Labels: 2, Rows: [][]string{{"", "", "Stock", "Magpie", "Ratio"}}}
		addRow := func(subject, metric string, format func(float64) string, baseline, candidate float64) {
			table.Rows = append(table.Rows, []string{subject, metric, format(baseline), format(candidate), fmt.Sprintf("%.2f", candidate/baseline)})
		}
		before, after := pair.Baseline, pair.Candidate
		addRow("program", "CPUs", report.Number, before.CPUSeconds/before.Seconds, after.CPUSeconds/after.Seconds)
		addRow("", "peak bytes", report.Number, float64(before.PeakMemory), float64(after.PeakMemory))
		for _, s := range pair.Streams {
			baseline, candidate := pair.ComputeRates(s)
			addRow(before.Kinds[s.Kind].Name+" "+s.String(), "ops/s", report.Number, baseline, candidate)
			addRow("", "CPUs of work", report.Number, baseline*pair.OperationCosts[s.Kind], candidate*pair.OperationCosts[s.Kind])
			if latency := before.Kinds[s.Kind].Latency; latency.Count > 0 {
				addRow("", "p99", report.Seconds, latency.P99, after.Kinds[s.Kind].Latency.P99)
			}
		}
		for i, queue := range before.Queues {
			addRow(queue.Name, "queue growth", func(x float64) string { return fmt.Sprint(x) }, float64(queue.Growth), float64(after.Queues[i].Growth))
		}
		fmt.Printf("%s\n%s\n%s", j.Text, table, j.formatLosses(pair.Judge()))
	}
	return nil
}

// A summary counts programs.
type summary struct {
	start                          time.Time
	programCount, programsWithLoss int
	byMetric                       map[harm.Metric]int
	byPart, lossesByPart           map[string]int
	comparisons                    map[string][]calibrate.Comparison // by scheduler
}

func newSummary() *summary {
	return &summary{
		start: time.Now(), byMetric: map[harm.Metric]int{}, byPart: map[string]int{}, lossesByPart: map[string]int{},
		comparisons: map[string][]calibrate.Comparison{},
	}
}

func (s *summary) addProgram(parts []string, losses []harm.Loss) {
	s.programCount++
	s.programsWithLoss += min(1, len(losses))
	for i, loss := range losses {
		if !slices.ContainsFunc(losses[:i], func(earlier harm.Loss) bool { return earlier.Metric == loss.Metric }) {
			s.byMetric[loss.Metric]++
		}
	}
	for _, part := range slices.Compact(slices.Sorted(slices.Values(parts))) {
		s.byPart[part]++
		s.lossesByPart[part] += min(1, len(losses))
	}
}

// addComparison prints those outside the tolerances. It ignores the reruns of shrinking.
func (s *summary) addComparison(c calibrate.Comparison) {
	earlier := s.comparisons[c.Scheduler]
	if len(earlier) > 0 && earlier[len(earlier)-1].Workload == strings.TrimSuffix(c.Workload, "-shrunk") {
		return
	}
	s.comparisons[c.Scheduler] = append(earlier, c)
	if throughput, p99 := c.Within(); !throughput || !p99 {
		fmt.Printf("%-9s P=%-2d model error on %s: throughput %+.0f%%, p99 %.2f of the real %s\n",
			c.Workload, c.Procs, c.Scheduler, 100*c.ThroughputError(), c.P99Ratio(), report.Seconds(c.Real.P99))
	}
}

func (s *summary) print() {
	fmt.Printf("\n%d of %d programs have a loss that repeats (%s).\n", s.programsWithLoss, s.programCount, time.Since(s.start).Round(time.Second))
	for _, metric := range slices.Sorted(maps.Keys(s.byMetric)) {
		fmt.Printf("  loss %-12s %d\n", metric, s.byMetric[metric])
	}
	for _, part := range slices.Sorted(maps.Keys(s.byPart)) {
		if s.lossesByPart[part] > 0 {
			fmt.Printf("  part %-12s %d of %d\n", part, s.lossesByPart[part], s.byPart[part])
		}
	}
	for _, scheduler := range slices.Sorted(maps.Keys(s.comparisons)) {
		agreeing, total := 0.0, float64(len(s.comparisons[scheduler]))
		for _, c := range s.comparisons[scheduler] {
			if throughput, p99 := c.Within(); throughput && p99 {
				agreeing++
			}
		}
		fmt.Printf("On %s, simulator and binary agree within %s in throughput and a factor of %d in p99 for %.0f of %.0f programs: %s (target 80%%).\n",
			scheduler, report.Percent(calibrate.ThroughputTolerance), calibrate.P99Tolerance, agreeing, total, report.Percent(stat.Share(agreeing, total)))
	}
}
