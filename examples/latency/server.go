//go:build linux

package main

import (
	"fmt"
	"hash/fnv"
	"io"
	"net"
	"net/http"
	"os"
	"runtime"
	"sync/atomic"
	"time"
)

const hogsPerCPU = 2

// serve prints its port, works until standard input ends, and prints how many
// megabytes a second it hashed meanwhile.
func serve() {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		check(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusNoContent)
		})))
	}()
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)

	var hashed atomic.Int64
	start := time.Now()
	for range hogsPerCPU * runtime.GOMAXPROCS(0) {
		go func() {
			hash, block := fnv.New64(), make([]byte, 64<<10)
			for {
				hashed.Add(int64(must(hash.Write(block))))
			}
		}()
	}
	must(io.Copy(io.Discard, os.Stdin))
	fmt.Println(float64(hashed.Load()) / 1e6 / time.Since(start).Seconds())
}
