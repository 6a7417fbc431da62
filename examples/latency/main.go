//go:build linux

// Latency shows how long trivial requests wait in a server whose CPUs are busy
// with batch work, on stock scheduling and on Magpie's:
//
//	magpie run ./examples/latency
//
// The server is an ordinary Go program that knows nothing of Magpie. It runs
// twice as a child process, first with MAGPIE=off. This process is the client.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime/metrics"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// An outcome is what one run of the server achieved.
type outcome struct {
	latencies []time.Duration // sorted
	batchRate float64
}

func main() {
	log.SetFlags(0)
	if slices.Equal(os.Args[1:], []string{"serve"}) {
		serve()
		return
	}
	if !slices.ContainsFunc(metrics.All(), func(d metrics.Description) bool { return strings.HasPrefix(d.Name, "/magpie/") }) {
		log.Fatal("This binary was built without Magpie. Try: go run ./cmd/magpie run ./examples/latency")
	}
	fmt.Printf("An HTTP server answers %d requests a second for %v, beside %d CPU-bound goroutines per CPU.\n", requestRate, loadTime, hogsPerCPU)
	fmt.Print("The stock column is the same binary, run with MAGPIE=off.\n\n")
	report(try("off"), try(os.Getenv("MAGPIE")))
}

// try starts the server with the given MAGPIE settings, and puts load on it.
func try(settings string) outcome {
	server := exec.Command(must(os.Executable()), "serve")
	server.Env, server.Stderr = append(os.Environ(), "MAGPIE="+settings), os.Stderr
	lifeline, said := must(server.StdinPipe()), bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())

	var o outcome
	var port int
	must(fmt.Fscanln(said, &port))
	o.latencies = sendLoad(port)
	check(lifeline.Close())
	must(fmt.Fscanln(said, &o.batchRate))
	check(server.Wait())
	return o
}

func report(stock, magpie outcome) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 3, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "\tstock\tMagpie\tgain\t\n")
	for _, row := range []struct {
		name    string
		percent int
	}{{"median latency", 50}, {"p99 latency", 99}, {"longest wait", 100}} {
		s, m := stock.milliseconds(row.percent), magpie.milliseconds(row.percent)
		fmt.Fprintf(table, "%s\t%.2f ms\t%.2f ms\t%.1fx\t\n", row.name, s, m, s/m)
	}
	fmt.Fprintf(table, "batch work\t%.0f MB/s\t%.0f MB/s\t%.2fx\t\n", stock.batchRate, magpie.batchRate, magpie.batchRate/stock.batchRate)
	check(table.Flush())
}

func (o outcome) milliseconds(percentile int) float64 {
	return o.latencies[(len(o.latencies)-1)*percentile/100].Seconds() * 1e3
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
