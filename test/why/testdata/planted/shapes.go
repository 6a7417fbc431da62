package main

import (
	"crypto/sha256"
	"runtime"
	"sync"
	"syscall"
	"time"
)

// Each shape starts goroutines that run until the program ends.
var shapes = map[string]func(){
	"hog-spin":       func() { repeat(6, spin); repeat(4, tick) },
	"hog-library":    func() { repeat(5, digest); repeat(4, tick) },
	"hog-per-p":      func() { repeat(2, spin); repeat(4, tick) },
	"burst-spawn":    func() { repeat(1, fanOut); repeat(2, tick) },
	"burst-tree":     func() { repeat(1, plantTree) },
	"burst-wake":     func() { repeat(1000, listen); repeat(1, broadcast) },
	"burst-timers":   func() { repeat(1000, onTheDot) },
	"overload-sleep": func() { repeat(100, serve) },
	"overload-yield": func() { repeat(50, takeTurns) },
	"gc-allocate":    func() { keepHeap(); repeat(30, allocate) },
	"gc-forced":      func() { keepHeap(); repeat(1, forceGC); repeat(20, tick) },
	"stw-stacks":     func() { repeat(3000, park); repeat(1, dumpStacks); repeat(20, tick); repeat(1, takeTurns) },
	"stw-memstats":   func() { repeat(1, readStats); repeat(1, takeTurns) },
	"syscall-sleep":  func() { repeat(40, sleepInKernel) },
	"syscall-pipe":   func() { repeat(20, readPipe()); repeat(4, tick) },
	"locked-pair":    func() { pair(lockedEcho) },
	"locked-workers": func() { pair(lockedEcho); pair(lockedEcho); pair(lockedEcho) },
	"wakeup-timer":   func() { repeat(1, tick) },
	"wakeup-handoff": handOff,
	"healthy":        func() { repeat(50, park); repeat(2, doze) },
	"contended":      func() { repeat(4, contend); repeat(4, doze) },
	"chatter":        func() { pair(echo); pair(echo); pair(echo); pair(echo) },
}

func repeat(goroutines int, f func()) {
	for range goroutines {
		go func() {
			for {
				f()
			}
		}()
	}
}

func work(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
		continue
	}
}

func tick() { time.Sleep(time.Millisecond) }
func doze() { time.Sleep(25 * time.Millisecond) }
func park() { select {} }

func spin() {
	for start := time.Now(); time.Since(start) < time.Second; {
		continue
	}
}

var document = make([]byte, 1<<20)

func digest() {
	hash := sha256.New()
	for range 40 {
		hash.Write(document)
	}
	time.Sleep(time.Millisecond)
}

func fanOut() {
	var wg sync.WaitGroup
	for range 2000 {
		wg.Go(func() { work(20 * time.Microsecond) })
	}
	wg.Wait()
	doze()
}

func plantTree() {
	var wg sync.WaitGroup
	branch(&wg, 6)
	wg.Wait()
	doze()
}

func branch(wg *sync.WaitGroup, depth int) {
	work(10 * time.Microsecond)
	for range min(depth, 1) * 4 {
		wg.Go(func() { branch(wg, depth-1) })
	}
}

var news = sync.NewCond(new(sync.Mutex))

func listen() {
	news.L.Lock()
	news.Wait()
	news.L.Unlock()
	work(20 * time.Microsecond)
}

func broadcast() {
	time.Sleep(80 * time.Millisecond)
	news.Broadcast()
}

func onTheDot() {
	const period = 100 * time.Millisecond
	time.Sleep(time.Until(time.Now().Truncate(period).Add(period)))
	work(20 * time.Microsecond)
}

func serve() {
	work(200 * time.Microsecond)
	time.Sleep(100 * time.Microsecond)
}

func takeTurns() {
	work(100 * time.Microsecond)
	runtime.Gosched()
}

type node struct{ next *node }

var heap *node

func keepHeap() {
	for range 1 << 20 {
		heap = &node{heap}
	}
}

func allocate() {
	runtime.KeepAlive(make([]*node, 1<<15))
	runtime.Gosched()
}

func forceGC() { runtime.GC() }

var dump = make([]byte, 8<<20)

func dumpStacks() {
	runtime.Stack(dump, true)
	time.Sleep(time.Millisecond)
}

func readStats() {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
}

func sleepInKernel() {
	pause := syscall.NsecToTimeval(int64(2 * time.Millisecond))
	_, _ = syscall.Select(0, nil, nil, nil, &pause) // A signal only shortens it.
	runtime.Gosched()
}

// readPipe returns a function that reads from a pipe that Go does not poll.
func readPipe() func() {
	var ends [2]int
	check(syscall.Pipe(ends[:]))
	repeat(1, func() {
		_, _ = syscall.Write(ends[1], make([]byte, 10))
		time.Sleep(time.Millisecond)
	})
	return func() { readByte(ends[0]) }
}

func readByte(fd int) {
	_, _ = syscall.Read(fd, make([]byte, 1))
	runtime.Gosched()
}

func pair(partner func(in, out chan int)) {
	in, out := make(chan int), make(chan int)
	go partner(in, out)
	repeat(1, func() {
		for n := range 100 {
			in <- n
			<-out
		}
		runtime.Gosched() // Locked pairs can starve the global queue for minutes.
	})
}

func echo(in, out chan int) {
	for n := range in {
		out <- n
	}
}

func lockedEcho(in, out chan int) {
	runtime.LockOSThread()
	for n := range in {
		out <- n
	}
}

func handOff() {
	jobs := make(chan int)
	repeat(1, func() { <-jobs })
	repeat(1, func() { produce(jobs) })
}

func produce(jobs chan int) {
	jobs <- 1
	work(300 * time.Microsecond)
}

var lock sync.Mutex

func contend() {
	lock.Lock()
	time.Sleep(15 * time.Millisecond)
	lock.Unlock()
}
