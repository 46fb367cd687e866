package session

import "time"

// Stats counts what a session has done.
type Stats struct {
	Frame     int // the live state
	Confirmed int // the latest confirmed state
	Final     int // the latest final state

	Ticks        int
	StalledTicks int // on which the window prevented a step
	SkippedTicks int // on which the session waited for a slower peer

	Rollbacks   int
	Resimulated int // steps, over all rollbacks
	MaxRollback int // steps, in the deepest rollback
}

// LinkStats counts the traffic with one peer. Packets are datagrams and reliable
// messages together, and bytes are those handed to the link.
type LinkStats struct {
	// RoundTrip is smoothed, and includes the wait for each peer's next tick.
	RoundTrip time.Duration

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
	stats.Frame, stats.Confirmed, stats.Final = s.current, s.confirmed, s.final
	return stats
}

// LinkStats returns the counters of the link to a seat: all zero for a local one.
func (s *Session) LinkStats(seat int) LinkStats {
	for _, p := range s.peers {
		if p.plays(seat) {
			stats := p.stats
			stats.RoundTrip = time.Duration(p.roundTrip) * time.Second / time.Duration(roundTripScale*s.tickRate)
			return stats
		}
	}
	return LinkStats{}
}
