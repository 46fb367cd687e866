package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/netpeer"
)

// maxReceives is how many events a tick takes from one link, so that a flood
// cannot hold it up. The rest wait for the next tick.
const maxReceives = 1024

// A peer is what a session knows of another.
type peer struct {
	link   netpeer.Link
	seats  []int
	outbox [][]byte // reliable messages that the link has not yet taken
	closed error    // why the link, or the peer's part in the match, is over
	stats  LinkStats

	greeted  bool // its hello has arrived, and agrees with ours
	ready    bool // it has every peer's hello
	finished bool

	heard     int    // the tick on which it was last heard, once greeted
	sequenced bool   // some datagram has arrived
	sequence  uint16 // of its newest datagram
	fresh     bool   // that datagram arrived on this tick
	roundTrip int    // in ticks, times roundTripScale

	acked   int // it holds our inputs up to this frame
	claimed int // the latest state that it has confirmed
	matched int // the latest state on which our checks agree
	claims  [ringFrames]claim

	lead
}

// A claim is a peer's check of a state, kept until we have confirmed that state too.
type claim struct {
	frame int32
	check uint32
}

func newPeer(link netpeer.Link, first int) *peer {
	return &peer{link: link, acked: first, claimed: first, matched: first}
}

func (p *peer) String() string { return fmt.Sprintf("seat %d", p.seats[0]) }

func (p *peer) plays(seat int) bool { return slices.Contains(p.seats, seat) }

// A verdict says what became of a packet.
type verdict uint8

const (
	accepted verdict = iota
	malformed
	oversized
	stale
	repeated
)

func (p *peer) count(data []byte, v verdict) {
	p.stats.PacketsReceived++
	p.stats.BytesReceived += int64(len(data))
	switch v {
	case malformed:
		p.stats.Malformed++
	case oversized:
		p.stats.Oversized++
	case stale:
		p.stats.Stale++
	case repeated:
		p.stats.Repeated++
	}
}

func (s *Session) receive(p *peer) {
	p.fresh = false
	for n := 0; n < maxReceives && !s.saidAll(p); n++ {
		event, ok := p.link.Receive()
		if !ok {
			return
		}
		switch event.Kind {
		case netpeer.Datagram:
			p.count(event.Data, s.readDatagram(p, event.Data))
		case netpeer.Message:
			p.count(event.Data, s.readMessage(p, event.Data))
		case netpeer.Closed:
			if p.closed = event.Err; p.closed == nil {
				p.closed = netpeer.ErrClosed
			}
		}
	}
}

func (s *Session) send(p *peer) {
	if p.closed != nil {
		return
	}
	// A link that fails says so by an event, so errors here need no other answer.
	for len(p.outbox) > 0 {
		err := p.link.SendMessage(p.outbox[0])
		if errors.Is(err, netpeer.ErrBacklog) {
			break
		}
		p.sent(p.outbox[0], err)
		p.outbox[0] = nil
		p.outbox = p.outbox[1:]
	}
	datagram := s.writeDatagram(p)
	p.sent(datagram, p.link.SendDatagram(datagram))
	p.link.Flush()
}

func (p *peer) sent(data []byte, err error) {
	if err == nil {
		p.stats.PacketsSent++
		p.stats.BytesSent += int64(len(data))
	}
}
