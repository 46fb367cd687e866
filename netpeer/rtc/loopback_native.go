//go:build !js

package rtc

import (
	"net"

	"github.com/pion/transport/v5"
)

// A fencedNet lets loopback sockets send only to loopback. pion would otherwise try one against
// every address of a peer on this machine. Firefox answers such a check but refuses the path,
// so pion would choose a path that never opens.
type fencedNet struct{ transport.Net }

func (n fencedNet) ListenUDP(network string, local *net.UDPAddr) (transport.UDPConn, error) {
	socket, err := n.Net.ListenUDP(network, local)
	if err != nil || local == nil || !local.IP.IsLoopback() {
		return socket, err
	}
	return fencedSocket{socket}, nil
}

type fencedSocket struct{ transport.UDPConn }

func (s fencedSocket) WriteTo(data []byte, to net.Addr) (int, error) {
	if peer, ok := to.(*net.UDPAddr); ok && !peer.IP.IsLoopback() {
		return len(data), nil
	}
	return s.UDPConn.WriteTo(data, to)
}
