//go:build linux

package main

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"runtime"
	"syscall"
	"time"
)

// echo sends messages over loopback and back.
func echo(random *rand.Rand) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	conns, rounds, size := upTo(random, 6), upTo(random, 20), upTo(random, 8000)
	serve := func(int) {
		conn := must(listener.Accept()).(*net.TCPConn)
		expect("bytes echoed", must(io.CopyN(conn, conn, int64(rounds*size))), int64(rounds*size))
		must(io.Copy(io.Discard, conn)) // until the client closes
		check(conn.SetLinger(0))        // a long run would use up the ports in TIME_WAIT
		check(conn.Close())
	}
	call := func(int) {
		conn := must(net.Dial("tcp", listener.Addr().String()))
		reply := make([]byte, size)
		for round := range rounds {
			message := bytes.Repeat([]byte{byte(round)}, size)
			must(conn.Write(message))
			must(io.ReadFull(conn, reply))
			expect("an echo matches", bytes.Equal(reply, message), true)
		}
		check(conn.Close())
	}
	both(func() { together(conns, serve) }, func() { together(conns, call) })
	check(listener.Close())
}

// blockInSyscalls mixes calls that return at once, soon, and only after
// another goroutine has had the caller's P.
func blockInSyscalls(random *rand.Rand) {
	nap := syscall.NsecToTimespec(int64(within(random, 300*time.Microsecond)))
	together(upTo(random, 12), func(i int) {
		var pipe [2]int
		check(syscall.Pipe(pipe[:]))
		got := []byte{0}
		both(func() {
			left := nap
			restart(func() (int, error) { return 0, syscall.Nanosleep(&left, &left) })
			restart(func() (int, error) { return syscall.Write(pipe[1], []byte{byte(i + 1)}) })
		}, func() {
			restart(func() (int, error) { return syscall.Read(pipe[0], got) })
		})
		expect("byte through a pipe", got[0], byte(i+1))
		check(errors.Join(syscall.Close(pipe[0]), syscall.Close(pipe[1])))
	})
}

// restart repeats a system call for as long as signals interrupt it.
func restart(call func() (int, error)) {
	for {
		if _, err := call(); !errors.Is(err, syscall.EINTR) {
			check(err)
			return
		}
	}
}

// lockThreads checks that a locked goroutine keeps its thread however it waits.
// Some exit while locked, which ends the thread.
func lockThreads(random *rand.Rand) {
	n := upTo(random, 30)
	together(upTo(random, 4), func(i int) {
		runtime.LockOSThread()
		if i%2 == 0 {
			defer runtime.UnlockOSThread()
		}
		thread, values := syscall.Gettid(), make(chan int)
		go sendBelow(n, values)
		for v := range values {
			switch v % 8 {
			case 1:
				runtime.Gosched()
			case 2:
				sleepAtLeast(time.Microsecond)
			}
			expect("a locked goroutine's thread", syscall.Gettid(), thread)
		}
	})
}
