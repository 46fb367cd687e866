package play

import (
	"time"
)

// Health is what an overlay shows of a match.
type Health struct {
	// Ping is the round trip to the farthest player, or to the host.
	Ping time.Duration
	// Rollback is the depth of the deepest rollback in the last second or two, in frames.
	// Rollbacks counts them all. A client's are its replays.
	Rollback, Rollbacks int
	// Corrections counts the host's results that a client did not predict.
	Corrections int
	// Frame is the latest state on which all players agree, and Hash is its hash.
	Frame int
	Hash  uint64
}

// Health returns how the match is doing.
func (m *Match) Health() Health {
	h := Health{Rollback: max(m.gauge.deepest, m.gauge.earlier), Rollbacks: m.tally().rollbacks}
	if h.Frame, h.Hash = m.part.Final(); m.Client != nil {
		stats := m.Client.Stats()
		h.Ping, h.Corrections = stats.RoundTrip, stats.Corrections
		return h
	}
	for _, seat := range m.Session.Players() {
		h.Ping = max(h.Ping, m.Session.PeerStats(seat).RoundTrip)
	}
	return h
}

type tally struct{ ticks, rollbacks, resimulated int }

func (m *Match) tally() tally {
	if m.Client != nil {
		stats := m.Client.Stats()
		return tally{stats.Ticks, stats.Replays, stats.Resimulated}
	}
	stats := m.Session.Stats()
	return tally{stats.Ticks, stats.Rollbacks, stats.Resimulated}
}

// A gauge holds the deepest rollback of this second, and of the one before.
type gauge struct{ resimulated, deepest, earlier int }

// note is called after each tick.
func (g *gauge) note(t tally, tickRate int) {
	if t.ticks%tickRate == 0 {
		g.earlier, g.deepest = g.deepest, 0
	}
	g.deepest, g.resimulated = max(g.deepest, t.resimulated-g.resimulated), t.resimulated
}
