package lobby

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/internal/relay"
	"github.com/retick/retick/netpeer/rtc"
)

var errPeerGone = fmt.Errorf("%w: the peer has left the room", netpeer.ErrLost)

// detours is what the server offers to links that cannot do without it.
type detours struct {
	exchange  *relay.Exchange // nil while there is no socket
	host, via string          // of the latest socket
	ice       signal.ICE
}

func (m *mesh) connect(e *relay.Exchange, host, via string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.exchange, m.host, m.via = e, host, via
}

// disconnect is for a socket that has ended. The next view has new routes. Until we are in
// the match it may come from another server, and has nothing in common with the last.
func (m *mesh) disconnect() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.peers {
		m.reroute(p, signal.Link{})
	}
	if m.exchange = nil; !m.view.Entered() {
		m.follow(new(signal.View))
	}
}

// loseServer is for when no other socket will come.
func (m *mesh) loseServer(cause error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.peers {
		p.core.LoseDetour(fmt.Errorf("%w: it was relayed, and: %w", netpeer.ErrLost, cause))
	}
}

// reroute gives a peer the detour that a view has for it.
func (m *mesh) reroute(p *peer, l signal.Link) {
	if l.Route == p.route || p.way == signal.Direct {
		return
	}
	var path *conduit.Path
	if m.exchange.Shut(p.route); l.Route != 0 {
		path = m.exchange.Open(p.core, l)
	}
	p.route = l.Route
	p.core.SetDetour(path)
}

// needsServer reports whether any link is relayed, or goes through TURN.
func (m *mesh) needsServer() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.peers {
		if p.ready && p.core.Life().Err() == nil && Via(p.core.Via()) != WebRTC {
			return true
		}
	}
	return false
}

// iceServers returns the server's own. TURN could win the race against a direct path, and is
// no better than a relay over QUIC, so it is left out until it has something to offer.
func (m *mesh) iceServers(way signal.Way, stuck bool) (servers []rtc.ICEServer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	offered := url.URL{Host: m.ice.Address} // package net would weigh on a browser's download
	if offered.Port() == "" {
		return nil
	}
	host := cmp.Or(offered.Hostname(), m.host)
	address := host + ":" + offered.Port()
	if strings.Contains(host, ":") {
		address = "[" + host + "]:" + offered.Port()
	}
	if ip, _ := netip.ParseAddr(host); !ip.IsLoopback() && host != "localhost" {
		servers = append(servers, rtc.ICEServer{URL: "stun:" + address})
	}
	if m.ice.Username != "" && (way == signal.ThroughTURN || way == signal.Direct || stuck && m.via != socket.ViaQUIC) {
		servers = append(servers, rtc.ICEServer{URL: "turn:" + address, Username: m.ice.Username, Password: m.ice.Password})
	}
	return servers
}
