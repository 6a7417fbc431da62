package runtime

import (
	"unsafe"

	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/export"
	"github.com/magpie-sched/magpie/sched/settings"
)

// magpieExport keeps the memory that magpie top reads. The monitor fills it in
// after scans that it makes anyway, so the Ps do nothing for it, and a program
// that ends within export.Interval never touches it.
var magpieExport magpieExportState

type magpieExportState struct {
	base   uintptr // of the image, or zero if there is none
	backed uintptr // how many of its bytes have pages

	started   int64
	dueAt     int64
	early     int // how many more updates may come before dueAt
	scannedAt int64
	wasFull   bool
	fullTime  int64

	updates    uint64
	updateTime int64
}

// magpieEarlyUpdates covers the scans of one wake-up from idleness: for the
// timer, and for the dispatch.
const magpieEarlyUpdates = 2

func magpieInitExport() {
	if level := magpieSettings.Of[settings.Export]; level != 0 {
		e := &magpieExport
		e.base = magpieMapExport(unsafe.Sizeof(export.Image{}), level > 1)
		e.started = nanotime()
		e.dueAt = e.started + export.Interval
	}
}

// updateIfDue follows each scan.
//
// Invariant "export at rest": the monitor starts no long sleep on an image that
// is older than its last scan.
func (e *magpieExportState) updateIfDue(now int64) {
	if e.base == 0 {
		return
	}
	if e.wasFull {
		e.fullTime += now - e.scannedAt
	}
	e.scannedAt, e.wasFull = now, sched.npidle.Load()+sched.nmspinning.Load() == 0

	// A program that wakes too often for early updates almost always wakes again
	// by this time, so the scan that is planned here is seldom made.
	deadline := now + 2*export.Interval
	switch {
	case now >= e.dueAt:
		e.dueAt, e.early = now+export.Interval, magpieEarlyUpdates
	case magpieScheduler.GetNextScan() > deadline && e.early > 0:
		e.early--
	default:
		magpieScheduler.ScanBy(deadline)
		return
	}
	start := nanotime()
	e.update(magpieScheduler.IsIdle(), now)
	e.updates++
	e.updateTime += nanotime() - start
}

func (e *magpieExportState) update(isIdle bool, now int64) {
	image := (*export.Image)(unsafe.Pointer(e.base))
	procs := min(uintptr(gomaxprocs), export.MaxProcs)
	size := unsafe.Offsetof(image.Procs) + procs*unsafe.Sizeof(image.Procs[0])
	if size > e.backed {
		if !magpieBackExport(e.base, size) {
			return
		}
		e.backed = size
		e.writeLabels(image)
	}
	magpieDescribeProcess(&image.Process, isIdle, now)
	image.Process.FullTime, image.Process.Updates, image.Process.UpdateTime = e.fullTime, e.updates, e.updateTime
	image.Prefix.Procs = uint64(magpieDescribePs(image, int(procs), now))
	size = unsafe.Offsetof(image.Procs) + uintptr(image.Prefix.Procs)*unsafe.Sizeof(image.Procs[0])
	image.Sum = export.Checksum(unsafe.Slice(&image.Magic, size/8)[export.Summed:])
}

// writeLabels writes what never changes.
func (e *magpieExportState) writeLabels(image *export.Image) {
	for key := range settings.Count {
		image.Settings[key] = export.Labelled{Label: export.Label(settings.Table[key].Name), Value: magpieSettings.Of[key]}
	}
	for key := range counters.Count {
		image.Totals[key].Label = export.Label(counters.Table[key].Name)
	}
	copy(image.Process.Magpie[:], magpieVersion)
	image.Process.Started, image.Process.Sampling = e.started, uint64(magpieSampling)
	image.Prefix.Settings, image.Prefix.Totals = uint64(settings.Count), uint64(counters.Count)
	image.Version, image.Magic = export.Version, export.Magic
}
