package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/magpie-sched/magpie/internal/harm"
)

// A job is one program to check. The spec of a file has no parts.
type job struct {
	harm.Case
	spec harm.Spec
}

// runJobs continues after a job fails, and prints its error.
func runJobs(ctx context.Context, backend harm.Backend, jobs []job, workers int, totals *summary) error {
	var group errgroup.Group
	var mutex sync.Mutex
	failureCount := 0
	group.SetLimit(workers)
	for _, j := range jobs {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			var output strings.Builder
			losses, err := j.check(ctx, backend, &output)
			mutex.Lock()
			defer mutex.Unlock()
			if fmt.Print(output.String()); err == nil {
				totals.addProgram(j.spec.TemplateNames(), losses)
			} else if ctx.Err() == nil {
				failureCount++
				fmt.Printf("%-9s P=%-2d error: %v\n", j.Name, j.Procs, err)
			}
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil || failureCount == 0 {
		return err
	}
	return fmt.Errorf("%d of %d programs could not be checked", failureCount, len(jobs))
}

func (j job) check(ctx context.Context, backend harm.Backend, output *strings.Builder) ([]harm.Loss, error) {
	losses, err := harm.FindLosses(ctx, backend, j.Case)
	if len(losses) == 0 {
		return nil, err
	}
	output.WriteString(j.formatLosses(losses))
	if *shrinkLosses && len(j.spec.Parts) > 0 {
		j.spec, err = harm.Shrink(j.spec, func(s harm.Spec) (bool, error) { return harm.HasLoss(ctx, backend, s.Case(), losses[0]) })
		if err != nil {
			return nil, err
		}
		j.Case = j.spec.Case()
		j.Name += "-shrunk"
		remaining, err := harm.FindLosses(ctx, backend, j.Case)
		if err != nil {
			return nil, err
		}
		output.WriteString(j.formatLosses(remaining))
		if *outputDirectory == "" {
			output.WriteString(j.Text)
		}
	}
	if *outputDirectory == "" {
		return losses, nil
	}
	if err := os.MkdirAll(*outputDirectory, 0o755); err != nil {
		return nil, err
	}
	return losses, os.WriteFile(filepath.Join(*outputDirectory, j.FileName()), []byte(j.Text), 0o644)
}
