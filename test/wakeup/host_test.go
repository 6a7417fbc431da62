package wakeup

import (
	"math/bits"
	"unsafe"

	"github.com/magpie-sched/magpie/internal/explore"
	"github.com/magpie-sched/magpie/sched/host"
)

// A machine is an M, and implements host.Thread. A method that no scenario should
// reach is left to the nil interface in explore.Thread, and panics.
type machine struct {
	*explore.Thread
	*system
	*machineState
	search    *search
	isMonitor bool
}

// A machineState is the part of an M that outlasts one step of its loop.
type machineState struct {
	note        host.Word // see startMachine
	p           host.P
	g           host.G
	isSpinning  bool
	isSpinBound bool // it spins only on request, as when many threads do
}

func (m *machine) GetTask(g host.G) unsafe.Pointer {
	task := &m.goroutines[g].task
	m.ObserveBytes(unsafe.Slice((*byte)(unsafe.Pointer(task)), unsafe.Sizeof(*task)))
	return unsafe.Pointer(task)
}

func (m *machine) GetLink(g host.G) *host.G {
	link := &m.goroutines[g].link
	m.Observe(uint64(*link))
	return link
}

// Lock observes what the mutex guards. In core, that is the word before it and up
// to three after it.
func (m *machine) Lock(mutex *host.Mutex) {
	m.Thread.Lock(mutex)
	m.ObserveBytes(unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(mutex), -8)), 5*8))
}

func (m *machine) Random() uint32       { return 0 }
func (m *machine) ShouldShuffle() bool  { return false }
func (m *machine) Throw(message string) { panic(message) }
func (m *machine) GetMarkCycle() int64  { return 0 }
func (m *machine) Now() int64           { return m.now }
func (m *machine) Sleep(int64)          {}

func (m *machine) GetProc(p host.P) unsafe.Pointer { return unsafe.Pointer(&m.getProc(p).core) }
func (m *machine) GetProcAt(index int) host.P      { return host.P(index + 1) }
func (m *machine) GetProcCount() int               { return m.search.procCount }
func (m *machine) GetIdleCount() int               { return bits.OnesCount64(uint64(m.idleMask.Load(m))) }
func (m *machine) GetSpinningCount() int           { return int(m.nmspinning.Load(m)) }
func (m *machine) IsSpinnerRequested() bool        { return m.needspinning.Load(m) != 0 }

// GetSyscallID is how the host learns of a visit: each visit to a busy P calls it.
func (m *machine) GetSyscallID(p host.P) (id int64, isInSyscall bool) {
	if visit := &m.getProc(p).visit; m.isMonitor && visit.dueAt != 0 {
		*visit = visitDeadline{m.now, m.now + maxVisitInterval}
	}
	return 0, false
}

func (m *machine) LockGlobal()          { m.Thread.Lock(&m.lock) }
func (m *machine) UnlockGlobal()        { m.Unlock(&m.lock) }
func (m *machine) GetGlobalLength() int { return int(m.globalLength.Load(m)) }

func (m *machine) PeekGlobal() host.G {
	m.Observe(uint64(m.globalHead))
	return m.globalHead
}

func (m *machine) PopGlobal() host.G {
	g := m.PeekGlobal()
	if g != 0 {
		if m.globalHead, m.goroutines[g].link = m.goroutines[g].link, 0; m.globalHead == 0 {
			m.globalTail = 0
		}
		m.globalLength.Add(m, -1)
	}
	return g
}

func (m *machine) PushGlobal(g host.G) {
	if m.goroutines[g].link = 0; m.globalHead == 0 {
		m.globalHead = g
	} else {
		m.goroutines[m.globalTail].link = g
	}
	m.globalTail = g
	m.globalLength.Add(m, 1)
}

func (m *machine) PushGlobalFront(g host.G) {
	if m.goroutines[g].link, m.globalHead = m.globalHead, g; m.globalTail == 0 {
		m.globalTail = g
	}
	m.globalLength.Add(m, 1)
}

func (m *machine) GetUnpolledSince() int64     { return m.lastpoll.Load(m) }
func (m *machine) HasNetworkWaiters() bool     { return m.search.hasNetworkWaiters }
func (m *machine) HasTimers() bool             { return m.search.hasTimers }
func (m *machine) GetNextTimer(p host.P) int64 { return m.getProc(p).timer.Load(m) }
