package session

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/retick/retick/internal/bitstream"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session/internal/queue"
)

// Between members, one datagram a tick carries inputs, acknowledgement, timing and
// the hash check. Other links carry a keepalive now and then. docs/protocol.md has
// the layout.
const (
	datagramMark      = 0x8000 // in the tag; a first byte without it is not the session's
	fixedHeaderBytes  = 8
	maxHeaderBytes    = 26
	frameBits         = 11 // of the first frame, which the receiver knows to within maxResent
	maxResent         = 4 * maxLead
	generationBits    = 4
	ackOrder          = 3
	echoInterval      = 8
	keepaliveInterval = 4
)

// A header is the part of a datagram before the inputs.
type header struct {
	sequence uint16
	word     uint32 // the check of the chain at confirmed; in a keepalive, the final frame
	echoes   bool
	echo     uint16 // the sequence of the newest datagram, plus the ticks since it came
	unusual

	first     int // the frame at which the inputs begin
	ack       int // the sender holds the receiver's inputs up to this frame
	confirmed int // the sender's latest confirmed state
}

// unusual is what a member leaves out of its headers while all is well.
type unusual struct {
	keepalive bool // there are no frames or inputs
	unready   bool
	adrift    bool // its inputs do not show its pace
	unfit     bool // it has no feed to give

	// willing, from a member to a joiner, says that it would vote for the join. From
	// the joiner to its source it says that all would, and so asks for the vote.
	willing bool

	// generation counts the recoveries, which the inputs and the check follow. In a
	// keepalive it counts the decisions, which willing follows. Both wrap.
	generation uint32

	holds bool
	hold  uint32
}

func (h *header) append(dst []byte, tag uint16) []byte {
	dst = binary.BigEndian.AppendUint16(dst, tag)
	dst = binary.LittleEndian.AppendUint16(dst, h.sequence)
	w := bitstream.NewWriter(binary.LittleEndian.AppendUint32(dst, h.word))
	if w.Bool(h.echoes); h.echoes {
		w.Bits(uint32(h.echo), 16)
	}
	if w.Bool(h.unusual != unusual{}); h.unusual != (unusual{}) {
		w.Bool(h.keepalive)
		w.Bool(h.unready)
		w.Bool(h.adrift)
		w.Bool(h.unfit)
		w.Bool(h.willing)
		w.Bits(h.generation, generationBits)
		if w.Bool(h.holds); h.holds {
			w.Bits(h.hold, 31)
		}
	}
	if !h.keepalive {
		w.Bits(uint32(h.first), frameBits)
		w.Signed(h.ack-h.first, ackOrder)
		w.Small(h.ack-h.confirmed, 0)
	}
	return w.Finish()
}

// parse reads a header whose first frame is at most known, and returns what follows.
func (h *header) parse(data []byte, known int) (inputs []byte, ok bool) {
	h.sequence = binary.LittleEndian.Uint16(data[2:])
	h.word = binary.LittleEndian.Uint32(data[4:])
	r := bitstream.NewReader(data[fixedHeaderBytes:])
	if h.echoes = r.Bool(); h.echoes {
		h.echo = uint16(r.Bits(16))
	}
	if r.Bool() {
		h.keepalive, h.unready, h.adrift, h.unfit, h.willing = r.Bool(), r.Bool(), r.Bool(), r.Bool(), r.Bool()
		h.generation = r.Bits(generationBits)
		if h.holds = r.Bool(); h.holds {
			h.hold = r.Bits(31)
		}
	}
	if !h.keepalive {
		h.first = known - (known-int(r.Bits(frameBits)))&(1<<frameBits-1)
		h.ack = h.first + r.Signed(ackOrder)
		h.confirmed = h.ack - r.Small(0)
	}
	return r.Finish()
}

// interval returns how many ticks pass between datagrams of this kind.
func (h *header) interval() int {
	if h.keepalive {
		return keepaliveInterval
	}
	return 1
}

func (s *Session) generation(keepalive bool) uint32 {
	if keepalive {
		return uint32(s.roster.epoch) % (1 << generationBits)
	}
	return uint32(s.roster.recoveries) % (1 << generationBits)
}

