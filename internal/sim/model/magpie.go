package model

import (
	"unsafe"

	"github.com/magpie-sched/magpie/internal/sim/host"
	"github.com/magpie-sched/magpie/internal/sim/machine"
	"github.com/magpie-sched/magpie/sched/core"
	facade "github.com/magpie-sched/magpie/sched/host"
	"github.com/magpie-sched/magpie/sched/settings"
	"github.com/magpie-sched/magpie/sched/topology"
)

// magpie runs sched/core in the model. It stands where sched/_runtime does: its
// hooks call core, and a coreThread is core's host.
type magpie struct {
	*stock
	values settings.Values
	isNUMA bool

	core     *core.Scheduler
	procs    []core.P
	handles  []*g          // by handle, less one
	observer facade.Thread // costs nothing, for the model's own checks
	lineTable

	monitor                   *m
	monitorTimer, pollerTimer int64 // when each timerfd expires
	resizedAt                 int64
	stackCaches               []stackCache
}

type magpieG struct {
	handle, link facade.G
	task         core.Task
	coreStack    core.Stack
}

type magpieM struct {
	coreThread  facade.Thread
	syscall     core.Syscall
	spinBackoff core.SpinBackoff
}

func newMagpie(s *stock, values settings.Values) scheduler {
	if values.Off {
		return s
	}
	x := &magpie{stock: s, values: values, core: new(core.Scheduler)}
	x.observer = &coreThread{x: x}
	x.isNUMA = x.isOn(settings.NUMA) && s.config.Machine.Sockets > 1
	s.switchCost, s.scheduleCost, s.spawnCost = machine.MagpieSwitch, machine.MagpieSchedule, machine.MagpieSpawn
	s.globalEvery, s.pollsInTurn, s.pollBatch = 0, true, int(values.Of[settings.PollBatch])
	s.thrift = x.isOn(settings.GPool)
	return x
}

func (x *magpie) isOn(key settings.Key) bool { return x.values.Of[key] != 0 }

func (x *magpie) boot() {
	box := x.config.Machine
	x.makePs(box.Procs)
	x.procs, x.stackCaches = make([]core.P, box.Procs), make([]stackCache, box.Procs)
	x.lineTable = newLineTable(x.core, x.procs)
	x.core.Init(x.observer, &x.values, x.isNUMA)
	nodes := make([]topology.NodeShare, box.Sockets)
	for node := range nodes {
		nodes[node].CPUs = x.SocketCPUs(node)
	}
	for index := range x.procs {
		if x.isNUMA {
			node := topology.ChooseNode(nodes, 0)
			nodes[node].Procs++
			x.procs[index].Location.Node = uint16(node)
		}
		x.core.AddProc(x.observer, facade.P(index+1), index)
	}
	procCount := box.Procs
	if x.isOn(settings.AutoProcs) {
		procCount = min(procCount, x.core.GetMaxProcs(x.getProcsLimits()))
	}
	x.bootPs(procCount)
	x.main.task.Init(nil, 0, false)
	x.monitor = x.startHelper(x.runMonitor)
	x.monitor.Prompt = x.isOn(settings.Prompt)
}

// getThread returns core's view of m.
func (x *magpie) getThread(m *m) facade.Thread {
	if m.coreThread == nil {
		m.coreThread = &coreThread{x: x, m: m}
	}
	return m.coreThread
}

func (x *magpie) getCore(m *m) (*core.P, facade.Thread) { return &x.procs[m.p.id], x.getThread(m) }

func (x *magpie) toHandle(gp *g) facade.G {
	if gp == nil {
		return 0
	}
	if gp.handle == 0 {
		x.handles = append(x.handles, gp)
		gp.handle = facade.G(len(x.handles))
	}
	return gp.handle
}

func (x *magpie) toG(handle facade.G) *g {
	if handle == 0 {
		return nil
	}
	return x.handles[handle-1]
}

func (x *magpie) runMonitor(m *m) {
	for t, maintenanceAt := x.getThread(m), int64(0); ; {
		if now := x.core.Scan(t, x.core.WaitForScan(t)); now >= maintenanceAt {
			maintenanceAt = core.PlanMaintenance(now)
			m.pollIfNeglected()
			x.followDemand(m)
		}
	}
}

func (x *magpie) getProcsLimits() *core.ProcsLimits {
	box := x.config.Machine
	limits := &core.ProcsLimits{Default: box.Procs, Quota: box.QuotaTime(), Period: machine.Period, Cores: box.Cores}
	if x.isNUMA {
		limits.Nodes = box.Sockets
	}
	return limits
}

// followDemand changes the number of Ps, once a second at most.
func (x *magpie) followDemand(m *m) {
	if m.Sync(); !x.isOn(settings.AutoProcs) || m.Now()-x.resizedAt < 1e9 || x.stopping || x.gc.marking {
		return
	}
	x.resizedAt = m.Now()
	if next := min(len(x.allPs), x.core.ChooseProcCount(x.getThread(m), len(x.ps), x.getProcsLimits())); next != len(x.ps) {
		m.stopTheWorld()
		x.resize(next)
		m.startTheWorld()
	}
}

// A lineTable maps the addresses in core's state to cache lines.
type lineTable struct {
	sharedBase, procsBase  uintptr
	sharedLines, procLines []host.Line
	globalLine             host.Line // the length of the global queue
}

const (
	lineSize     = 64
	procSize     = unsafe.Sizeof(core.P{})
	linesPerProc = (procSize + lineSize - 1) / lineSize
)

func newLineTable(shared *core.Scheduler, procs []core.P) lineTable {
	return lineTable{
		sharedBase: uintptr(unsafe.Pointer(shared)), sharedLines: make([]host.Line, unsafe.Sizeof(*shared)/lineSize+1),
		procsBase: uintptr(unsafe.Pointer(&procs[0])), procLines: make([]host.Line, uintptr(len(procs))*linesPerProc),
	}
}

// findLine returns nil for a word of a goroutine, whose lines move with it as one cost.
func (l *lineTable) findLine(address *int64) (line *host.Line, isShared bool) {
	at := uintptr(unsafe.Pointer(address))
	if offset := at - l.procsBase; offset/procSize < uintptr(len(l.procLines))/linesPerProc {
		return &l.procLines[offset/procSize*linesPerProc+offset%procSize/lineSize], false
	}
	if offset := at - l.sharedBase; offset < unsafe.Sizeof(core.Scheduler{}) {
		return &l.sharedLines[offset/lineSize], true
	}
	return nil, false
}
