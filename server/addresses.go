package server

import (
	"maps"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

// An origin is the address that a player comes from. It is zero if the listener has none to give.
type origin struct{ netip.Addr }

func originOf(a net.Addr) origin {
	parsed, _ := netip.ParseAddrPort(a.String())
	return origin{parsed.Addr().Unmap().WithZone("")}
}

// network returns what the limits count it under, or zero if there are none.
func (o origin) network() (p netip.Prefix) {
	if o.IsValid() && !o.IsLoopback() {
		p, _ = o.Prefix(min(o.BitLen(), 64)) // the length fits
	}
	return p
}

// addresses counts the connections of each network.
type addresses struct {
	limit    int
	arrivals signal.Rate // it bounds the guessing of passwords and codes too
	proxies  []netip.Prefix

	mu       sync.Mutex
	accounts map[netip.Prefix]*account
}

type account struct {
	sockets     int // of TCP, whatever they are for
	connections int // WebSockets and QUIC
	players     int // those of them that have spoken
	arrived     signal.Allowance
}

func newAddresses(c Config) *addresses {
	limit := c.MaxConnectionsPerAddress
	return &addresses{limit: limit, arrivals: signal.Rate{Burst: max(limit, 64), PerSecond: max(limit/16, 4)}, proxies: c.Proxies, accounts: map[netip.Prefix]*account{}}
}

func (as *addresses) isProxy(o origin) bool {
	return slices.ContainsFunc(as.proxies, func(p netip.Prefix) bool { return p.Contains(o.Addr) })
}

// behindProxy returns the last address in the headers that a trusted proxy vouches for.
func (as *addresses) behindProxy(o origin, forwardedFor []string) origin {
	for _, hop := range slices.Backward(strings.Split(strings.Join(forwardedFor, ","), ",")) {
		hop = strings.TrimSpace(hop)
		if host, _, err := net.SplitHostPort(hop); err == nil { // some proxies give the port too
			hop = host
		}
		before, err := netip.ParseAddr(hop)
		if err != nil || !as.isProxy(o) {
			break
		}
		o = origin{before.Unmap().WithZone("")}
	}
	return o
}

// with changes an origin's account, if it has limits.
func (as *addresses) with(o origin, change func(*account)) {
	network := o.network()
	if !network.IsValid() || as.isProxy(o) {
		return
	}
	as.mu.Lock()
	defer as.mu.Unlock()
	if as.accounts[network] == nil {
		as.accounts[network] = new(account)
	}
	change(as.accounts[network])
}

// openSocket must be followed by closeSocket, connect by disconnect, and arrive by depart, whatever they say.

func (as *addresses) openSocket(o origin) (allowed bool) {
	allowed = true
	as.with(o, func(a *account) {
		a.sockets++
		allowed = a.sockets <= as.limit+spareSockets
	})
	return allowed
}

func (as *addresses) closeSocket(o origin) { as.with(o, func(a *account) { a.sockets-- }) }

func (as *addresses) connect(o origin) (allowed bool) {
	allowed = true
	as.with(o, func(a *account) {
		a.connections++
		allowed = a.connections <= mostConnections(as.limit)
	})
	return allowed
}

func (as *addresses) disconnect(o origin) { as.with(o, func(a *account) { a.connections-- }) }

func (as *addresses) arrive(o origin, now time.Time) (why *refusal) {
	as.with(o, func(a *account) {
		if a.players++; a.players > as.limit {
			why = refuse(signal.Busy, "it has reached its limit of %d connections from one address", as.limit)
		} else if !a.arrived.Take(as.arrivals, 1, now) {
			why = refuse(signal.Busy, "it takes no more than %d new connections a second from one address", as.arrivals.PerSecond)
		}
	})
	return why
}

func (as *addresses) depart(o origin) { as.with(o, func(a *account) { a.players-- }) }

func (as *addresses) sweep(now time.Time) {
	as.mu.Lock()
	defer as.mu.Unlock()
	maps.DeleteFunc(as.accounts, func(_ netip.Prefix, a *account) bool {
		return a.sockets == 0 && a.connections == 0 && a.arrived.Left(as.arrivals, now) == as.arrivals.Burst
	})
}
