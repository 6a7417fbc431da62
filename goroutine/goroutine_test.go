package goroutine_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/magpie-sched/magpie/goroutine"
)

// These tests pass under go test and under magpie test.

func ExampleBackground() {
	done := make(chan struct{})
	go goroutine.Background(func() {
		defer close(done)
		fmt.Println("compacting")
	})
	<-done
	// Output: compacting
}

func TestBackgroundPassesOnAPanic(t *testing.T) {
	defer func() {
		if got := recover(); got != "full" {
			t.Errorf("recovered %v", got)
		}
	}()
	goroutine.Background(func() { panic("full") })
}

func TestCPUTimeIsAvailableOnlyOnMagpie(t *testing.T) {
	used, ok := goroutine.CPUTime()
	if ok != goroutine.OnMagpie() || ok != (used > 0) {
		t.Errorf("CPUTime() = %v, %v where OnMagpie() = %v", used, ok, goroutine.OnMagpie())
	}
}

func TestCPUTimeCountsOnlyTheCallersWork(t *testing.T) {
	if !goroutine.OnMagpie() {
		t.Skip("needs magpie test")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	const work = 50 * time.Millisecond
	before, _ := goroutine.CPUTime()
	done := make(chan time.Duration)
	go func() {
		start := time.Now()
		for used := time.Duration(0); used < work; used, _ = goroutine.CPUTime() {
			runtime.Gosched()
		}
		done <- time.Since(start)
	}()
	if took := <-done; took < work*9/10 {
		t.Errorf("a goroutine used %v of CPU in %v", work, took)
	}
	if after, _ := goroutine.CPUTime(); after <= before || after-before > work/2 {
		t.Errorf("waiting for another goroutine took the CPU time from %v to %v", before, after)
	}
}
