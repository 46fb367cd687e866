package server

import (
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/net/ipv4"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
	"github.com/retick/retick/server/internal/traversal"
)

// handshakeRate is how many QUIC handshakes are begun for addresses that may be forged. Past it
// a client must first show that it receives.
var handshakeRate = signal.Rate{Burst: 200, PerSecond: 100}

// A port is the server's UDP socket, which QUIC shares with STUN and TURN.
type port struct {
	*net.UDPConn
	batches   *ipv4.PacketConn
	traversal *traversal.Server
	transport *quic.Transport
	quic      *quic.Listener

	mu         sync.Mutex
	handshakes signal.Allowance
}

func (s *Server) openPort(udp *net.UDPConn) (p *port, err error) {
	c := &s.config
	p = &port{UDPConn: udp, batches: ipv4.NewPacketConn(udp)}
	if p.traversal, err = traversal.New(udp, traversal.Config{Public: c.PublicAddress, Ports: c.TURNPorts, ToPrivate: c.TURNToPrivate}); err != nil {
		return nil, fmt.Errorf("starting TURN: %w", err)
	}
	p.transport = &quic.Transport{Conn: p, ConnectionIDGenerator: markedIDs{}, VerifySourceAddress: p.isRushed}
	secure := &tls.Config{Certificates: []tls.Certificate{s.identity.certificate}, NextProtos: []string{socket.Protocol}, SessionTicketsDisabled: true}
	if p.quic, err = p.transport.Listen(secure, quicSettings(c.Timeout)); err != nil {
		p.traversal.Close()
		return nil, fmt.Errorf("starting QUIC: %w", err)
	}
	host := ""
	if c.PublicAddress.IsValid() {
		host = c.PublicAddress.String()
	}
	address := net.JoinHostPort(host, strconv.Itoa(udp.LocalAddr().(*net.UDPAddr).Port))
	s.offer = address + " " + s.identity.fingerprint
	s.rooms.offerTraversal(p.traversal, address)
	return p, nil
}

func (p *port) close() {
	_ = p.transport.Close() // its connections have ended
	p.traversal.Close()
	_ = p.Close() // it has nothing to lose
}

func (p *port) isRushed(net.Addr) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return !p.handshakes.Take(handshakeRate, 1, time.Now())
}

// ReadBatch is how quic-go reads where it can. What is not QUIC's comes back empty.
func (p *port) ReadBatch(packets []ipv4.Message, flags int) (int, error) {
	n, err := p.batches.ReadBatch(packets, flags)
	for i := range max(n, 0) {
		if packet := &packets[i]; p.traversal.Take(packet.Buffers[0][:packet.N], packet.Addr) {
			packet.N = 0
		}
	}
	return n, err
}

// ReadFrom is how it reads elsewhere.
func (p *port) ReadFrom(packet []byte) (int, net.Addr, error) {
	n, from, err := p.UDPConn.ReadFrom(packet)
	if err == nil && p.traversal.Take(packet[:n], from) {
		n = 0
	}
	return n, from, err
}

// markedIDs tell a short QUIC packet from TURN's channel data, which begins alike: where that has
// its length, they have a number too large for one.
type markedIDs struct{}

func (markedIDs) ConnectionIDLen() int { return 8 }

func (m markedIDs) GenerateConnectionID() (quic.ConnectionID, error) {
	id := make([]byte, m.ConnectionIDLen())
	_, err := rand.Read(id)
	id[1] |= 0x80
	return quic.ConnectionIDFromBytes(id), err
}
