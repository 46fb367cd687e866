package session

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/netpeer"
)

// A reliable message is its kind, the match number, and a body. Kinds up to 31
// are the session's, and the rest are left to others on the same link.
const (
	kindHello    = iota + 1 // what the sender is about to play
	kindCommands            // one seat's bulk commands for one frame
	kindHashes              // the sender has stopped on a desync
	kindFinished            // the last frame is final at the sender
	kindGoodbye             // the sender is done with this link, and says why
	kindPart                // of a message that is too long for a link

	kindPrepare
	kindPromise
	kindAccept
	kindAccepted
	kindOutbid
	kindDecision
	kindRequest // to join

	kindFollow   // the sender wants a feed, or no longer does
	kindProgress // how much of it the sender has played
	kindRoster   // a feed begins
	kindDenial   // a feed cannot begin, or go on
	kindState    // a snapshot begins
	kindChunk    // of that snapshot
	kindSteps    // final frames

	kindPlea      // the sender wants a member removed, and cannot propose it
	kindTestimony // what its witness says of a desync

	kindCanvass // the sender has lost the other member, during a vote on the receiver
	kindPledge  // the sender will take the next decision from the receiver alone
)

const (
	partBytes       = 256 << 10
	maxWholeMessage = 64 << 20
)

func (s *Session) newMessage(kind byte) message { return message{kind}.numbers(s.config.Match) }

func (s *Session) readMessage(l *link, data []byte) verdict {
	if len(data) > netpeer.MaxMessage {
		return oversized
	}
	return s.dispatch(l, data, true)
}

func (s *Session) dispatch(l *link, data []byte, mayBePart bool) verdict {
	if len(data) == 0 {
		return malformed
	}
	kind, r := data[0], &s.reader
	*r = readerOf(data[1:])
	switch match := r.Number(); {
	case r.Failed:
		return malformed
	case match < s.config.Match:
		return stale
	case kind == kindHello:
		return s.readHello(l, match, r)
	case match > s.config.Match:
		return malformed
	case kind == kindGoodbye:
		return s.readGoodbye(l, r)
	case !l.greeted, kind == 0, kind > kindPledge:
		return malformed
	case kind == kindPart && mayBePart:
		return s.readPart(l, r)
	case kind == kindFinished:
		return s.readFinished(l, r)
	case kind == kindFollow:
		return s.readFollow(l, r)
	case kind == kindProgress:
		return l.readProgress(r)
	case kind == kindTestimony:
		return s.readTestimony(l, r)
	case !s.live():
		return stale
	case kind == kindDecision:
		return s.readDecision(l, r)
	case kind == kindRequest:
		return s.readRequest(l, r)
	case kind >= kindCanvass:
		return s.readCanvass(l, kind, r)
	case kind >= kindRoster && kind <= kindSteps:
		return s.readFeed(l, kind, r)
	case l.peer == nil:
		return stale
	case kind == kindCommands:
		return s.readCommands(l.peer, r)
	case kind == kindHashes:
		return s.readHashes(l.peer, r)
	case kind == kindPlea:
		return s.readPlea(l.peer, r)
	case kind >= kindPrepare:
		return s.readBallot(l.peer, kind, r)
	}
	return malformed
}

func (l *link) postInParts(m message) {
	r := readerOf(m[1:])
	match, sent := r.Number(), 0
	for part := range slices.Chunk(m, partBytes) {
		sent += len(part)
		l.post(append(message{kindPart}.numbers(match).flag(sent == len(m)), part...))
	}
}

func (s *Session) readPart(l *link, r *reader) verdict {
	switch last := r.Flag(); {
	case r.Failed || l.seats == 0:
		return malformed
	case len(l.parts)+len(r.Rest) > maxWholeMessage:
		l.parts = nil
		s.convictLink(l, fmt.Errorf("it sent a message of more than %d bytes", maxWholeMessage))
		return oversized
	case last:
		whole := slices.Concat(l.parts, r.Rest)
		l.parts = nil
		return s.dispatch(l, whole, false)
	}
	l.parts = append(l.parts, r.Rest...)
	return accepted
}

func (s *Session) commandsMessage(seat, frame int, commands []byte) message {
	return append(s.newMessage(kindCommands).numbers(seat, frame), commands...)
}

var errForeignSeat = errors.New("it sent input for a seat that it does not play")

func (s *Session) readCommands(p *peer, r *reader) verdict {
	seat, frame := r.Number(), r.frame()
	switch {
	case r.Failed:
		return malformed
	case !p.seats.has(seat):
		return s.convict(p, errForeignSeat)
	}
	if err := s.queues[seat].Supply(frame, s.inputLimit(p), r.Rest); err != nil {
		return s.convict(p, err)
	}
	return accepted
}

// readFinished needs no check of the last state: it is final at one member only
// when every member has confirmed it alike.
func (s *Session) readFinished(l *link, r *reader) verdict {
	witness := l.peer != nil && !s.following && s.live()
	if !r.Done() || witness && s.confirmed != s.last {
		return malformed
	}
	l.finished, l.feed, s.ending = true, nil, s.ending || l.seats != 0
	if witness {
		for _, p := range s.peers {
			p.matched = max(p.matched, s.last)
		}
	}
	return accepted
}

// A farewell is what a goodbye means for its receiver.
type farewell int

const (
	givenUp    farewell = iota // the sender is done with it
	overForAll                 // no other player will feed it either
	turnedAway                 // its hello does not fit the match
)

func (s *Session) goodbye(why farewell, reason string) message {
	return s.newMessage(kindGoodbye).numbers(int(why)).text(reason)
}

func (s *Session) readGoodbye(l *link, r *reader) verdict {
	why, reason := farewell(r.UpTo(int(turnedAway))), r.Text()
	if !r.Done() {
		return malformed
	}
	g := &grounds{disconnected, fmt.Sprintf("it gave up, saying %q", reason)}
	if l.peer != nil {
		l.peer.gone = g
	} else if why == turnedAway {
		g = &grounds{refused, fmt.Sprintf("it turned this peer away, saying %q", reason)}
	}
	s.abandoned = s.abandoned || why == overForAll && l.seats != 0
	s.retire(l, g.against(l.seats))
	return accepted
}

// convict has a member removed for what no honest peer sends.
func (s *Session) convict(p *peer, offence error) verdict {
	p.expel(misbehaved, offence.Error())
	return malformed
}

func (s *Session) convictLink(l *link, offence error) verdict {
	if l.peer != nil {
		return s.convict(l.peer, offence)
	}
	s.dismiss(l, fmt.Errorf("%v %w: %w", l.seats, ErrProtocol, offence))
	return malformed
}
