// Package counters names what each P counts. The totals appear in
// runtime/metrics.
//
// It is bundled into packages runtime and runtime/metrics, so it imports and
// allocates nothing.
package counters

// A Key names a counter, and indexes Table.
type Key uint8

// The counters.
const (
	FromNext Key = iota
	FromLocal
	FromGlobal
	FromPoller
	FromSteal
	Searches
	SearchTime
	Probes
	Hits
	Moved
	LostRaces
	RefusedReserved
	RefusedPause
	Rebalanced
	Overflows
	Promotions
	Preemptions
	Signals
	Demotions
	BackPressure
	OverrunResumes
	GCYields
	BriefSlices
	OverrunSlices
	Wakeups
	UselessWakeups
	HandOffs
	LateHandOffs
	SpinTime
	LockedSpins
	SyscallReleases
	SyscallRetakes
	PoolHits
	PoolMisses
	PreallocatedStacks
	DeferredShrinks
	Polls
	Polled
	MonitorScans
	Pins
	NearestHits
	CacheSteals
	NodeSteals
	RemoteSteals
	NearWakeups
	NearThreads
	PlacedBytes
	RefusedPlacements
	ProcsRaised
	ProcsLowered
	CappedSteals
	ChosenHits
	HintHits
	StaleHints
	RefusedWindow
	RefusedImbalance
	RefusedMarking
	RefusedSweeping
	RefusedReserve
	FallbackSteals
	MarkingSteals
	GlobalSpills
	ReservedPs
	QuotaHolds
	QuotaHeldTime
	Saturations
	MonitorVisits
	SharePromotions
	Count
)

// Refusals are the reasons for which a thief leaves work.
var Refusals = [...]Key{RefusedReserved, RefusedPause, RefusedWindow, RefusedImbalance, RefusedMarking, RefusedSweeping, RefusedReserve}

// A Counter is one row of the table. If its unit is seconds, it is kept in
// nanoseconds.
type Counter struct{ Name, Doc string }

// InSeconds reports whether the counter measures time.
func (c Counter) InSeconds() bool {
	const unit = ":seconds"
	return c.Name[len(c.Name)-len(unit):] == unit
}

