package session

import (
	"encoding/binary"

	"github.com/retick/retick/internal/bitstream"
	"github.com/retick/retick/netpeer"
)

// One datagram a tick carries inputs, acknowledgement, timing and the hash check.
// docs/protocol.md has the layout.
const (
	datagramMark     = 0x8000 // in the tag; a first byte without it is not the session's
	fixedHeaderBytes = 8
	maxHeaderBytes   = 20
	frameBits        = 11 // of the first frame, which the receiver knows to within 2*maxLead
	ackOrder         = 3
	echoInterval     = 8
)

// A header is the part of a datagram before the inputs.
type header struct {
	sequence uint16
	check    uint32 // of the chain of hashes up to confirmed
	ready    bool
	echoes   bool
	echo     uint16 // the sequence of a datagram that arrived on the same tick

	first     int // the frame at which the inputs begin
	ack       int // the sender holds the receiver's inputs up to this frame
	confirmed int // the sender's latest confirmed state
}

func (h *header) append(dst []byte, tag uint16) []byte {
	dst = binary.BigEndian.AppendUint16(dst, tag)
	dst = binary.LittleEndian.AppendUint16(dst, h.sequence)
	w := bitstream.NewWriter(binary.LittleEndian.AppendUint32(dst, h.check))
	w.Bool(h.ready)
	if w.Bool(h.echoes); h.echoes {
		w.Bits(uint32(h.echo), 16)
	}
	w.Bits(uint32(h.first), frameBits)
	w.Signed(h.ack-h.first, ackOrder)
	w.Small(h.ack-h.confirmed, 0)
	return w.Finish()
}

// parse reads a header whose first frame is at most known, and returns what follows.
func (h *header) parse(data []byte, known int) (inputs []byte, ok bool) {
	h.sequence = binary.LittleEndian.Uint16(data[2:])
	h.check = binary.LittleEndian.Uint32(data[4:])
	r := bitstream.NewReader(data[fixedHeaderBytes:])
	h.ready = r.Bool()
	if h.echoes = r.Bool(); h.echoes {
		h.echo = uint16(r.Bits(16))
	}
	h.first = known - (known-int(r.Bits(frameBits)))&(1<<frameBits-1)
	h.ack = h.first + r.Signed(ackOrder)
	h.confirmed = h.ack - r.Small(0)
	return r.Finish()
}

// held returns the first frame for which some input of the peer's is missing.
func (s *Session) held(p *peer) int {
	end := s.queues[p.seats[0]].End()
	for _, seat := range p.seats[1:] {
		end = min(end, s.queues[seat].End())
	}
	return end
}

func (s *Session) writeDatagram(p *peer) []byte {
	h := header{
		sequence: s.sequence, check: uint32(s.at(s.confirmed).chain), ready: s.ready,
		echoes: p.fresh && (s.status == Connecting || s.sequence%echoInterval == 0), echo: p.sequence,
		first: p.acked, ack: s.held(p), confirmed: s.confirmed,
	}
	p.ours.add(s.sampled() - h.ack)
	out := h.append(s.datagram[:0], s.tag)
	for _, seat := range s.local {
		out = s.queues[seat].Append(out, h.first, s.room)
	}
	return out
}

// readDatagram checks all of a datagram before it lets any of it take effect.
func (s *Session) readDatagram(p *peer, data []byte) verdict {
	switch {
	case len(data) > netpeer.MaxDatagram:
		return oversized
	case len(data) <= fixedHeaderBytes || binary.BigEndian.Uint16(data)&datagramMark == 0:
		return malformed
	case binary.BigEndian.Uint16(data) != s.tag:
		return stale
	}

	var h header
	held := s.held(p)
	inputs, ok := h.parse(data, held)
	switch age := int16(p.sequence - h.sequence); {
	case !ok:
		return malformed
	case p.sequenced && age == 0:
		return repeated
	case p.sequenced && age > 0:
		return stale
	case h.first < max(s.first, held-2*maxLead), h.ack < p.acked, h.ack > s.sampled(), h.confirmed < p.claimed:
		return malformed
	}

	var end int
	for _, seat := range p.seats {
		var err error
		if end, inputs, err = s.queues[seat].Decode(inputs, h.first, h.confirmed+maxLead); err != nil {
			return malformed
		}
	}
	if len(inputs) > 0 {
		return malformed
	}
	s.accept(p, &h, end)
	return accepted
}

// accept applies a datagram whose inputs, which reach up to end, are decoded.
func (s *Session) accept(p *peer, h *header, end int) {
	p.sequence, p.sequenced, p.fresh = h.sequence, true, true
	p.ready, p.acked = p.ready || h.ready, h.ack
	if p.greeted {
		p.heard = s.stats.Ticks
	}
	for _, seat := range p.seats {
		if frame, mispredicted := s.queues[seat].Commit(); mispredicted {
			s.wrong = min(s.wrong, frame)
		}
	}
	if h.echoes {
		p.measureRoundTrip(int(s.sequence + 1 - h.echo))
	}
	p.theirs.add(end - h.ack)

	if h.confirmed > p.claimed {
		p.claimed = h.confirmed
		p.claims[h.confirmed&(ringFrames-1)] = claim{int32(h.confirmed), h.check}
		if h.confirmed <= s.confirmed {
			s.verify(p, h.confirmed)
		}
	}
}
