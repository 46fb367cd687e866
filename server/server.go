// Package server is where players find each other. It gathers them in rooms and queues,
// hands out seats and a seed, lets in latecomers and spectators, and passes on the signals
// with which they connect to one another. For those who cannot, it has STUN, TURN and a
// relay. It also runs the shared rooms of package authority, and can serve a game's pages.
//
// Package lobby is its client, and package cluster joins several servers into one.
package server

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/internal/signal"
)

// A Server holds rooms, and serves them on one listener.
type Server struct {
	config    Config
	identity  identity
	rooms     *rooms
	spaces    *spaces
	addresses *addresses
	rates     rates

	served      atomic.Bool
	connections atomic.Int64
	players     atomic.Int64 // those of them that have spoken
	offer       string       // of QUIC, to those who ask for a WebSocket

	// Each connection holds visits for reading, and Serve takes it for good at the end.
	visits sync.RWMutex
}

// New returns a server. It panics if a setting is negative, or the key cannot sign.
func New(c Config) *Server {
	c = c.withDefaults()
	s := &Server{config: c, identity: newIdentity(c), rooms: newRooms(c), addresses: newAddresses(c), rates: defaultRates}
	s.spaces = &spaces{rooms: s.rooms, byName: map[string]*space{}, opened: map[netip.Prefix]int{}}
	return s
}

// Fingerprint returns that of the key which the server shows over QUIC, for lobby.Config.
func (s *Server) Fingerprint() string { return s.identity.fingerprint }

// Serve accepts players until ctx ends or the listener fails. It then closes the listener
// and every connection, and waits for them. The error is nil if ctx ended.
//
// Only a listener from Listen has UDP, and so QUIC, STUN and TURN.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	if s.served.Swap(true) {
		return errors.Join(errors.New("a server serves only once"), l.Close())
	}
	serving, stop := context.WithCancel(ctx)
	defer stop()
	var workers sync.WaitGroup
	if both, ok := l.(*listener); ok {
		port, err := s.openPort(both.udp)
		if err != nil {
			return errors.Join(err, l.Close())
		}
		defer port.close()
		l = both.Listener // the port must outlast it, to say goodbye
		workers.Go(func() { s.serveQUIC(serving, port.quic) })
	}
	workers.Go(func() { s.keepHouse(serving) })

	err := s.serveHTTP(serving, l)
	stop()
	s.visits.Lock()
	workers.Wait()
	s.spaces.running.Wait()
	s.rooms.closeAll() // nobody can come back to a held seat
	if ctx.Err() == nil {
		return fmt.Errorf("accepting connections: %w", err)
	}
	return nil
}

func (s *Server) keepHouse(ctx context.Context) {
	seconds := time.NewTicker(time.Second)
	defer seconds.Stop()
	for {
		s.rooms.exchangeNotices(s.identity.fingerprint)
		select {
		case now := <-seconds.C:
			s.addresses.sweep(now)
		case <-ctx.Done():
			return
		}
	}
}

// Drain has the server start no more matches, and fail its health check. Those who wait, and those
// in shared rooms, are sent to another server, or turned away. It returns nil when the last match has ended, or else the
// cause of ctx. Serve goes on until its own context ends.
func (s *Server) Drain(ctx context.Context) error {
	s.rooms.drain()
	// Those who have been dismissed need a moment to read why.
	for s.rooms.count()+s.spaces.count() > 0 || s.rooms.meters.parting.Load() > 0 {
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// visit runs one connection to its end.
func (s *Server) visit(ctx context.Context, w wire, from origin) {
	if !s.visits.TryRLock() {
		w.Close()
		return
	}
	defer s.visits.RUnlock()
	open, allowed := s.connections.Add(1), s.addresses.connect(from)
	defer s.connections.Add(-1)
	defer s.addresses.disconnect(from)
	if !allowed || open > int64(mostConnections(s.config.MaxConnections)) {
		w.Close() // even a refusal would hold it for a while
		return
	}
	defer s.rooms.meters.connect(w.Via())()
	c := newClient(w, s.config, s.rooms.meters)
	c.from = from
	c.run(ctx, func() error { return s.converse(ctx, c) })
}

// arrive counts a client that has spoken against the limits. depart must follow, whatever it says.
func (s *Server) arrive(from origin) *refusal {
	why := s.addresses.arrive(from, time.Now())
	if s.players.Add(1) > int64(s.config.MaxConnections) {
		return refuse(signal.Busy, "it has reached its limit of %d connections", s.config.MaxConnections)
	}
	return why
}

func (s *Server) depart(from origin) {
	s.addresses.depart(from)
	s.players.Add(-1)
}
