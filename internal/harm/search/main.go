// Search runs generated programs on stock Go and on Magpie, and prints each loss
// that repeats. Given workload files as arguments, it runs those instead.
// It exits with status 1 if there is a loss, and 2 on an error.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/magpie-sched/magpie/internal/harm"
	"github.com/magpie-sched/magpie/internal/sim/calibrate"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/internal/sim/model"
)

var (
	firstSeed       = flag.Uint64("seed", 1, "the first seed")
	programCount    = flag.Int("count", 100, "the number of programs")
	procsRange      = flag.String("procs", "", "the number of Ps, as N or MIN-MAX (default 1-64, or 1-2 with -real)")
	settings        = flag.String("settings", "", "the value of MAGPIE")
	workerCount     = flag.Int("workers", 0, "programs to run in parallel (default GOMAXPROCS; always 1 with -real)")
	useBinaries     = flag.Bool("real", false, "run real binaries instead of the simulator")
	magpiePath      = flag.String("magpie", "", "with -real, the magpie command (default: build this module's)")
	runTime         = flag.Duration("runtime", 600*time.Millisecond, "with -real, the length of each run; 0 uses the workload's")
	control         = flag.Bool("control", false, "simulate stock against stock with other run seeds, to count false positives")
	shrinkLosses    = flag.Bool("shrink", false, "shrink each program that has a loss")
	outputDirectory = flag.String("out", "", "write the workload of each program that has a loss to this directory")
	showDetails     = flag.Bool("show", false, "print the workload and per-stream figures of -seed, or of the files")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	lossCount, err := runSearch(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "search:", err)
		os.Exit(2)
	}
	os.Exit(min(lossCount, 1))
}

func runSearch(ctx context.Context) (lossCount int, err error) {
	if *useBinaries && *control {
		return 0, errors.New("-control needs the simulator: with -real, use -settings off")
	}
	simulator := harm.Simulator{Candidate: "magpie:" + *settings}
	if _, err := model.ParseScheduler(simulator.Candidate); err != nil {
		return 0, err
	}
	jobs, err := listJobs()
	if err != nil {
		return 0, err
	}
	if *control {
		simulator = harm.NewControl()
	}
	var backend harm.Backend = simulator
	workers, totals := cmp.Or(max(0, *workerCount), runtime.GOMAXPROCS(0)), newSummary()
	if *useBinaries {
		rig, err := buildBinaries(ctx)
		if err != nil {
			return 0, err
		}
		defer rig.Close()
		backend, workers = harm.Binaries{Rig: rig, Settings: *settings, RunTime: *runTime, OnComparison: totals.addComparison}, 1
	}
	if *showDetails {
		return 0, printDetails(ctx, backend, jobs)
	}
	err = runJobs(ctx, backend, jobs, workers, totals)
	totals.print()
	return totals.programsWithLoss, err
}

func listJobs() (jobs []job, err error) {
	for _, path := range flag.Args() {
		c, err := harm.ReadCase(path)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, job{Case: c})
	}
	if len(jobs) > 0 {
		return jobs, nil
	}
	text, count := cmp.Or(*procsRange, "1-64"), *programCount
	if *useBinaries {
		text = cmp.Or(*procsRange, "1-2")
	}
	low, high, _ := strings.Cut(text, "-")
	minProcs, lowErr := strconv.Atoi(low)
	maxProcs, highErr := strconv.Atoi(cmp.Or(high, low))
	if lowErr != nil || highErr != nil || minProcs < 1 || maxProcs < minProcs || maxProcs > machine.MaxCPUs {
		return nil, fmt.Errorf("-procs %q is not N or MIN-MAX from 1 to %d", text, machine.MaxCPUs)
	}
	if count < 1 {
		return nil, fmt.Errorf("-count %d is less than 1", count)
	} else if *showDetails {
		count = 1
	}
	for offset := range uint64(count) {
		spec := harm.Generate(*firstSeed+offset, minProcs, maxProcs)
		jobs = append(jobs, job{spec.Case(), spec})
	}
	return jobs, nil
}

func buildBinaries(ctx context.Context) (*calibrate.Rig, error) {
	magpie := *magpiePath
	if magpie == "" {
		directory, err := os.MkdirTemp("", "magpie-harm")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(directory)
		magpie = filepath.Join(directory, "magpie")
		if output, err := exec.CommandContext(ctx, "go", "build", "-o", magpie, "github.com/magpie-sched/magpie/cmd/magpie").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("building magpie: %w\n%s", err, output)
		}
	}
	magpie, err := filepath.Abs(magpie)
	if err != nil {
		return nil, err
	}
	return calibrate.NewRig(ctx, magpie, func(status string) { fmt.Fprintln(os.Stderr, status) })
}
