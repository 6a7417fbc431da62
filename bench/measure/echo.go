package measure

import (
	"io"
	"net"
)

const echoMessageSize = 64

// StartEchoPeer connects to an echo server in a second process, which exits with
// this one. Each call of exchange is one round trip through Go's poller.
func StartEchoPeer() (exchange func()) {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	Check(newClientCommand("echo", listener.Addr().String()).Start())
	conn := Must(listener.Accept())
	message := make([]byte, echoMessageSize)
	return func() {
		Must(conn.Write(message))
		Must(io.ReadFull(conn, message))
	}
}

// runEchoPeer returns on any error, because the measured process exits without a shutdown.
func runEchoPeer(addr string) {
	leaveQuota()
	socket, message := Dial(addr), make([]byte, echoMessageSize)
	for {
		if _, err := io.ReadFull(socket, message); err != nil {
			return
		}
		if _, err := socket.Write(message); err != nil {
			return
		}
	}
}
