package session

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/snapshot"
)

const (
	// maxReceives is how many events a tick takes from one link, so that a flood
	// cannot hold it up. The rest wait for the next tick.
	maxReceives = 1024

	// A link that leaves this much waiting is given up.
	maxOutboxBytes    = 2 * maxWholeMessage
	maxOutboxMessages = 8192
)

// A link is a session's end of a connection: to a member, a joiner or a spectator.
type link struct {
	wire  netpeer.Link
	seats seatSet // as the caller gave them; none for a spectator
	peer  *peer   // the member at its other end, if this is one too

	outbox      [][]byte // reliable messages that the wire has not yet taken
	outboxBytes int
	parts       []byte // of a long message that is arriving

	// A retired link is read no more, and is let go once its outbox is empty.
	retired   bool
	retiredAt int
	broken    bool  // the wire has ended
	err       error // why it was retired

	greeted bool // its hello has arrived, and agrees with ours
	role    role
	ticket  uint64
	window  int

	witnessed bool // both ends have a witness
	testified bool // and the other's has spoken

	heard     int    // the tick on which it was last heard, once greeted
	sequenced bool   // some datagram has arrived
	sequence  uint16 // of its newest datagram
	arrived   int    // the tick on which that did
	roundTrip int    // in ticks, times roundTripScale

	adrift, unfit, willing bool // as its newest header has them
	head                   int  // the latest frame that it has
	early                  bool // a joiner that knows of the next decision: it is not read until we do
	canvassed              bool
	finished               bool
	told                   bool // it knows that we have finished

	feed       *feed    // what it follows of ours
	snapshotAt int      // the tick from which it may have a state made for it
	shunned    error    // why we will not follow it
	denied     bool     // that is its own refusal, which may not hold for a later frame
	request    *request // to join

	meter
}

func (s *Session) addLink(wire netpeer.Link, seats seatSet) *link {
	l := &link{wire: wire, seats: seats, heard: s.now, adrift: true, unfit: true}
	s.links = append(s.links, l)
	for seat := range seats.all() {
		s.lastLinks[seat] = l
	}
	s.greet(l)
	s.askedOf = 0
	return l
}

// sameLink is ==, which would panic on a link that is a struct with a func in it.
func sameLink(a, b netpeer.Link) bool { return reflect.ValueOf(a).Comparable() && a == b }

// isOf reports whether the link has shown that it leads to a member.
func (l *link) isOf(m member) bool {
	return l.greeted && l.seats == m.seats && l.ticket == m.ticket && (l.role == founder) == (m.ticket == 0)
}

func (s *Session) receive(l *link) {
	for n := 0; n < maxReceives && !s.saidAll(l) && !l.early; n++ {
		event, ok := l.wire.Receive()
		if !ok {
			return
		}
		switch event.Kind {
		case netpeer.Datagram:
			l.count(event.Data, s.readDatagram(l, event.Data))
		case netpeer.Message:
			l.count(event.Data, s.readMessage(l, event.Data))
		case netpeer.Closed:
			s.wireEnded(l, cmp.Or(event.Err, netpeer.ErrClosed))
		}
	}
}

// wireEnded gives a member's wire a timeout in which to be replaced, unless it was
// closed on purpose and no other is waiting.
func (s *Session) wireEnded(l *link, err error) {
	replaced := slices.ContainsFunc(s.links, func(other *link) bool { return other != l && !other.retired && other.seats == l.seats })
	if errors.Is(err, snapshot.ErrMismatch) { // in the handshake of something else on the link
		s.refuse(l, err)
		return
	}
	if l.broken = true; errors.Is(err, netpeer.ErrClosed) {
		if replaced {
			s.retire(l, nil)
		} else if l.peer != nil {
			l.peer.gone = &grounds{disconnected, "it closed its link"}
		}
	}
	s.retire(l, fmt.Errorf("%v %w: %w", l.seats, ErrDisconnected, err))
}

func (s *Session) retire(l *link, err error) {
	if l.retired {
		return
	}
	if l.peer != nil {
		l.peer.link, l.peer = nil, nil
	}
	l.retired, l.retiredAt, l.err, l.feed, l.parts = true, s.now, err, nil, nil
	if err != nil && l.seats != 0 {
		s.lastLoss = err
	}
}

// dismiss retires a link, and tells its other end why.
func (s *Session) dismiss(l *link, err error) {
	why := givenUp
	if errors.Is(err, ErrRefused) {
		why = turnedAway
	}
	l.post(s.goodbye(why, err.Error()))
	s.retire(l, err)
}

// post sends a reliable message, now or when the wire has room. It keeps no part of m.
func (l *link) post(m message) {
	switch {
	case l.retired:
	case len(m) > netpeer.MaxMessage:
		l.postInParts(m)
	case len(l.outbox) > 0 || !l.trySend(m):
		l.outbox, l.outboxBytes = append(l.outbox, bytes.Clone(m)), l.outboxBytes+len(m)
	}
}

// trySend reports whether the message needs no other try. A wire that fails says
// so by an event, so its errors here need no other answer.
func (l *link) trySend(m []byte) bool {
	err := l.wire.SendMessage(m)
	l.sent(m, err)
	return !errors.Is(err, netpeer.ErrBacklog)
}

func (s *Session) broadcast(m message) {
	for _, l := range s.links {
		l.post(m)
	}
}

func (s *Session) send(l *link) {
	if l.broken {
		return
	}
	for len(l.outbox) > 0 && l.trySend(l.outbox[0]) {
		l.outboxBytes -= len(l.outbox[0])
		l.outbox[0] = nil
		l.outbox = l.outbox[1:]
	}
	if l.outboxBytes > maxOutboxBytes || len(l.outbox) > maxOutboxMessages {
		l.outbox, l.outboxBytes = nil, 0
		s.retire(l, fmt.Errorf("%v %w: it does not take its messages", l.seats, ErrTimeout))
	}
	if !l.retired && (l.peer != nil || s.now%keepaliveInterval == 0) {
		datagram := s.writeDatagram(l)
		l.sent(datagram, l.wire.SendDatagram(datagram))
	}
	l.wire.Flush()
}

// release hands a retired link back to the caller, and reports whether it did.
func (s *Session) release(l *link) bool {
	if !l.retired || !l.broken && len(l.outbox) > 0 && s.now-l.retiredAt <= s.timeout {
		return false
	}
	s.stats.PacketsSent += l.stats.PacketsSent
	s.stats.BytesSent += l.stats.BytesSent
	if l.outbox = nil; s.live() {
		s.announce(Event{Kind: LinkEnded, Frame: s.final, Link: l.wire, Err: l.err})
	}
	return true
}
