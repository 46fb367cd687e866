// Package traversal is the server's STUN and TURN. They answer on a UDP socket that another reads.
package traversal

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"

	"github.com/pion/logging"
	"github.com/pion/turn/v5"
)

const realm = "retick"

// Config has the settings that server.Config describes.
type Config struct {
	Public    netip.Addr
	Ports     [2]uint16
	ToPrivate bool
}

// A Server relays for the holders of its passes. Any goroutine may call its methods.
type Server struct {
	Config
	local netip.Addr   // what the relays are bound to
	own   []netip.Addr // this machine's addresses
	inlet *inlet
	turn  *turn.Server

	mu     sync.Mutex
	passes map[string]*Pass
	relays map[uint16]*relay // by port
}

// New starts a server that writes to a socket, and is given what arrives there through Take.
func New(socket *net.UDPConn, c Config) (s *Server, err error) {
	if c.Ports[0] > c.Ports[1] || c.Ports[0] == 0 && c.Ports[1] != 0 {
		return nil, fmt.Errorf("%d to %d is not a range of ports", c.Ports[0], c.Ports[1])
	}
	s = &Server{Config: c, own: ownAddresses(), inlet: newInlet(socket), passes: map[string]*Pass{}, relays: map[uint16]*relay{}}
	s.local = socket.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap()
	if s.Public = c.Public.Unmap(); !s.local.IsUnspecified() {
		s.Public = cmp.Or(s.Public, s.local)
	}
	s.Public = cmp.Or(s.Public, bestOf(s.own))
	s.turn, err = turn.NewServer(turn.ServerConfig{
		Realm:         realm,
		AuthHandler:   s.authenticate,
		LoggerFactory: &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled},
		PacketConnConfigs: []turn.PacketConnConfig{{
			PacketConn: s.inlet, RelayAddressGenerator: allocator{s},
			PermissionHandler: func(_ net.Addr, peer net.IP) bool {
				address, _ := netip.AddrFromSlice(peer)
				return address.Unmap() == s.Public || s.mayReach(address.Unmap())
			},
		}},
	})
	return s, err
}

// Take reports whether a packet is STUN's or TURN's, and if so keeps a copy. It does not block.
func (s *Server) Take(packet []byte, from net.Addr) bool {
	const cookie = "\x21\x12\xa4\x42"
	stun := len(packet) >= 20 && packet[0] < 4 && string(packet[4:8]) == cookie
	channelData := len(packet) >= 4 && packet[0]&0xc0 == 0x40 && packet[2]&0x80 == 0
	if stun || channelData {
		s.inlet.put(packet, from)
	}
	return stun || channelData
}

// Relays returns how many are allocated.
func (s *Server) Relays() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.relays)
}

// Close ends every relay, and leaves the socket open.
func (s *Server) Close() { _ = s.turn.Close() } // the inlet's Close cannot fail
