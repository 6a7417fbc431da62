package model

import (
	"math"
	"testing"
)

func TestABatcherRepliesToItsWholeBatch(t *testing.T) {
	const text = `channels: {log: 16}, goroutines: {main: [go caller 10, sleep 5ms, go batcher],
batcher: [repeat 3: [recv log, repeat 3 while log: [recv log], syscall 10ms, reply, count]],
caller: [call log, done]}`
	for _, design := range Designs {
		r := mustRun(t, configure(t, text, design.Name, procs(2)))
		// The batches have 4, 4 and 2 callers, so the median is in the second.
		if batcher, caller := r.Kinds[1], r.Kinds[2]; batcher.Operations != 3 || caller.Operations != 10 || math.Abs(caller.Latency.Median-0.025) > 0.002 {
			t.Errorf("%s: got %+v", design.Name, r.Kinds)
		}
	}
}

func TestPeakMemoryCountsStacksWorkingSetsAndItems(t *testing.T) {
	const text = `channels: {q: unbounded of 1KiB}, goroutines: {
main: [repeat 2: [repeat 100: [send q], go job 4, wait, repeat 1000 while q: [recv q]]],
job: [stack 10KiB, retain 1MiB: [sleep 10ms]]}`
	const want = 2<<10 + 100<<10 + 4*(16<<10+1<<20)
	if got := mustRun(t, configure(t, text, "stock", procs(2))).PeakMemory; got != want {
		t.Errorf("got %d bytes, want %d", got, want)
	}
}

func TestQueueGrowthIgnoresBursts(t *testing.T) {
	const text = `warmup: 100ms, duration: 1s, channels: {bursty: unbounded, growing: unbounded}, goroutines: {main: [go a, go b, go c, go d],
a: [repeat forever: [request 210ms, repeat 1000: [send bursty]]], b: [repeat forever: [recv bursty, cpu 100us]],
c: [repeat forever: [request 1ms, send growing]], d: [repeat forever: [recv growing, cpu 2ms]]}`
	r := mustRun(t, configure(t, text, "stock", procs(4)))
	if bursty, growing := r.Queues[0], r.Queues[1]; bursty.Growth != 0 || bursty.Arrivals != 5000 || growing.Growth < 495 || growing.Growth > 505 {
		t.Errorf("got %+v; expected growths of 0 and 500", r.Queues)
	}
	if math.Abs(r.CPUSeconds-1.5) > 0.1 {
		t.Errorf("got %v CPU seconds, want 1.5", r.CPUSeconds)
	}
}
