package session

import (
	"math/bits"
	"time"
)

// Stats counts what a session has done.
type Stats struct {
	Frame     int // the live state
	Confirmed int // the latest confirmed state
	Final     int // the latest final state
	Delay     int // of local input at present, in frames

	Ticks        int
	StalledTicks int // on which the window prevented a step
	SkippedTicks int // on which the session waited for a slower peer; see TickLength

	Rollbacks   int
	Resimulated int // steps, over all rollbacks
	MaxRollback int // steps, in the deepest rollback

	PacketsSent, BytesSent int64 // over every link that it has had
}

// PeerStats describes the play with one peer. Packets are datagrams and reliable
// messages together, and bytes are those handed to the link.
type PeerStats struct {
	// RoundTrip is smoothed, and includes the wait for each peer's next tick.
	RoundTrip time.Duration
	// Loss is the share of its datagrams that never came, over the last few seconds.
	Loss float64
	// SendRate and ReceiveRate are the bytes of the last whole second.
	SendRate, ReceiveRate int

	// Advantage is how many frames this peer is ahead of that one, or if negative behind.
	Advantage float64
	// Mispredictions counts its datagrams that showed a prediction wrong. Resimulated
	// sums how many steps back each went, and MaxRollback is the most.
	Mispredictions, Resimulated, MaxRollback int

	PacketsSent, PacketsReceived int64
	BytesSent, BytesReceived     int64

	// Packets that were received and dropped, by cause.
	Malformed int64 // not a packet, or one that breaks the protocol
	Oversized int64
	Stale     int64 // overtaken by a newer one, or of another match
	Repeated  int64
}

// Stats returns the session's counters.
func (s *Session) Stats() Stats {
	stats := s.stats
	stats.Frame, stats.Confirmed, stats.Final, stats.Delay, stats.Ticks = s.current, s.confirmed, s.final, s.delay, s.now
	for _, l := range s.links {
		stats.PacketsSent += l.stats.PacketsSent
		stats.BytesSent += l.stats.BytesSent
	}
	return stats
}

// PeerStats describes the peer that plays a seat, or last did. It is all zero if there
// was never a link to one.
func (s *Session) PeerStats(seat int) PeerStats {
	if !s.allSeats.has(seat) || s.lastLinks[seat] == nil {
		return PeerStats{}
	}
	l, p := s.lastLinks[seat], s.peerAt(seat)
	if p != nil && p.link != nil {
		l = p.link
	}
	stats := l.stats
	stats.RoundTrip = time.Duration(l.roundTrip) * s.tickLength / roundTripScale
	stats.Loss = float64(l.lost) / float64(max(l.expected, 1))
	if p != nil {
		stats.Advantage = float64(p.advantage) / frameScale
		stats.Mispredictions, stats.Resimulated, stats.MaxRollback = p.mispredictions, p.resimulated, p.maxRollback
	}
	return stats
}

// A verdict says what became of a packet.
type verdict uint8

const (
	accepted verdict = iota
	malformed
	oversized
	stale
	repeated
)

// A meter measures the traffic of one link.
type meter struct {
	stats                      PeerStats
	sentBefore, receivedBefore int64 // this second

	missing        uint64 // a bit for each of the latest datagrams, the newest lowest
	lost, expected int    // of those before them; both fade by the second
}

// lateness is by how many datagrams one may be overtaken, and not count as lost.
const lateness = 16

func (m *meter) count(data []byte, v verdict) {
	m.stats.PacketsReceived++
	m.stats.BytesReceived += int64(len(data))
	switch v {
	case malformed:
		m.stats.Malformed++
	case oversized:
		m.stats.Oversized++
	case stale:
		m.stats.Stale++
	case repeated:
		m.stats.Repeated++
	}
}

func (m *meter) sent(data []byte, err error) {
	if err == nil {
		m.stats.PacketsSent++
		m.stats.BytesSent += int64(len(data))
	}
}

// arrivedNext notes the newest datagram, sent that many ticks after the one before
// by a peer that sends one every interval ticks.
func (m *meter) arrivedNext(ticks, interval int) {
	ahead := max(ticks/interval, 1)
	shift := min(ahead, 2*lateness)
	m.missing = m.missing<<shift | (1<<shift - 2)
	m.lost += bits.OnesCount64(m.missing>>lateness) + ahead - shift
	m.expected += ahead
	m.missing &= 1<<lateness - 1
}

func (m *meter) arrivedLate(ticks, interval int) { m.missing &^= 1 << (ticks / interval) }

func (m *meter) endSecond() {
	m.stats.SendRate, m.stats.ReceiveRate = int(m.stats.BytesSent-m.sentBefore), int(m.stats.BytesReceived-m.receivedBefore)
	m.sentBefore, m.receivedBefore = m.stats.BytesSent, m.stats.BytesReceived
	m.lost, m.expected = m.lost*3/4, m.expected*3/4
}
