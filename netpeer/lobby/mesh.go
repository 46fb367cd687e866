package lobby

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/retick/retick/internal/conduit"
	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/netpeer/rtc"
)

// maxUnreadGatherings is how far Config.Waiting may fall behind before it misses some.
const maxUnreadGatherings = 64

// A mesh keeps our links in step with the server's view of them.
type mesh struct {
	config  rtc.Config
	server  *outbox
	news    conduit.Bell   // for Join
	workers sync.WaitGroup // each is making a link, or discarding one

	mu         sync.Mutex
	view       signal.View
	gatherings []*signal.Gathering // for Config.Waiting
	begun      int                 // how many links have been attempted
	failure    error               // of the latest attempt that failed
	peers      map[uint64]*peer    // those in the view
	founding   []*peer             // those that were ready when we entered
	arrivals   []*peer             // those that became so later, until they are taken
	open       map[*link]int       // the seat of every link that is not known to be over
	closed     bool
	detours
}

func (m *mesh) handle(said signal.Message) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch said.Type {
	case signal.Signal:
		if p := m.peers[said.Link]; p != nil {
			p.deliver(said)
		}
	case signal.Waiting:
		m.gatherings = append(m.gatherings[max(0, len(m.gatherings)-maxUnreadGatherings):], said.Gathering)
		m.news.Ring()
	default:
		m.follow(said.View)
		m.news.Ring()
	}
}

func (m *mesh) follow(v *signal.View) {
	for id, p := range m.peers {
		if !slices.ContainsFunc(v.Links, func(l signal.Link) bool { return l.ID == id }) {
			m.drop(p)
		}
	}
	m.ice = v.ICE
	for _, l := range v.Links {
		p := m.peers[l.ID]
		if p == nil && m.closed {
			continue
		} else if p == nil {
			p = m.begin(l)
		}
		m.reroute(p, l)
		if m.closed || !l.Ready || p.ready || p.link == nil || p.seat != l.Seat || !v.Entered() {
			continue
		}
		if p.ready = true; m.view.Entered() || p.seat == signal.Spectator {
			m.arrivals = append(m.arrivals, p)
		} else {
			m.founding, p.taken = append(m.founding, p), true
		}
	}
	m.view = *v
}

// drop is for a peer that has gone from the room. A direct link that the caller has lives on.
func (m *mesh) drop(p *peer) {
	delete(m.peers, p.id)
	p.cancel()
	m.reroute(p, signal.Link{})
	p.core.LoseDetour(errPeerGone)
	if p.link != nil && !p.taken && !m.closed {
		m.arrivals = slices.DeleteFunc(m.arrivals, func(other *peer) bool { return other == p })
		m.discard(p.link)
	}
}

func (m *mesh) discard(l *link) {
	delete(m.open, l)
	m.workers.Go(func() { _ = l.Close() }) // we have sent nothing over it
}

func (m *mesh) begin(l signal.Link) *peer {
	ctx, cancel := context.WithCancel(context.Background())
	p := &peer{id: l.ID, seat: l.Seat, way: l.Way, mesh: m, core: conduit.New(ctx), cancel: cancel}
	m.peers[l.ID] = p
	m.begun++
	if l.Way != signal.Direct {
		p.core.SetDetour(nil)
	}
	if l.Way == signal.Relayed {
		m.finish(p, nil)
		return p
	}
	p.signals = make(chan rtc.Signal, maxUnreadSignals)
	connect := rtc.Answer
	if l.Offer {
		connect = rtc.Offer
	}
	m.workers.Go(func() {
		_, err := connect(ctx, m.config, p) // the link is p.core
		m.mu.Lock()
		defer m.mu.Unlock()
		m.finish(p, err)
	})
	return p
}

// finish tells the server how an attempt ended. What follows from that is its to say.
func (m *mesh) finish(p *peer, err error) {
	switch wanted := m.peers[p.id] == p; {
	case err == nil && wanted:
		p.link = &link{p.core, m}
		m.open[p.link] = p.seat
		m.server.send(signal.Message{Type: signal.Linked, Link: p.id})
	case err == nil:
		m.discard(&link{p.core, m})
	case wanted:
		if !errors.Is(err, ErrNoPath) {
			err = fmt.Errorf("%w: %w", ErrNoPath, err)
		}
		m.failure = fmt.Errorf("%s: %w", describe(p.seat), err)
		m.server.send(signal.Message{Type: signal.Unreachable, Link: p.id})
	}
}

func describe(seat int) string {
	if seat == signal.Spectator {
		return "a spectator"
	}
	return fmt.Sprintf("seat %d", seat)
}

func (m *mesh) nextArrival() (Arrival, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.arrivals) == 0 {
		return Arrival{}, false
	}
	p := m.arrivals[0]
	m.arrivals, p.taken = slices.Delete(m.arrivals, 0, 1), true
	return Arrival{Seat: p.seat, Link: p.link}, true
}

func (m *mesh) forget(l *link) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.open, l)
}

// close stops every attempt, and closes every link, all at once.
func (m *mesh) close() error {
	m.mu.Lock()
	for _, p := range m.peers {
		if !p.ready {
			m.drop(p)
		}
	}
	open := maps.Clone(m.open)
	m.closed, m.arrivals = true, nil
	clear(m.open)
	m.mu.Unlock()

	failures := make(chan error, len(open))
	for l, seat := range open {
		go func() {
			err := l.Close()
			if err != nil {
				err = fmt.Errorf("the link to %s: %w", describe(seat), err)
			}
			failures <- err
		}()
	}
	var err error
	for range open {
		err = errors.Join(err, <-failures)
	}
	m.workers.Wait()
	return err
}
