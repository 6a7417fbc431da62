package measure

import (
	"math/rand"
	"net"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

const loadTime = 2 * time.Second

// A Flow is a stream of like requests. Rate is Poisson arrivals per second,
// whatever the server does; at 0 each connection sends again as soon as it is
// answered.
type Flow struct {
	Prefix string // starts the names of the flow's metrics
	Rate   float64
	Conns  int

	// Connect opens a connection. Each call of exchange sends one request on
	// it and waits for the answer.
	Connect func() (exchange func())
}

// Generate runs the flows side by side and records their latency and rate.
// Each connection has a thread and a P of its own, and blocks in the kernel,
// so that this process's Go scheduler stays out of the figures.
func Generate(r Result, flows ...Flow) {
	boundStops()
	procs := 2
	for _, f := range flows {
		procs += f.Conns
	}
	runtime.GOMAXPROCS(procs)

	var wg sync.WaitGroup
	samples := make([][][]time.Duration, len(flows)) // by flow and connection
	start := time.Now().Add(100 * time.Millisecond)
	for i, f := range flows {
		samples[i] = make([][]time.Duration, f.Conns)
		for c := range f.Conns {
			wg.Go(func() { samples[i][c] = f.drive(start, rand.New(rand.NewSource(int64(i<<16+c)))) })
		}
	}
	wg.Wait()
	elapsed := time.Since(start)
	for i, f := range flows {
		all := slices.Concat(samples[i]...)
		slowestConn := slices.MinFunc(samples[i], func(a, b []time.Duration) int { return len(a) - len(b) })
		r.Percentiles(f.Prefix, all)
		r["requests"] += float64(len(all))
		r[f.Prefix+"req_per_s"] = float64(len(all)) / elapsed.Seconds()
		r[f.Prefix+"min_conn_per_s"] = float64(len(slowestConn)) / loadTime.Seconds()
	}
}

// boundStops keeps a timer near. When stock Go stops the world it can miss a
// goroutine that is just entering a call, and then waits for the call, the next
// timer or a minute. A proxy's answer needs this process, so that call never ends.
var boundStops = sync.OnceFunc(func() {
	go func() {
		for {
			time.Sleep(10 * time.Millisecond)
		}
	}()
})

// drive times a request that a slow answer held up from when it was due.
func (f Flow) drive(start time.Time, random *rand.Rand) (samples []time.Duration) {
	exchange := f.Connect()
	for due := start; ; {
		if f.Rate > 0 {
			due = due.Add(time.Duration(random.ExpFloat64() * float64(f.Conns) / f.Rate * 1e9))
		} else if now := time.Now(); now.After(due) {
			due = now
		}
		if due.Sub(start) > loadTime {
			return samples
		}
		from := due
		if wait := time.Until(due); wait > 0 {
			Block(wait)
			from = time.Now()
		}
		exchange()
		samples = append(samples, time.Since(from))
	}
}

// Dial returns a TCP socket whose reads and writes block in the kernel.
func Dial(addr string) *os.File { return dialBlocking("tcp", addr) }

// DialUDP is Dial for UDP. A read fails after timeout, as a datagram can be lost.
func DialUDP(addr string, timeout time.Duration) *os.File {
	socket := dialBlocking("udp", addr)
	limit := syscall.NsecToTimeval(int64(timeout))
	Check(syscall.SetsockoptTimeval(int(socket.Fd()), syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &limit))
	// If Go's poller knew the descriptor, a read would wait there after the timeout.
	defer socket.Close()
	return os.NewFile(uintptr(Must(syscall.Dup(int(socket.Fd())))), addr)
}

func dialBlocking(network, addr string) *os.File {
	conn := Must(net.Dial(network, addr))
	socket := Must(conn.(interface{ File() (*os.File, error) }).File())
	Check(conn.Close())
	Check(syscall.SetNonblock(int(socket.Fd()), false))
	return socket
}
