//go:build linux

package main

import (
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/magpie-sched/magpie/internal/sim/program"
)

// A run is the state that a program's goroutines share.
type run struct {
	*program.Program
	channels []channel
	mutexes  []sync.Mutex
	far      []uint32
	stopped  atomic.Bool
	meter
	live sync.WaitGroup // those whose parent does not wait for them
}

// A goroutine is the state of one. It lives on the goroutine's stack.
type goroutine struct {
	*run
	program.Cursor
	kind           *program.Kind
	kindIndex      int32
	children       *sync.WaitGroup
	began, request int64
	stackBytes     int64
	replies        replyAddress
	callers        []replyAddress
}

func runProgram(p *program.Program) program.Outcome {
	r := &run{Program: p, mutexes: make([]sync.Mutex, p.Mutexes)}
	for _, declared := range p.Channels {
		r.channels = append(r.channels, newChannel(declared))
	}
	r.initMeter()
	r.prepareMemory()
	heap := buildHeap(p.Heap)
	timeWork()
	runtime.GC()

	r.startInterval(p.Warmup == 0)
	r.startGoroutine(&r.live, 0, program.Cursor{Random: program.Random(p.Seed)}, now())
	if p.Warmup > 0 {
		time.Sleep(time.Duration(p.Warmup))
		r.startInterval(true)
	}
	if p.Duration > 0 {
		time.Sleep(time.Duration(p.Duration / 2))
		for i := range r.queues {
			r.queues[i].StartSecondHalf(r.channels[i].Len())
		}
		time.Sleep(time.Duration(r.from + p.Duration - now()))
	} else {
		r.live.Wait()
	}
	r.stopped.Store(true)
	runtime.KeepAlive(heap)
	return r.finishInterval()
}

// interpret is the body of every goroutine.
func (r *run) interpret(parent *sync.WaitGroup, kindIndex int32, cursor program.Cursor, began int64) {
	kind := &r.Kinds[kindIndex]
	g := goroutine{run: r, Cursor: cursor, kind: kind, kindIndex: kindIndex, began: began, stackBytes: program.MinStack}
	if kind.Joins {
		g.children = new(sync.WaitGroup)
	}
	for step := g.Next(kind.Steps); step != nil; step = g.Next(kind.Steps) {
		if r.stopped.Load() {
			select {} // Leave the CPUs to the goroutine that prints the outcome.
		}
		g.performAtSite(step)
	}
	r.addMemory(-g.stackBytes)
	parent.Done()
}

func (g *goroutine) perform(step *program.Step) {
	switch amount := step.Draw(&g.Random); step.Op {
	case program.CPU:
		compute(amount)
	case program.Spin:
		spin(rounds(amount))
	case program.Cgo:
		computeOutside(rounds(amount))
	case program.Sleep:
		g.startClock(step, now()+amount)
		time.Sleep(time.Duration(amount))
	case program.Net:
		awaitNetwork(now() + amount)
	case program.Request:
		g.awaitRequest(amount)
	case program.Syscall:
		block(amount)
	case program.Go:
		g.spawn(step)
	case program.Wait:
		g.children.Wait()
	case program.Send, program.Recv, program.Call:
		g.communicate(step)
	case program.AwaitReply:
		<-g.replies
	case program.Reply:
		g.sendReplies()
	case program.While:
		if g.channels[step.Target].Len() == 0 {
			g.Break(g.kind.Steps)
		}
	case program.Retain:
		g.addMemory(amount)
	case program.Lock:
		g.mutexes[step.Target].Lock()
	case program.Unlock:
		g.mutexes[step.Target].Unlock()
	case program.Alloc:
		allocate(amount)
	case program.Stack:
		if size := program.ComputeStackSize(amount); size > g.stackBytes {
			g.addMemory(size - g.stackBytes)
			g.stackBytes = size
		}
		descend(amount)
	case program.Touch:
		touch(g.far, amount)
	case program.Yield:
		runtime.Gosched()
	case program.LockThread:
		runtime.LockOSThread()
	case program.Begin:
		g.began = now()
	case program.Done, program.Count:
		g.count(step.Op == program.Done)
	case program.Again:
	default:
		must(errUnreal)
	}
}

var errUnreal = errors.New("gc, background and traces can only be simulated")

func (g *goroutine) startClock(step *program.Step, at int64) {
	if step.Starts {
		g.began = at
	}
}

func (g *goroutine) awaitRequest(gap int64) {
	at := now()
	if g.request == 0 {
		g.request = at
	}
	g.request += gap
	if g.began = g.request; g.request > at {
		awaitNetwork(g.request)
	}
}

func (g *goroutine) spawn(step *program.Step) {
	kind := &g.Kinds[step.Target]
	cursor, ok := g.Child(step, kind == g.kind)
	if !ok {
		return
	}
	parent, began := g.children, int64(0)
	if parent == nil {
		parent = &g.live
	}
	if kind.Early {
		began = now()
	}
	g.startGoroutine(parent, step.Target, cursor, began)
}

func (g *goroutine) count(timed bool) {
	began := g.began
	if timed {
		g.began = now()
	}
	g.recordOperation(g.kindIndex, timed, g.began-began)
}
