package server

import (
	"errors"
	"net"
	"strings"
	"sync"
)

// A listener has a UDP socket beside its TCP one.
type listener struct {
	net.Listener
	udp *net.UDPConn
}

// Listen opens one HOST:PORT for both TCP and UDP. Port 0 picks one that is free for both.
func Listen(address string) (net.Listener, error) {
	for tries := 1; ; tries++ {
		tcp, err := net.Listen("tcp", address)
		if err != nil {
			return nil, err
		}
		udp, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(tcp.Addr().(*net.TCPAddr).AddrPort()))
		if err == nil {
			return &listener{tcp, udp}, nil
		}
		if _ = tcp.Close(); tries == 20 || !strings.HasSuffix(address, ":0") { // nothing was accepted
			return nil, err
		}
	}
}

func (l *listener) Close() error { return errors.Join(l.Listener.Close(), l.udp.Close()) }

// spareSockets lets a full server say that it is full, instead of hanging up.
const spareSockets = 64

// mostConnections is how many may be open for so many players. A native peer has two for a
// moment, since it asks for QUIC over a WebSocket.
func mostConnections(players int) int { return 2*players + spareSockets }

// A limitedListener hangs up on connections beyond a number. Leaving them in the
// kernel's queue would keep their players waiting without a word.
type limitedListener struct {
	net.Listener
	slots     chan struct{}
	addresses *addresses
}

func (s *Server) limit(l net.Listener) net.Listener {
	return limitedListener{l, make(chan struct{}, s.config.MaxConnections+spareSockets), s.addresses}
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		from := originOf(conn.RemoteAddr())
		if l.addresses.openSocket(from) {
			select {
			case l.slots <- struct{}{}:
				return &limitedConn{conn, sync.OnceFunc(func() {
					<-l.slots
					l.addresses.closeSocket(from)
				})}, nil
			default:
			}
		}
		l.addresses.closeSocket(from)
		_ = conn.Close() // nothing was written
	}
}

type limitedConn struct {
	net.Conn
	freeSlot func()
}

func (c *limitedConn) Close() error {
	c.freeSlot()
	return c.Conn.Close()
}
