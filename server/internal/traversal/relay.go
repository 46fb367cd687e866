package traversal

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"time"

	"github.com/pion/turn/v5"

	"github.com/retick/retick/internal/signal"
)

// maxRelays is for one pass: a link to each other player, and their replacements.
const maxRelays = 4 * signal.MaxPlayers

// sendRate is the bytes that all the relays of one pass may send. More are lost.
var sendRate = signal.Rate{Burst: 8 << 20, PerSecond: 2 << 20}

var (
	errUDPOnly = errors.New("only UDP is relayed")
	errNoRelay = errors.New("no relay is to be had")
)

// An allocator makes relays for pion.
type allocator struct{ *Server }

func (allocator) Validate() error { return nil }

func (allocator) AllocateListener(turn.AllocateListenerConfig) (net.Listener, net.Addr, error) {
	return nil, nil, errUDPOnly
}

func (allocator) AllocateConn(turn.AllocateConnConfig) (net.Conn, error) { return nil, errUDPOnly }

func (a allocator) AllocatePacketConn(c turn.AllocateListenerConfig) (net.PacketConn, net.Addr, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	p := a.passes[c.UserID]
	if p == nil || p.relays == maxRelays || c.RequestedPort != 0 {
		return nil, nil, errNoRelay
	}
	low, count := int(a.Ports[0]), int(a.Ports[1])-int(a.Ports[0])+1
	for i, first := 0, rand.IntN(count); i < count; i++ {
		port := uint16(low + (first+i)%count)
		if a.relays[port] != nil {
			continue
		}
		if socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(a.local, port))); err == nil {
			r := &relay{UDPConn: socket, pass: p, port: uint16(socket.LocalAddr().(*net.UDPAddr).Port)}
			a.relays[r.port] = r
			p.relays++
			return r, net.UDPAddrFromAddrPort(netip.AddrPortFrom(a.Public, r.port)), nil
		}
	}
	return nil, nil, errNoRelay
}

// A relay is the socket of one allocation. At the server's own address it reaches only the relays
// of its room, and does so without leaving the machine, since few networks turn a packet around.
type relay struct {
	*net.UDPConn
	pass *Pass
	port uint16
}

// inside is the address at which relays reach one another.
func (s *Server) inside() netip.Addr {
	if s.local.IsUnspecified() {
		return netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return s.local
}

func (r *relay) WriteTo(data []byte, to net.Addr) (int, error) {
	s, peer := r.pass.server, addressOf(to)
	s.mu.Lock()
	allowed := r.pass.spent.Take(sendRate, signal.Cost(data), time.Now())
	other := s.relays[peer.Port()]
	s.mu.Unlock()
	if other != nil && peer.Addr() == s.Public {
		allowed, peer = allowed && other.pass.room == r.pass.room, netip.AddrPortFrom(s.inside(), peer.Port())
	} else {
		allowed = allowed && s.mayReach(peer.Addr())
	}
	if !allowed {
		return len(data), nil
	}
	return r.WriteToUDPAddrPort(data, peer)
}

func (r *relay) ReadFrom(into []byte) (int, net.Addr, error) {
	s := r.pass.server
	n, from, err := r.ReadFromUDPAddrPort(into)
	if from = netip.AddrPortFrom(from.Addr().Unmap(), from.Port()); from.Addr() == s.inside() {
		from = netip.AddrPortFrom(s.Public, from.Port())
	}
	return n, net.UDPAddrFromAddrPort(from), err
}

func (r *relay) Close() error {
	s := r.pass.server
	s.mu.Lock()
	if s.relays[r.port] == r {
		delete(s.relays, r.port)
		r.pass.relays--
	}
	s.mu.Unlock()
	return r.UDPConn.Close()
}

func addressOf(a net.Addr) netip.AddrPort {
	udp, _ := a.(*net.UDPAddr) // nil gives an address that leads nowhere
	return netip.AddrPortFrom(udp.AddrPort().Addr().Unmap(), udp.AddrPort().Port())
}