// Table describes the counters.
var Table = [Count]Counter{
	FromNext:           {"/magpie/dispatch/next:goroutines", "Goroutines that ran straight after the one that woke or started them."},
	FromLocal:          {"/magpie/dispatch/local:goroutines", "Goroutines that ran from their P's own queues."},
	FromGlobal:         {"/magpie/dispatch/global:goroutines", "Goroutines that ran from the global queue, or straight from a system call."},
	FromPoller:         {"/magpie/dispatch/poller:goroutines", "Goroutines that ran on the P whose poll found them ready."},
	FromSteal:          {"/magpie/dispatch/steal:goroutines", "Goroutines that ran after a P took them from another."},
	Searches:           {"/magpie/steal/searches:events", "Times that a P with no work searched the others."},
	SearchTime:         {"/magpie/steal/time:seconds", "Time spent in those searches."},
	Probes:             {"/magpie/steal/probes:events", "Checks of one other P during a search."},
	Hits:               {"/magpie/steal/hits:events", "Probes that took work. Each ends its search."},
	Moved:              {"/magpie/steal/moved:goroutines", "Goroutines that those probes took."},
	LostRaces:          {"/magpie/steal/lost-races:events", "Times that a probe saw work and someone else took it first."},
	RefusedReserved:    {"/magpie/steal/refused/hand-off:events", "Probes that left work because its own P was predicted to get to it first."},
	RefusedPause:       {"/magpie/steal/refused/too-brief:events", "New goroutines that were kept from thieves because they were predicted to be too brief to move."},
	Rebalanced:         {"/magpie/steal/rebalanced:goroutines", "Goroutines that were moved off a P that did not yield, or to one that had only background work."},
	Overflows:          {"/magpie/queue/overflows:goroutines", "Goroutines that left a full queue for the global queue or an overflow list."},
	Promotions:         {"/magpie/queue/dug-out:goroutines", "Goroutines of a spawn tree that ran ahead of newer ones because of their age."},
	Preemptions:        {"/magpie/preempt/requests:events", "Times that the monitor asked a goroutine to yield to one that waited."},
	Signals:            {"/magpie/preempt/signals:events", "Those requests that came with a signal."},
	Demotions:          {"/magpie/preempt/demotions:events", "Times that a goroutine used up its time slice and went behind other work."},
	BackPressure:       {"/magpie/preempt/back-pressure:events", "Times that a goroutine yielded to the ones that it was starting."},
	OverrunResumes:     {"/magpie/preempt/lock-stalls:events", "Times that short work which had proved long, and might hold a lock, kept its position when preempted."},
	GCYields:           {"/magpie/preempt/gc-yields:events", "Times that a garbage collection worker was held back for short work."},
	BriefSlices:        {"/magpie/short/brief:events", "Time slices of short work that ended within the slice setting."},
	OverrunSlices:      {"/magpie/short/overran:events", "Time slices of short work that did not."},
	Wakeups:            {"/magpie/wake/threads:events", "Times that a thread was woken or created to search for work."},
	UselessWakeups:     {"/magpie/wake/useless:events", "Those wake-ups after which the thread found none."},
	HandOffs:           {"/magpie/wake/hand-offs:events", "Wake-ups saved because the waker was expected to block."},
	LateHandOffs:       {"/magpie/wake/late-hand-offs:events", "Times that it ran on, and the monitor woke a thread after all."},
	SpinTime:           {"/magpie/spin/time:seconds", "Time spent in searches that found nothing, and spinning for locked threads."},
	LockedSpins:        {"/magpie/spin/locked-switches:events", "Switches to or from a locked thread that needed no sleep."},
	SyscallReleases:    {"/magpie/syscall/released:events", "System and cgo calls that gave up their P at once."},
	SyscallRetakes:     {"/magpie/syscall/retaken:events", "System and cgo calls whose P the monitor took."},
	PoolHits:           {"/magpie/pool/hits:goroutines", "New goroutines that reused one from their P's pool."},
	PoolMisses:         {"/magpie/pool/misses:goroutines", "New goroutines that found their P's pool empty."},
	PreallocatedStacks: {"/magpie/pool/stack-loans:goroutines", "New goroutines that started on a large stack."},
	DeferredShrinks:    {"/magpie/pool/spared-stacks:goroutines", "Times that a collection left a stack unshrunk because its goroutine had just run."},
	Polls:              {"/magpie/poll/batches:events", "Network polls that made goroutines runnable."},
	Polled:             {"/magpie/poll/ready:goroutines", "Goroutines that those polls made runnable."},
	MonitorScans:       {"/magpie/monitor/looks:events", "Times that the monitor thread woke."},
	MonitorVisits:      {"/magpie/monitor/visits:events", "Times that it inspected one P."},
	SharePromotions:    {"/magpie/queue/promoted:goroutines", "CPU-bound goroutines that moved to the front of the global queue because such work had less than its share."},
	Saturations:        {"/magpie/short/saturations:events", "Times that short work exceeded its budget, and a P returned to stock Go's order."},

	Pins:              {"/magpie/numa/pins:events", "Times that a thread was pinned to the node of its P."},
	NearestHits:       {"/magpie/numa/steal/nearest:events", "Steals from the nearest P that had work."},
	CacheSteals:       {"/magpie/numa/steal/same-cache:events", "Steals under numa, busy Ps' included, within a node and a last-level cache."},
	NodeSteals:        {"/magpie/numa/steal/same-node:events", "Those between two caches of a node."},
	RemoteSteals:      {"/magpie/numa/steal/other-node:events", "Those between nodes."},
	NearWakeups:       {"/magpie/numa/near-procs:events", "Times that an idle P was taken ahead of others because it is on the caller's node."},
	NearThreads:       {"/magpie/numa/near-threads:events", "Times that an idle thread was woken ahead of others because it is on its P's node."},
	PlacedBytes:       {"/magpie/numa/placed:bytes", "Heap and stack addresses that were made to prefer a node."},
	RefusedPlacements: {"/magpie/numa/refused:events", "Calls to place threads or memory that the kernel refused."},
	ProcsRaised:       {"/magpie/procs/raised:events", "Times that autoprocs asked for more Ps."},
	ProcsLowered:      {"/magpie/procs/lowered:events", "Times that it asked for fewer."},

	CappedSteals:     {"/magpie/steal/capped:events", "Steals that were limited to less than half a queue by the steal setting."},
	ChosenHits:       {"/magpie/steal/chosen:events", "Steals from a P that the victim setting chose."},
	HintHits:         {"/magpie/steal/hinted:events", "Steals from the P that the hint named."},
	StaleHints:       {"/magpie/steal/stale-hints:events", "Hints that were ignored for their age."},
	RefusedWindow:    {"/magpie/steal/refused/window:events", "Probes that saw only goroutines outside the window."},
	RefusedImbalance: {"/magpie/steal/refused/balanced:events", "Probes that left work because the queues were even enough."},
	RefusedMarking:   {"/magpie/steal/refused/marking:events", "Probes that left work because the collector was marking."},
	RefusedSweeping:  {"/magpie/steal/refused/sweeping:events", "Probes that left work to keep to the rate allowed while the collector sweeps."},
	RefusedReserve:   {"/magpie/steal/refused/reserve:events", "Probes that left work because one of the two Ps was kept for the collector."},
	FallbackSteals:   {"/magpie/steal/backstop:events", "Steals that the monitor allowed because refusals had left a P idle beside work."},
	MarkingSteals:    {"/magpie/steal/while-marking:events", "Other steals, busy Ps' included, while the collector was marking."},
	GlobalSpills:     {"/magpie/queue/spilled:goroutines", "Goroutines that globalfirst sent to the global queue."},
	ReservedPs:       {"/magpie/gc/reserved:events", "Times that a P was kept for the collector."},
	QuotaHolds:       {"/magpie/quota/holds:events", "Times that long work was held back to stay within the CPU quota."},
	QuotaHeldTime:    {"/magpie/quota/held:seconds", "Time for which it was held."},
}

// The metrics that are not plain totals, which index Others. All but Slice are
// histograms.
const (
	Slice = iota
	Delay
	StealSize
	PollSize
	OtherCount
)

// Others describes them.
var Others = [OtherCount]Counter{
	Slice:     {"/magpie/preempt/slice:seconds", "How long a goroutine can now keep short work waiting on the first P: slice, or maxslice while that P is saturated."},
	Delay:     {"/magpie/short/delay:seconds", "Distribution of the time from runnable to running, for a sample of short work."},
	StealSize: {"/magpie/steal/size:goroutines", "Distribution of the number of goroutines that one steal took, busy Ps' included."},
	PollSize:  {"/magpie/poll/batch-size:goroutines", "Distribution of the number of goroutines that one network poll made runnable."},
}
