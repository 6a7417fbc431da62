package wakeup

import (
	"reflect"
	"unsafe"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/core"
	"github.com/magpie-sched/magpie/sched/counters"
	"github.com/magpie-sched/magpie/sched/host"
)

// A thread forgets the steps of each call that has returned, so that states merge.
// The plain fields of its P stand in for them, since the next call reads those.

type byteRange struct{ start, end uintptr }

var (
	procRanges      = appendPlainRanges(nil, reflect.TypeFor[core.P](), 0)
	schedulerRanges = appendPlainRanges(nil, reflect.TypeFor[core.Scheduler](), 0)
)

// maxPlainArraySize excludes the counters, the settings and the scratch space for
// stolen goroutines, none of which carries a decision from one call to the next.
const maxPlainArraySize = 64

// appendPlainRanges adds the fields of a value at offset that are not shared words.
func appendPlainRanges(ranges []byteRange, valueType reflect.Type, offset uintptr) []byteRange {
	switch kind := valueType.Kind(); {
	case valueType == reflect.TypeFor[host.Word](), valueType == reflect.TypeFor[host.CacheLinePad](),
		kind == reflect.Slice, kind == reflect.Array && valueType.Size() > maxPlainArraySize:
	case kind == reflect.Struct:
		for field := range valueType.Fields() {
			if field.Name != "overflow" { // a mutex guards it
				ranges = appendPlainRanges(ranges, field.Type, offset+field.Offset)
			}
		}
	case kind == reflect.Array:
		for i := range uintptr(valueType.Len()) {
			ranges = appendPlainRanges(ranges, valueType.Elem(), offset+i*valueType.Elem().Size())
		}
	case len(ranges) != 0 && offset-ranges[len(ranges)-1].end < unsafe.Sizeof(host.Word{}): // only padding is between
		ranges[len(ranges)-1].end = offset + valueType.Size()
	default:
		ranges = append(ranges, byteRange{offset, offset + valueType.Size()})
	}
	return ranges
}

func (m *machine) observeRanges(base unsafe.Pointer, ranges []byteRange) {
	for _, r := range ranges {
		m.ObserveBytes(unsafe.Slice((*byte)(unsafe.Add(base, r.start)), r.end-r.start))
	}
}

func (m *machine) observeMonitorState() {
	m.observeRanges(unsafe.Pointer(&m.scheduler), schedulerRanges)
	for p := range m.iterateProcs {
		m.observeRanges(m.GetProc(p), procRanges)
	}
}

// observeOwnedState observes the M and its P. It also moves the P's counters out of
// the state, where they would keep equivalent states apart.
func (m *machine) observeOwnedState() {
	m.ObserveBytes(unsafe.Slice((*byte)(unsafe.Pointer(&m.p)), unsafe.Sizeof(*m.machineState)-unsafe.Sizeof(m.note)))
	m.Observe(uint64(m.goroutines[m.g].actionIndex))
	if m.p == 0 {
		return
	}
	p := m.getCore()
	m.observeRanges(unsafe.Pointer(p), procRanges)
	if p.Counts != [counters.Count]uint64{} {
		for key, count := range p.Counts {
			m.search.counts[key] |= count
		}
		clear(p.Counts[:])
	}
}

func summarize[Result comparable](m *machine, call func() Result) Result {
	result := explore.Summarize(m.Thread, call)
	m.observeOwnedState()
	return result
}

func (m *machine) summarizeEffect(call func()) {
	summarize(m, func() bool { call(); return true })
}
