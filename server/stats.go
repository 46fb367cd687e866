package server

import (
	"maps"
	"sync"
	"sync/atomic"

	"github.com/retick/retick/internal/signal"
	"github.com/retick/retick/internal/socket"
)

// Stats are a server's present load, and its totals since it started.
type Stats struct {
	QUIC, WebSocket int // connections
	Rooms, Playing  int // rooms, and those of them with a match under way
	Waiting         int // players in the others
	TURNRelays      int

	Matches          int64
	RelayedDatagrams int64 // counted for each recipient
	DroppedDatagrams int64 // for a recipient that had too many waiting
	RelayedBytes     int64
	Stalled          int64            // clients cut off because they did not read
	Refusals         map[string]int64 // by the codes of docs/signalling.md
}

type meters struct {
	quic, webSocket, parting                                  atomic.Int64
	matches, relayedDatagrams, droppedDatagrams, relayedBytes atomic.Int64
	stalled                                                   atomic.Int64

	mu       sync.Mutex
	refusals map[string]int64
}

func (m *meters) connect(via string) (disconnect func()) {
	count := &m.webSocket
	if via == socket.ViaQUIC {
		count = &m.quic
	}
	count.Add(1)
	return func() { count.Add(-1) }
}

func (m *meters) refuse(code signal.Code) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.refusals[string(code)]++
}

// Stats may be called at any time, from any goroutine.
func (s *Server) Stats() Stats {
	rs, m := s.rooms, s.rooms.meters
	stats := Stats{
		QUIC: int(m.quic.Load()), WebSocket: int(m.webSocket.Load()), Matches: m.matches.Load(), Stalled: m.stalled.Load(),
		RelayedDatagrams: m.relayedDatagrams.Load(), DroppedDatagrams: m.droppedDatagrams.Load(), RelayedBytes: m.relayedBytes.Load(),
	}
	m.mu.Lock()
	stats.Refusals = maps.Clone(m.refusals)
	m.mu.Unlock()

	rs.mu.Lock()
	defer rs.unlock()
	stats.Rooms = len(rs.byName)
	for _, r := range rs.byName {
		if r.stage == playing {
			stats.Playing++
		} else {
			stats.Waiting += len(r.members)
		}
	}
	if rs.traversal != nil {
		stats.TURNRelays = rs.traversal.Relays()
	}
	return stats
}
