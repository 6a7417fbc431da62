// Package measure holds what every workload needs: a main function, fixed
// units of CPU work, percentiles and a load generator.
package measure

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The runner tells a workload about its surroundings in these variables.
const (
	ClientEnv  = "BENCH_CLIENT"  // the stock-built load generator
	SubjectEnv = "BENCH_SUBJECT" // the real program under test
	CPUsEnv    = "BENCH_CPUS"    // a Layout
	SoakEnv    = "BENCH_SOAK"    // how long a soak lasts
)

// Result maps a metric to its value. Names ending in _per_s or _share are
// better when higher, all others when lower.
type Result map[string]float64

// Main runs the workload named on the command line and prints its Result. It
// adds the wall time, CPU time and peak memory of this process, unless the
// workload gave those of another. With -list it prints the names.
func Main(workloads map[string]func(Result)) {
	log.SetFlags(0)
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "client":
		runClient(args[1])
	case len(args) == 2 && args[0] == "echo":
		runEchoPeer(args[1])
	case len(args) == 1 && args[0] == "-list":
		fmt.Println(strings.Join(slices.Sorted(maps.Keys(workloads)), "\n"))
	case len(args) == 1 && workloads[args[0]] != nil:
		Check(json.NewEncoder(os.Stdout).Encode(run(workloads[args[0]])))
	default:
		log.Fatal("name one workload; -list shows them")
	}
}

func run(workload func(Result)) Result {
	own, start := Result{}, time.Now()
	workload(own)
	result := Result{"wall_ms": time.Since(start).Seconds() * 1e3}

	var usage syscall.Rusage
	Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	result["cpu_ms"] = float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	countThrottling(result)
	result["rss_mb"] = PeakMemoryMB(os.Getpid())
	maps.Copy(result, own)
	return result
}

// PeakMemoryMB reads VmHWM, as getrusage carries the parent's peak across exec.
func PeakMemoryMB(pid int) float64 { return Status(pid, "VmHWM") / 1024 }

// Status returns a field of a process's status file.
func Status(pid int, field string) float64 {
	return figureIn(fmt.Sprintf("/proc/%d/status", pid), field+":")
}

// figureIn returns the number that follows label in one of the kernel's files.
func figureIn(file, label string) float64 {
	match := regexp.MustCompile(label + `\s*(\d+)`).FindSubmatch(Must(os.ReadFile(file)))
	return Must(strconv.ParseFloat(string(match[1]), 64))
}

// Percentiles records the median, the 99th percentile and the largest of samples.
func (r Result) Percentiles(prefix string, samples []time.Duration) {
	slices.Sort(samples)
	for _, p := range []int{50, 99} {
		r[fmt.Sprintf("%sp%d_us", prefix, p)] = samples[len(samples)*p/100].Seconds() * 1e6
	}
	r[prefix+"max_us"] = samples[len(samples)-1].Seconds() * 1e6
}

// Check ends the run on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must is Check for a call that also returns a value.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Expect ends the run on a wrong answer.
func Expect[T comparable](got, want T) {
	if got != want {
		log.Fatalf("wrong result: got %v, want %v", got, want)
	}
}
