package calibrate

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// runWithAffinity calls runChild on a thread that is restricted to cpuCount CPUs, which child processes
// inherit. It returns the share of those CPUs' time that was neither idle nor used by a child.
func runWithAffinity(cpuCount int, runChild func() error) (interference float64, err error) {
	cpus, err := selectCPUs(cpuCount)
	if err != nil {
		return 0, err
	}
	start := time.Now()
	before, beforeErr := readIdleAndChildSeconds(cpus)
	result := make(chan error)
	go func() {
		runtime.LockOSThread() // The thread exits with the goroutine, so its affinity needs no reset.
		err := unix.SchedSetaffinity(0, cpus)
		if err == nil {
			err = runChild()
		}
		result <- err
	}()
	runErr := <-result
	after, afterErr := readIdleAndChildSeconds(cpus)
	return 1 - (after-before)/time.Since(start).Seconds()/float64(cpuCount), cmp.Or(runErr, beforeErr, afterErr)
}

func selectCPUs(cpuCount int) (*unix.CPUSet, error) {
	var allowed, selected unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return nil, err
	}
	if allowed.Count() < cpuCount {
		return nil, fmt.Errorf("%d Ps need as many CPUs, and %d are available", cpuCount, allowed.Count())
	}
	for cpu := 0; selected.Count() < cpuCount; cpu++ {
		if allowed.IsSet(cpu) {
			selected.Set(cpu)
		}
	}
	return &selected, nil
}

func readIdleAndChildSeconds(cpus *unix.CPUSet) (float64, error) {
	proc, err := procfs.NewDefaultFS()
	if err != nil {
		return 0, err
	}
	var children unix.Rusage
	stat, err := proc.Stat()
	err = cmp.Or(err, unix.Getrusage(unix.RUSAGE_CHILDREN, &children))
	seconds := float64(children.Utime.Nano()+children.Stime.Nano()) / 1e9
	for cpu, times := range stat.CPU {
		if cpus.IsSet(int(cpu)) {
			seconds += times.Idle + times.Iowait
		}
	}
	return seconds, err
}
