package runtime

import "github.com/magpie-sched/magpie/sched/counters"

// magpiePrintSteals follows each line of GODEBUG=schedtrace. Its values are
// totals since the process started.
func magpiePrintSteals(now int64) {
	searches, probes, hits := magpieSumCount(counters.Searches), magpieSumCount(counters.Probes), magpieSumCount(counters.Hits)
	print("STEAL ", max(0, now-starttime)/1e6, "ms:",
		" searches=", searches,
		" probes=", probes,
		" hits=", hits,
		" persearch=", 100*hits/max(1, searches), "%",
		" perprobe=", 100*hits/max(1, probes), "%",
		" moved=", magpieSumCount(counters.Moved),
		" lostraces=", magpieSumCount(counters.LostRaces),
		" refused=", magpieSumRefusals(),
		" rebalanced=", magpieSumCount(counters.Rebalanced),
		" searchtime=", magpieSumCount(counters.SearchTime)/1e3, "us\n")
}

func magpieSumRefusals() (total uint64) {
	for _, key := range counters.Refusals {
		total += magpieSumCount(key)
	}
	return total
}

// magpiePrintCrashNote ends a traceback, so that whoever reads it knows whose
// scheduler was running.
func magpiePrintCrashNote() {
	if magpieOn {
		print("\nScheduled by Magpie ", magpieVersion, ". Set MAGPIE=off to use Go's own scheduler.\n")
	} else {
		print("\nBuilt with Magpie ", magpieVersion, ", which is off.\n")
	}
}
