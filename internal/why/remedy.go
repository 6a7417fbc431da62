package why

// remedies has, for each cause, what the program can change, and what Magpie
// does about it. No scheduler makes more CPU or shortens a pause.
var remedies = [NumCauses]struct{ program, magpie string }{
	CPUHog: {
		"Run fewer of these at once than GOMAXPROCS, or call runtime.Gosched in their loops.",
		"magpie build runs short work ahead of them, with no change to the code.",
	},
	Burst: {
		"Start or wake them in smaller batches, or feed a fixed number of workers.",
		"magpie build keeps other goroutines from queueing behind a burst.",
	},
	Overload: {
		program: "Add CPUs, do less work or shed load. No scheduler can remove this wait.",
	},
	GC: {
		program: "Allocate less in these functions, or collect less often with a higher GOGC or GOMEMLIMIT.",
	},
	StopTheWorld: {
		program: "Do it less often. runtime/metrics gives what ReadMemStats does without stopping the world.",
	},
	Syscall: {
		"Limit how many of these calls run at once, or use I/O that Go can poll.",
		"magpie build hands a blocked thread's P on sooner.",
	},
	LockedThread: {
		"Give a locked goroutine its work in batches, or drop runtime.LockOSThread.",
		"magpie build makes these switches cheaper.",
	},
	Wakeup: {
		program: "Hand over work in larger pieces. If single waits exceed 1 ms, the kernel is short of CPU: check the quota and other processes.",
	},
}

func (r *Report) remedy(b *Blame) string {
	remedy := remedies[b.Cause]
	if r.Healthy {
		return "None needed."
	}
	// Reordering goroutines that all compute finishes none of them sooner.
	if b.Cause == CPUHog && r.Trace != nil && b.Woken < min(0.01*b.Wait, slowShare*r.Duration) && !r.servedLate() {
		return "Only CPU-bound goroutines waited, for each other. That is harmless in a batch job; to finish sooner, add CPUs or do less work."
	}
	if remedy.magpie == "" || r.OnMagpie {
		return remedy.program
	}
	return remedy.program + " " + remedy.magpie
}
