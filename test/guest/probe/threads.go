//go:build linux && amd64

package main

import (
	"encoding/json"
	"fmt"
	"math/bits"
	"os"
	"os/exec"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/magpie-sched/magpie/test/guest/plan"
)

// threads samples the node of each P while sleeps, system calls and collections
// pass the Ps from thread to thread.
func threads() plan.Figures {
	awaitPinning()
	samples := make([][2]atomic.Int64, runtime.GOMAXPROCS(0))
	onEveryP(func() {
		for i := range 200 {
			at := here()
			samples[at.p][at.node].Add(1)
			work(20_000)
			switch {
			case i == 100:
				runtime.GC()
			case i%8 == 3:
				time.Sleep(time.Millisecond)
			case i%8 == 7:
				_ = syscall.Nanosleep(&syscall.Timespec{Nsec: 2e6}, nil) // a shorter nap will do
			}
		}
	})
	figures := plan.Figures{}
	for i := range samples {
		on, home := [2]int64{samples[i][0].Load(), samples[i][1].Load()}, 0
		if on[1] > on[0] {
			home = 1
		}
		if on[home] > 0 {
			figures[fmt.Sprint("Ps on node ", home)]++
		}
		figures["at home"] += float64(on[0] + on[1])
		figures["at home: yes"] += float64(on[home])
	}
	return figures
}

// awaitPinning waits for the monitor thread, before which nothing is pinned.
func awaitPinning() {
	for looks := []metrics.Sample{{Name: "/magpie/monitor/looks:events"}}; ; {
		time.Sleep(time.Millisecond)
		if metrics.Read(looks); looks[0].Value.Uint64() > 0 {
			runtime.Gosched()
			return
		}
	}
}

func pinned() bool { return bits.OnesCount64(affinity()) < runtime.NumCPU() }

// inherited reports what the process started with. Its main thread is locked
// during initialisation, and so still has that.
func inherited() plan.Figures { return atStart }

var atStart = plan.Figures{"affinity": float64(affinity()), "memory policy": float64(memoryPolicy())}

func children() plan.Figures {
	awaitPinning()
	count := newTally()
	onEveryP(func() {
		count.add("parent pinned", pinned())
		output, err := exec.Command(os.Args[0], "inherited").Output()
		check(err)
		var child plan.Figures
		check(json.Unmarshal(output, &child))
		count.add("same affinity", child["affinity"] == atStart["affinity"])
		count.add("same memory policy", child["memory policy"] == atStart["memory policy"])
	})
	return count.Figures
}

func replaceSelf() plan.Figures {
	if awaitPinning(); !pinned() {
		panic("the thread is not pinned")
	}
	panic(syscall.Exec(os.Args[0], []string{os.Args[0], "inherited"}, nil))
}

// locked has each goroutine lock its thread and place it, and then lose and
// regain a P many times.
func locked() plan.Figures {
	awaitPinning()
	count := newTally()
	onEveryP(func() {
		count.add("pinned before", pinned())
		runtime.LockOSThread()
		count.add("unpinned by locking", !pinned())
		const own = 0b0001_1000
		setAffinity(own)
		for range 20 {
			time.Sleep(time.Millisecond)
			count.add("left alone", affinity() == own)
		}
		runtime.UnlockOSThread()
		runtime.Gosched()
		count.add("pinned after", slices.Contains(nodeCPUs[:], affinity()))
	})
	runtime.SetDefaultGOMAXPROCS()
	count.Figures["gomaxprocs"] = float64(runtime.GOMAXPROCS(0))
	return count.Figures
}
