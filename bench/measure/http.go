package measure

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
)

// A Stream is a Flow of HTTP requests for one path, in a form that can be
// handed to another process.
type Stream struct {
	Path, Prefix string
	Rate         float64
	Conns        int
	Header       string // lines that each end in CRLF
	Encoding     string // the Content-Encoding to expect; without one, the body is "ok"
}

// To aims the stream at a server.
func (s Stream) To(addr string) Flow {
	request := fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: localhost\r\n%s\r\n", s.Path, s.Header)
	return Flow{Prefix: s.Prefix, Rate: s.Rate, Conns: s.Conns, Connect: func() func() {
		socket := Dial(addr)
		replies := bufio.NewReader(socket)
		return func() {
			Must(socket.Write(request))
			s.receive(replies)
		}
	}}
}

func (s Stream) receive(replies *bufio.Reader) {
	reply := Must(http.ReadResponse(replies, nil))
	Expect(reply.StatusCode, http.StatusOK)
	Expect(reply.Header.Get("Content-Encoding"), s.Encoding)
	if s.Encoding == "" {
		Expect(string(Must(io.ReadAll(reply.Body))), "ok")
	}
	Check(reply.Body.Close()) // reads what is left
}

// Listen starts a server on loopback that calls handle with each request's
// path and answers "ok". It returns the address.
func Listen(handle func(path string)) string {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	go func() {
		Check(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			handle(req.URL.Path)
			Must(io.WriteString(w, "ok"))
		})))
	}()
	return listener.Addr().String()
}

// An order is what Send asks of its client.
type order struct {
	Addr    string
	Streams []Stream
}

// Serve answers the streams, which a second process sends, and records the
// latency that it saw.
func Serve(r Result, handle func(path string), streams ...Stream) {
	Send(r, Listen(handle), streams...)
}

// Send has a second process send the streams to addr.
func Send(r Result, addr string, streams ...Stream) {
	cmd := newClientCommand("client", string(Must(json.Marshal(order{addr, streams}))))
	Check(json.Unmarshal(Must(cmd.Output()), &r))
}

// newClientCommand prepares the stock build of this program, on the load generator's CPUs.
func newClientCommand(mode, argument string) *exec.Cmd {
	args := CurrentLayout().Client(cmp.Or(os.Getenv(ClientEnv), os.Args[0]), mode, argument)
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stderr = os.Stderr
	return cmd
}

func runClient(spec string) {
	leaveQuota()
	var o order
	Check(json.Unmarshal([]byte(spec), &o))
	var flows []Flow
	for _, s := range o.Streams {
		flows = append(flows, s.To(o.Addr))
	}
	seen := Result{}
	Generate(seen, flows...)
	Check(json.NewEncoder(os.Stdout).Encode(seen))
}
