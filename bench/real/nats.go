package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"sync/atomic"

	"github.com/magpie-sched/magpie/bench/measure"
)

// natsBulk answers requests while one publisher sends as fast as the server reads.
func natsBulk(r measure.Result) {
	addr := freeAddress()
	loadNATS(r, addr,
		measure.Flow{Rate: 1000, Conns: 50, Connect: func() func() { return requester(addr) }},
		measure.Flow{Prefix: "heavy_", Conns: 1, Connect: func() func() { return publisher(addr) }})
}

// natsSaturate overloads the server with requests.
func natsSaturate(r measure.Result) {
	addr := freeAddress()
	loadNATS(r, addr, measure.Flow{Conns: 64, Connect: func() func() { return requester(addr) }})
}

func loadNATS(r measure.Result, addr string, flows ...measure.Flow) {
	host, port, err := net.SplitHostPort(addr)
	measure.Check(err)
	loadServer(r, subject("--addr", host, "--port", port), addr, flows...)
}

const payload = "0123456789abcdef"

var requesters atomic.Int64

// requester plays both the caller and the service, on a connection each, so
// that a request crosses the server twice and no second thread has to wake.
func requester(addr string) (exchange func()) {
	id := requesters.Add(1)
	question, answer := fmt.Sprint("question.", id), fmt.Sprint("answer.", id)
	caller, service := subscribe(addr, answer), subscribe(addr, question)
	ask, reply := publication(question), publication(answer)
	return func() {
		measure.Must(caller.socket.Write(ask))
		service.await(payload)
		measure.Must(service.socket.Write(reply))
		caller.await(payload)
	}
}

// publisher sends 2,000 messages an exchange to a subscriber that keeps up.
// Only the socket's buffer holds it back, so the server always has input.
func publisher(addr string) (exchange func()) {
	sink, source := subscribe(addr, "bulk"), subscribe(addr, "unused")
	go io.Copy(io.Discard, sink.socket) //nolint:errcheck // ends when the server is killed
	messages := bytes.Repeat(publication("bulk"), 2000)
	return func() { measure.Must(source.socket.Write(messages)) }
}

func publication(topic string) []byte {
	return fmt.Appendf(nil, "PUB %s %d\r\n%s\r\n", topic, len(payload), payload)
}

// A natsConn speaks just enough of the protocol. The usual client library
// would put its own goroutines into the figures.
type natsConn struct {
	socket *os.File
	lines  *bufio.Reader
}

// subscribe returns once the server has noted the subscription.
func subscribe(addr, topic string) natsConn {
	socket := measure.Dial(addr)
	c := natsConn{socket, bufio.NewReader(socket)}
	measure.Must(fmt.Fprintf(socket, "CONNECT {\"verbose\":false}\r\nSUB %s 1\r\nPING\r\n", topic))
	c.await("PONG")
	return c
}

// await reads up to the line want. The server's pings can go unanswered for
// minutes, far longer than a run.
func (c natsConn) await(want string) {
	for {
		line := bytes.TrimSpace(measure.Must(c.lines.ReadSlice('\n')))
		if string(line) == want {
			return
		}
		if bytes.HasPrefix(line, []byte("-ERR")) {
			log.Fatalf("nats-server said %s", line)
		}
	}
}
