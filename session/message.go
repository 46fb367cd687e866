package session

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/retick/retick/netpeer"
)

// A reliable message is its kind, the match number, and a body. Kinds up to 31
// are the session's, and the rest are left to others on the same link.
const (
	kindHello    = iota + 1 // what the sender is about to play
	kindCommands            // one seat's bulk commands for one frame
	kindHashes              // the sender has stopped on a desync
	kindFinished            // the last frame is final at the sender
	kindGoodbye             // the sender has given up, and says why
)

func (s *Session) newMessage(kind byte, numbers ...int) []byte {
	message := binary.AppendUvarint([]byte{kind}, uint64(s.config.Match))
	for _, n := range numbers {
		message = binary.AppendUvarint(message, uint64(n))
	}
	return message
}

func (s *Session) broadcast(message []byte) {
	for _, p := range s.peers {
		p.outbox = append(p.outbox, message)
	}
}

// cutNumbers reads a varint into each of numbers, and returns what follows.
func cutNumbers(data []byte, numbers ...*int) (rest []byte, ok bool) {
	for _, n := range numbers {
		value, used := binary.Uvarint(data)
		if used <= 0 || value > math.MaxInt32 {
			return nil, false
		}
		*n, data = int(value), data[used:]
	}
	return data, true
}

func (s *Session) readMessage(p *peer, data []byte) verdict {
	if len(data) > netpeer.MaxMessage {
		return oversized
	}
	if len(data) == 0 {
		return malformed
	}
	var match int
	body, ok := cutNumbers(data[1:], &match)
	switch kind := data[0]; {
	case !ok:
		return malformed
	case match < s.config.Match:
		return stale
	case kind == kindHello:
		return s.readHello(p, match, body)
	case match > s.config.Match:
		return malformed
	case kind == kindGoodbye:
		return p.readGoodbye(body)
	case !p.greeted:
		return malformed
	case kind == kindCommands:
		return s.readCommands(p, body)
	case kind == kindHashes:
		return s.readHashes(p, body)
	case kind == kindFinished && len(body) == 0:
		return s.readFinished(p)
	}
	return malformed
}

func (s *Session) broadcastCommands(seat, frame int, commands []byte) {
	s.broadcast(append(s.newMessage(kindCommands, seat, frame), commands...))
}

func (s *Session) readCommands(p *peer, body []byte) verdict {
	var seat, frame int
	commands, ok := cutNumbers(body, &seat, &frame)
	if !ok || !p.plays(seat) || s.queues[seat].Supply(frame, s.sampled()+maxLead, commands) != nil {
		return malformed
	}
	return accepted
}

// readFinished needs no check of the last state: a peer finishes only when it has
// matched ours.
func (s *Session) readFinished(p *peer) verdict {
	if s.confirmed != s.last {
		return malformed
	}
	p.finished, p.matched = true, s.last
	return accepted
}

const maxReasonBytes = 400

// broadcastGoodbye tells the peers what only this one may have seen, so that they
// do not blame it.
func (s *Session) broadcastGoodbye(reason error) {
	text := reason.Error()
	s.broadcast(append(s.newMessage(kindGoodbye), text[:min(len(text), maxReasonBytes)]...))
}

func (p *peer) readGoodbye(reason []byte) verdict {
	if len(reason) > maxReasonBytes {
		return malformed
	}
	p.closed = fmt.Errorf("it gave up, saying %q", reason)
	return accepted
}
