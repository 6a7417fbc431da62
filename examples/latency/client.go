//go:build linux

package main

import (
	"bufio"
	"errors"
	"math/rand/v2"
	"net/http"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"time"
)

const (
	requestRate = 500
	connections = 50
	loadTime    = 3 * time.Second
)

// sendLoad returns the sorted latencies of requests that arrive at random. Each
// connection has a P to itself and waits in the kernel, so that no goroutine
// scheduler but the server's is in the figures.
func sendLoad(port int) []time.Duration {
	runtime.GOMAXPROCS(connections + 1)
	latencies := make([][]time.Duration, connections)
	start := time.Now().Add(300 * time.Millisecond) // time for all to connect
	var wg sync.WaitGroup
	for i := range latencies {
		wg.Go(func() { latencies[i] = sendOnOneConnection(port, start) })
	}
	wg.Wait()
	return slices.Sorted(slices.Values(slices.Concat(latencies...)))
}

func sendOnOneConnection(port int, start time.Time) (latencies []time.Duration) {
	socket := dialBlocking(port)
	defer socket.Close()
	replies := bufio.NewReader(socket)
	for due := start; ; {
		due = due.Add(time.Duration(rand.ExpFloat64() * connections / requestRate * float64(time.Second)))
		if due.Sub(start) > loadTime {
			return latencies
		}
		// A request that a slow answer held up has been waiting since it was due.
		from := due
		if wait := time.Until(due); wait > 0 {
			sleepInKernel(wait)
			from = time.Now()
		}
		must(socket.WriteString("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"))
		if reply := must(http.ReadResponse(replies, nil)); reply.StatusCode != http.StatusNoContent {
			check(errors.New("the server answered " + reply.Status))
		}
		latencies = append(latencies, time.Since(from))
	}
}

func dialBlocking(port int) *os.File {
	fd := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0))
	check(syscall.Connect(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}, Port: port}))
	return os.NewFile(uintptr(fd), "connection")
}

func sleepInKernel(d time.Duration) {
	left := syscall.NsecToTimespec(int64(d))
	for errors.Is(syscall.Nanosleep(&left, &left), syscall.EINTR) {
		continue
	}
}
