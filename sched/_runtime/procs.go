package runtime

import (
	"internal/runtime/atomic"

	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/settings"
)

// magpieQuota is written by the monitor, for any thread that computes GOMAXPROCS.
var magpieQuota struct{ quota, period atomic.Int64 }

// magpieRecordQuota keeps the last period when the quota goes, so that a reader
// never divides by zero.
func magpieRecordQuota(quota, period int64) {
	if quota > 0 && debug.containermaxprocs > 0 {
		magpieQuota.period.Store(period)
	} else {
		quota = 0
	}
	magpieQuota.quota.Store(quota)
}

// magpieGetProcsLimits takes Go's default, which has the current affinity in it.
func magpieGetProcsLimits(stock int32) core.ProcsLimits {
	return core.ProcsLimits{
		Default: int(stock), Quota: magpieQuota.quota.Load(), Period: magpieQuota.period.Load(),
		Cores: magpieGetMachine().Cores, Nodes: magpieNodes.countWithCPUs,
	}
}

// magpieGetDefaultProcs returns the number of Ps to start with.
func magpieGetDefaultProcs(stock int32) int32 {
	if !magpieIsEnabled(settings.AutoProcs) {
		return stock
	}
	limits := magpieGetProcsLimits(stock)
	return int32(magpieScheduler.GetMaxProcs(&limits))
}

// magpieChooseProcs returns the number of Ps for the next second.
func magpieChooseProcs(current, stock int32) int32 {
	if !magpieIsEnabled(settings.AutoProcs) {
		return stock
	}
	magpieRecordQuota(magpieThread.ReadQuota())
	limits := magpieGetProcsLimits(stock)
	return int32(magpieScheduler.ChooseProcCount(magpieThread, int(current), &limits))
}
