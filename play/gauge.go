package play

import (
	"time"

	"github.com/retick/retick/session"
)

// Health is what an overlay shows of a match.
type Health struct {
	// Ping is the round trip to the farthest player.
	Ping time.Duration
	// Rollback is the depth of the deepest rollback in the last second or two, in frames.
	Rollback int
	// Frame is the latest state on which all players agree, and Hash is its hash.
	Frame int
	Hash  uint64
}

// Health returns how the match is doing.
func (m *Match) Health() Health {
	h := Health{Rollback: max(m.gauge.deepest, m.gauge.earlier)}
	h.Frame, h.Hash = m.Session.Final()
	for _, seat := range m.Session.Players() {
		h.Ping = max(h.Ping, m.Session.PeerStats(seat).RoundTrip)
	}
	return h
}

// A gauge holds the deepest rollback of this second, and of the one before.
type gauge struct{ resimulated, deepest, earlier int }

// note is called after each tick.
func (g *gauge) note(stats session.Stats, tickRate int) {
	if stats.Ticks%tickRate == 0 {
		g.earlier, g.deepest = g.deepest, 0
	}
	g.deepest, g.resimulated = max(g.deepest, stats.Resimulated-g.resimulated), stats.Resimulated
}
