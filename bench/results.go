package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/magpie-sched/magpie/bench/measure"
	"github.com/magpie-sched/magpie/internal/report"
)

// results holds the pairs of each run. Kept in a file, they let an interrupted
// comparison go on, and a finished one be shown again in another form.
type results struct {
	Version int
	Runs    map[string][]pair

	file string // or "" to keep nothing
}

const resultsVersion = 1

func loadResults(file string) (*results, error) {
	r := &results{Version: resultsVersion, Runs: map[string][]pair{}, file: file}
	text, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil {
		err = json.Unmarshal(text, r)
	}
	if err == nil && r.Version != resultsVersion {
		err = fmt.Errorf("its version is %d, not %d", r.Version, resultsVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("results in %s: %w", file, err)
	}
	for _, pairs := range r.Runs {
		for _, p := range pairs {
			renameOldMetrics(p.Stock)
			renameOldMetrics(p.Magpie)
		}
	}
	return r, nil
}

// renameOldMetrics converts the metric names in a file from release 0.1.0.
func renameOldMetrics(result measure.Result) {
	for name, value := range result {
		if prefix, isOld := strings.CutSuffix(name, "neediest_per_s"); isOld {
			delete(result, name)
			result[prefix+"min_conn_per_s"] = value
		}
	}
}

func (r *results) of(run run) []pair { return r.Runs[run.String()] }

func (r *results) add(run run, pairs []pair) error {
	r.Runs[run.String()] = pairs
	if r.file == "" {
		return nil
	}
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return report.WriteFile(r.file, text)
}

func (r run) String() string { return r.workload + " " + string(r.cpus) }
