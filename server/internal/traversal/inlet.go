package traversal

import (
	"bytes"
	"net"
	"sync"
)

// maxUnread is how many packets may wait for pion. More are lost, as at a full socket.
const maxUnread = 1024

// An inlet is the shared socket as pion sees it: it reads only what is put in, and closes only itself.
type inlet struct {
	net.PacketConn
	packets chan packet
	closed  chan struct{}
	closing sync.Once
}

type packet struct {
	data []byte
	from net.Addr
}

func newInlet(socket net.PacketConn) *inlet {
	return &inlet{PacketConn: socket, packets: make(chan packet, maxUnread), closed: make(chan struct{})}
}

func (in *inlet) put(data []byte, from net.Addr) {
	select {
	case in.packets <- packet{bytes.Clone(data), from}:
	default:
	}
}

func (in *inlet) ReadFrom(into []byte) (int, net.Addr, error) {
	select {
	case p := <-in.packets:
		return copy(into, p.data), p.from, nil
	case <-in.closed:
		return 0, nil, net.ErrClosed
	}
}

func (in *inlet) Close() error {
	in.closing.Do(func() { close(in.closed) })
	return nil
}
