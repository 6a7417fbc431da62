package machine

// A Cost indexes Costs and Table.
type Cost int

// The costs.
const (
	Step Cost = iota
	Clock
	Atomic
	Probe
	Channel
	Switch
	MagpieSwitch
	Schedule
	MagpieSchedule
	Spawn
	MagpieSpawn
	NewG
	Timer
	Call
	Frame
	StackGrowth
	StackLoan
	Alloc
	Mark
	Pause
	NetIO
	Poll
	MutexSpin
	SignalCall
	WakeCall
	WakeDelay
	DeepWakeDelay
	ThreadSwitch
	ThreadStart
	Signal
	SetTimer
	LateWake
	LatePromptWake
	Line
	Migration
	SiblingLine
	FarLine
	Memory
	FarMemory
	SMTGain
	StealNear
	StealFar
	CostCount
)

// Costs prices what the model does, in the units of Table.
type Costs [CostCount]float64

// A Row describes one cost.
type Row struct {
	Name, Unit, Doc string
	Source          string // if calibration does not measure it
}

// Sources, which docs/sim.md gives in full.
const (
	coreToCore = "core-to-core"
	mlc        = "CSIT"
	fromTop    = "magpie top"
)

// Table describes the costs.
var Table = [CostCount]Row{
	Step:           {"step", "ns", "Going from one step of a workload to the next", ""},
	Clock:          {"clock", "ns", "Reading the clock", ""},
	Atomic:         {"atomic", "ns", "An atomic update of a line that is at hand", ""},
	Probe:          {"probe", "ns", "A thief's look at one P, if its lines are at hand", ""},
	Channel:        {"channel", "ns", "A channel operation that neither blocks nor wakes", ""},
	Switch:         {"switch", "ns", "Waking a goroutine, blocking and running it next", ""},
	MagpieSwitch:   {"magpie_switch", "ns", "The same on Magpie", ""},
	Schedule:       {"schedule", "ns", "A pass through the scheduler, by a yield", ""},
	MagpieSchedule: {"magpie_schedule", "ns", "The same on Magpie, which starts a time slice", ""},
	Spawn:          {"spawn", "ns", "Starting and ending a reused goroutine", ""},
	MagpieSpawn:    {"magpie_spawn", "ns", "The same on Magpie", ""},
	NewG:           {"new_g", "ns", "A new descriptor and stack, with their page faults and collections", ""},
	Timer:          {"timer", "ns", "Setting and firing a timer", ""},
	Call:           {"call", "ns", "A system call that returns at once", ""},
	Frame:          {"frame", "ns", "Calling a function with a frame of 256 bytes", ""},
	StackGrowth:    {"stack_growth", "ns/KiB", "Copying a stack that has filled", ""},
	StackLoan:      {"stack_loan", "ns", "Moving a new goroutine to a large stack, on Magpie", ""},
	Alloc:          {"alloc", "ns/KiB", "Allocating and sweeping small objects", ""},
	Mark:           {"mark", "ns/KiB", "Marking live objects", ""},
	Pause:          {"pause", "ns", "The collector's work while the world is stopped, twice a cycle", ""},
	NetIO:          {"net_io", "ns", "The system calls around one wait for the network", ""},
	Poll:           {"poll", "ns", "A poll of the network that does not wait", ""},
	MutexSpin:      {"mutex_spin", "ns", "One round of spinning for a sync.Mutex", ""},
	SignalCall:     {"signal_call", "ns", "Sending a signal to a running thread", ""},
	WakeCall:       {"wake_call", "ns", "Waking a thread on an idle CPU, for the waker", ""},
	WakeDelay:      {"wake_delay", "ns", "From the start of that call until the thread runs", ""},
	DeepWakeDelay:  {"deep_wake_delay", "ns", "The same once the CPU has been idle for 200 µs", ""},
	ThreadSwitch:   {"thread_switch", "ns", "Switching threads on one CPU", ""},
	ThreadStart:    {"thread_start", "ns", "Creating a thread", ""},
	Signal:         {"signal", "ns", "Taking a signal", ""},
	SetTimer:       {"set_timer", "ns", "Bringing a timerfd forward", ""},
	LateWake:       {"late_wake", "share", "Wake-ups on a busy CPU that wait for the kernel's tick", ""},
	LatePromptWake: {"late_prompt_wake", "share", "The same for a thread that has asked for a short slice", ""},
	Line:           {"line", "ns", "Moving a cache line between the cores of a socket", ""},
	Migration:      {"migration", "ns", "A goroutine's misses when it runs on another core; scaled by distance as a line is", ""},
	SiblingLine:    {"sibling_line", "× line", "Moving a line between the threads of a core", coreToCore},
	FarLine:        {"far_line", "× line", "Moving it between sockets", coreToCore},
	Memory:         {"memory", "ns", "A miss to the socket's own memory", mlc},
	FarMemory:      {"far_memory", "ns", "A miss to another socket's", mlc},
	SMTGain:        {"smt_gain", "share", "The work that a core's second thread adds", "SMT"},
	StealNear:      {"steal_near", "ns", "A steal within a socket; at 0, the lines that it moves", fromTop},
	StealFar:       {"steal_far", "ns", "The same across sockets", fromTop},
}
