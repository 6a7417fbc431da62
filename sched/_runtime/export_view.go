package runtime

import (
	"internal/runtime/atomic"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
	"github.com/magpie-sched/magpie/sched/settings"
)

// These take no lock, so two values may be of slightly different moments.

// magpieDescribeProcess leaves the Ps' parts to be added by magpieDescribePs.
func magpieDescribeProcess(out *export.Process, isIdle bool, now int64) {
	out.Updated, out.Resting = now, uint64(bool2int(isIdle))
	out.GOMAXPROCS, out.Slice = int64(gomaxprocs), magpieScheduler.GetSlice(magpieThread)

	out.IdleGoroutines = int64(sched.gFree.stack.size + sched.gFree.noStack.size)
	out.GlobalQueue = int64(sched.runq.size) + int64(magpieScheduler.GetHeldCount())
	out.Runnable = out.GlobalQueue
	out.Threads = int64(mcount()) - int64(extraMInUse.Load()) - int64(extraMLength.Load())
	out.IdleThreads = int64(sched.nmidle)

	out.StackBytes, out.HeapBytes = int64(memstats.stacks_sys.load()), int64(gcController.heapLive.Load())
	for i := range memstats.heapStats.stats {
		out.StackBytes += atomic.Loadint64(&memstats.heapStats.stats[i].inStacks)
	}
	out.GCPhase, out.GCCycles, out.GCPaused = magpieGetGCPhase(), uint64(memstats.numgc), int64(memstats.pause_total_ns)

	out.Delay, out.ShortDelay, out.GCPauses = export.Histogram{}, export.Histogram{}, export.Histogram{}
	magpieAddTimes(&out.Delay, &sched.timeToRun)
	magpieAddTimes(&out.GCPauses, &sched.stwTotalTimeGC)
}

func magpieGetGCPhase() export.GCPhase {
	switch {
	case gcphase == _GCmark:
		return export.GCMark
	case gcphase == _GCmarktermination:
		return export.GCMarkTermination
	case memstats.numgc != 0 && !isSweepDone():
		return export.GCSweep
	}
	return export.GCOff
}

func magpieAddTimes(sum *export.Histogram, h *timeHistogram) {
	// This does not compile if Go changes the number of its buckets.
	var counts *[len(export.Histogram{}) - 1]atomic.Uint64 = &h.counts //nolint:staticcheck // The type is the check.
	for i := range counts {
		sum[i] += counts[i].Load()
	}
	sum[len(counts)] += h.overflow.Load()
}

// magpieDescribePs lists up to capacity Ps, and returns how many. The totals include
// all that there have ever been.
func magpieDescribePs(image *export.Image, capacity int, now int64) (listed int) {
	process := &image.Process
	for key := range counters.Count {
		image.Totals[key].Value = int64(magpieScheduler.GetSharedCount(magpieThread, key))
	}
	for p := magpieScheduler.GetFirstProc(magpieThread); p != nil; p = p.GetNextProc(magpieThread) {
		pp := p.Handle().ptr()
		counts, proc := p.Counts, magpieDescribeP(pp, now)
		counts[counters.Preemptions] = p.GetCount(magpieThread, counters.Preemptions)
		for key, count := range &counts {
			image.Totals[key].Value += int64(count)
		}
		magpieAddTimes(&process.ShortDelay, &pp.magpie.shortLatency)
		process.IdleGoroutines += int64(pp.gFree.size)
		process.Runnable += proc.Queue
		if proc.State == export.Running {
			process.SeenRunning++
			process.SeenHogged += uint64(bool2int(proc.Lane >= export.LongLane))
		}
		if listed < capacity {
			image.Procs[listed].Proc, image.Procs[listed].Counts = proc, counts
			listed++
		}
	}
	process.Goroutines = max(0, int64(atomic.Loaduintptr(&allglen))-process.IdleGoroutines-int64(sched.ngsys.Load()))
	return listed
}

func magpieDescribeP(pp *p, now int64) (out export.Proc) {
	p := &pp.magpie.core
	switch pp.status {
	case _Pidle, _Pdead:
		return out
	case _Pgcstop:
		out.State = export.Stopped
	default:
		out.State = export.Running
	}
	if out.Queue = int64(p.CountRunnable(magpieThread)); out.Queue != 0 {
		out.LongestWait = p.GetLongestWait(magpieThread, now)
	}
	mp := pp.m.ptr()
	if mp == nil || out.State == export.Stopped {
		return out
	}
	switch gp := mp.curg; {
	case mp.spinning:
		out.State = export.Spinning
	case pp.gcMarkWorkerMode != gcMarkWorkerNotWorker:
		out.State = export.Collecting
	case gp == nil:
	case magpieIsInSyscall(gp):
		out.State, out.Goroutine = export.InCall, gp.goid
	case p.IsRunning():
		runTime, level := p.GetRunTime(now)
		out.Goroutine, out.Used = gp.goid, gp.magpie.task.Burst+runTime
		out.Lane = magpieGetLane(level, out.Used)
	}
	return out
}

func magpieGetLane(level core.Level, used int64) uint64 {
	switch slice := magpieSettings.Of[settings.Slice]; {
	case level == core.Background:
		return export.BackgroundLane
	case used >= max(slice, magpieSettings.Of[settings.MaxSlice]):
		return export.BatchLane
	case used >= 5*slice:
		return export.LongLane
	case used >= slice:
		return export.MediumLane
	case level == core.Short:
		return export.ShortLane
	case level == core.Tree:
		return export.NestedLane
	}
	return export.BurstLane
}
