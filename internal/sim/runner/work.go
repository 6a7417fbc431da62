//go:build linux

package main

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"syscall"
	"unsafe"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

//go:linkname now runtime.nanotime
func now() int64

//go:linkname procPin runtime.procPin
func procPin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

var (
	roundsPerNanosecond float64
	clockTime           int64
	unlikely            uint64 = 1<<63 + 1
)

// timeWork finds how fast spin and the clock go.
func timeWork() {
	const n = 100_000
	roundsPerNanosecond = n / each(3, func() { spin(n) })
	clockTime = int64(each(1000, func() { tick() }))
}

func rounds(time int64) int64 { return int64(float64(time) * roundsPerNanosecond) }

//go:noinline
//go:nosplit
func spin(rounds int64) {
	x := uint64(rounds)
	for range rounds {
		x = x*x + x>>7
	}
	if x == unlikely { // keeps the loop, and writes no shared line
		unlikely++
	}
}

// compute goes by the clock, as a CPU's speed varies, but does not count the gaps
// in which it did not run.
func compute(time int64) {
	gap := 16 * clockTime
	for last := tick(); time > 2*clockTime; {
		at := tick()
		if at-last < gap {
			time -= at - last
		}
		last = at
	}
}

// tick has a function's entry, where a goroutine can yield.
//
//go:noinline
func tick() int64 { return now() }

// computeOutside looks to the scheduler as a cgo call does, and needs no C compiler.
//
//go:nosplit
func computeOutside(rounds int64) {
	entersyscall()
	spin(rounds)
	exitsyscall()
}

func block(time int64) {
	if time == 0 {
		syscall.Syscall(syscall.SYS_GETPPID, 0, 0, 0) //nolint:errcheck // It cannot fail.
		return
	}
	left := syscall.NsecToTimespec(time)
	for syscall.Nanosleep(&left, &left) == syscall.EINTR {
		continue
	}
}

// A connection is a timerfd. The poller takes it for a socket, and it needs no peer.
type connection struct {
	raw      syscall.RawConn
	callback func(fd uintptr) bool // tryRead, bound once to avoid an allocation for each wait
	deadline int64                 // zero once the timer is armed
	data     [8]byte
}

// connections is lock-free, so that it adds no mutex contention that the model lacks.
var connections = sync.Pool{New: func() any {
	raw, err := os.NewFile(newTimer(), "connection").SyscallConn()
	must(err)
	c := &connection{raw: raw}
	c.callback = c.tryRead
	return c
}}

func awaitNetwork(until int64) {
	c := connections.Get().(*connection)
	c.deadline = until
	must(c.raw.Read(c.callback))
	connections.Put(c)
}

// tryRead arms the timer only after the first read has failed. So even the
// shortest wait goes through the poller, as it does in the model.
func (c *connection) tryRead(fd uintptr) (done bool) {
	_, err := syscall.Read(int(fd), c.data[:])
	if !errors.Is(err, syscall.EAGAIN) && !errors.Is(err, syscall.EINTR) {
		must(err)
		return true
	}
	if c.deadline != 0 {
		setTimer(fd, c.deadline)
		c.deadline = 0
	}
	return false
}

func newTimer() uintptr {
	const monotonic = 1
	return checked(syscall.RawSyscall(syscall.SYS_TIMERFD_CREATE, monotonic, syscall.O_NONBLOCK, 0))
}

func setTimer(fd uintptr, when int64) {
	const absolute = 1
	spec := [2]syscall.Timespec{1: syscall.NsecToTimespec(when)}
	checked(syscall.RawSyscall6(syscall.SYS_TIMERFD_SETTIME, fd, absolute, uintptr(unsafe.Pointer(&spec)), 0, 0, 0))
}

func checked(result, _ uintptr, errno syscall.Errno) uintptr {
	if errno != 0 {
		must(errno)
	}
	return result
}

func allocate(bytes int64) {
	for ; bytes > 0; bytes -= int64(len(newObject())) {
		continue
	}
}

//go:noinline
func newObject() []byte { return make([]byte, 256) }

type node struct {
	next *node
	_    [56]byte
}

func buildHeap(bytes int64) []*node {
	lists := make([]*node, 1024)
	for i := range bytes / int64(unsafe.Sizeof(node{})) {
		list := &lists[i/16%1024]
		*list = &node{next: *list}
	}
	return lists
}

//go:noinline
func descend(bytes int64) byte {
	var frame [program.FrameSize - 40]byte
	if bytes > program.FrameSize {
		frame[bytes&1] = descend(bytes - program.FrameSize)
	}
	return frame[bytes&3]
}

// prepareMemory lays one random cycle through more memory than a cache holds, outside the heap.
func (r *run) prepareMemory() {
	if !slices.ContainsFunc(r.Kinds, func(k program.Kind) bool {
		return slices.ContainsFunc(k.Steps, func(s program.Step) bool { return s.Op == program.Touch && s.Mean > 0 })
	}) {
		return
	}
	const size, stride = 256 << 20, 16
	memory, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	must(err)
	r.far = unsafe.Slice((*uint32)(unsafe.Pointer(&memory[0])), size/4)
	order := rand.Perm(len(r.far) / stride)
	for i, line := range order {
		r.far[line*stride] = uint32(order[(i+1)%len(order)] * stride)
	}
}

//go:noinline
func touch(far []uint32, misses int64) (at uint32) {
	if misses > 0 {
		at = rand.Uint32N(uint32(len(far))) &^ 15
	}
	for range misses {
		at = far[at]
	}
	return at
}