func (s *Session) writeDatagram(l *link) []byte {
	p, waited := l.peer, s.now-l.arrived
	h := header{sequence: uint16(s.now), echo: l.sequence + uint16(waited)}
	h.echoes = l.sequenced && waited < echoInterval && (p == nil || s.status == Connecting || s.now%echoInterval == 0)
	h.adrift, h.unfit, h.generation = s.adrift(), !s.canFeed(), s.generation(p == nil)
	if p == nil {
		h.keepalive, h.word, h.willing = true, uint32(s.final), s.vouchesFor(l) || l == s.source && s.isWelcome()
		return h.append(s.datagram[:0], s.tag)
	}

	h.word, h.unready = uint32(s.at(s.confirmed).chain), !s.ready
	h.first, h.ack, h.confirmed = p.acked, s.held(p.seats), s.base()
	if h.holds = s.hold != noHold; h.holds {
		h.hold = uint32(s.hold)
	}
	p.ours = s.sampled() - h.ack
	out := h.append(s.datagram[:0], s.tag)
	for seat := range s.local.all() {
		out = s.queues[seat].Append(out, p.start, h.first, s.room)
	}
	return out
}

// readDatagram checks all of a datagram before it lets any of it take effect.
func (s *Session) readDatagram(l *link, data []byte) verdict {
	switch {
	case len(data) > netpeer.MaxDatagram:
		return oversized
	case len(data) <= fixedHeaderBytes || binary.BigEndian.Uint16(data)&datagramMark == 0:
		return malformed
	case binary.BigEndian.Uint16(data) != s.tag:
		return stale
	}

	var h header
	p, held := l.peer, 0
	if p != nil {
		held = s.held(p.seats)
	}
	inputs, ok := h.parse(data, held)
	switch age := int(int16(l.sequence - h.sequence)); {
	case !ok, h.keepalive && (len(inputs) > 0 || h.word > maxFrame):
		return malformed
	case l.sequenced && age == 0:
		return repeated
	case l.sequenced && age > 0:
		l.arrivedLate(age, h.interval())
		return stale
	}

	// One end of a link hears of a decision before the other. Until both have, a
	// datagram shows that its sender is alive, and no more.
	if p != nil && l.greeted && !h.keepalive {
		if h.generation == s.generation(false) {
			if v := s.readInputs(p, &h, inputs, held); v != accepted {
				return v
			}
		}
		p.heard = s.now
	}
	s.hear(l, &h)
	return accepted
}

func (s *Session) hear(l *link, h *header) {
	if l.sequenced {
		l.arrivedNext(int(h.sequence-l.sequence), h.interval())
	}
	l.sequence, l.sequenced, l.arrived = h.sequence, true, s.now
	l.adrift, l.unfit, l.willing = h.adrift, h.unfit, h.willing && h.generation == s.generation(true)
	if h.keepalive {
		l.head = int(h.word)
	}
	if l.greeted {
		l.heard = s.now
	}
	if h.echoes {
		l.measureRoundTrip(int(int16(uint16(s.now) - h.echo)))
	}
}

// inputLimit returns the frame that a peer's inputs cannot reach, as it would first
// need more of ours.
func (s *Session) inputLimit(p *peer) int { return max(s.sampled(), p.start) + maxLead }

func (s *Session) readInputs(p *peer, h *header, inputs []byte, held int) verdict {
	if h.first < max(p.start, held-maxResent) || h.ack < p.acked || h.ack > max(s.sampled(), p.start) ||
		h.confirmed < p.claimed && p.claimed > p.start {
		return malformed
	}
	end := math.MaxInt32
	for seat := range p.seats.all() {
		reach, rest, err := s.queues[seat].Decode(inputs, p.start, h.first, s.inputLimit(p))
		switch {
		case err == nil:
			end, inputs = min(end, reach), rest
		case errors.Is(err, queue.ErrAhead), errors.Is(err, queue.ErrChanged):
			return s.convict(p, err)
		default:
			return malformed
		}
	}
	if len(inputs) > 0 {
		return s.convict(p, errForeignSeat)
	}
	s.accept(p, h, end)
	return accepted
}

// accept applies a datagram whose inputs, which reach up to end, are decoded.
func (s *Session) accept(p *peer, h *header, end int) {
	p.ready, p.acked, p.reach, p.theirs = p.ready || !h.unready, h.ack, end, end-h.ack
	if p.hold = noHold; h.holds {
		p.hold = int(h.hold)
	}
	wrong := s.current
	for seat := range p.seats.all() {
		if frame, mispredicted := s.queues[seat].Commit(); mispredicted {
			wrong = min(wrong, frame)
		}
	}
	if depth := s.current - wrong; depth > 0 {
		p.mispredictions, p.resimulated, p.maxRollback = p.mispredictions+1, p.resimulated+depth, max(p.maxRollback, depth)
		s.wrong = min(s.wrong, wrong)
	}

	if h.confirmed > p.matched {
		p.claimed, p.link.head = h.confirmed, h.confirmed
		p.claims[h.confirmed&(ringFrames-1)] = claim{int32(h.confirmed), h.word}
		if h.confirmed <= s.confirmed {
			s.verify(p, h.confirmed)
		}
	}
}
