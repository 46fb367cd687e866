package harness

import (
	"errors"
	"math/bits"
	"time"

	"github.com/retick/retick/session"
)

// A seatSet has a bit for each player.
type seatSet uint16

func setOf(seat int) seatSet        { return 1 << seat }
func (s seatSet) has(seat int) bool { return s&setOf(seat) != 0 }
func (s seatSet) size() int         { return bits.OnesCount16(uint16(s)) }

func rosterOf(s *session.Session) (roster seatSet) {
	for _, seat := range s.Players() {
		roster |= setOf(seat)
	}
	return roster
}

// A journal is what one session has told of its match.
type journal struct {
	startedAt, endedAt time.Duration // or never
	roster             seatSet
	changes            []Change
	recoveries         []int // by frame
	desyncs            []*session.Desync
	partings           []parting
	removed            bool  // another peer saw it out of the roster while it lived
	malformed          int64 // the most packets that any one link has counted so
}

// A parting is the removal of the other member of a roster of two.
type parting struct {
	seat, frame int
	at          time.Duration
}

// note enters an event in an incarnation's journal.
func (m *match) note(l *incarnation, event session.Event) {
	now := m.network.Now()
	if desync, ok := errors.AsType[*session.Desync](event.Err); ok {
		l.desyncs = append(l.desyncs, desync)
	}
	switch event.Kind {
	case session.MatchStarted:
		l.startedAt = now
	case session.MatchFinished, session.MatchDesynced, session.MatchDropped, session.MatchLeft:
		l.endedAt = now
	case session.MatchRecovered:
		l.recoveries = append(l.recoveries, event.Frame)
	case session.PlayerJoined:
		l.changes = append(l.changes, changeOf(event))
		l.roster |= setOf(event.Seat)
	case session.PlayerLeft:
		l.changes = append(l.changes, changeOf(event))
		if !l.peer.spectator && l.roster == setOf(l.peer.seat)|setOf(event.Seat) {
			l.partings = append(l.partings, parting{event.Seat, event.Frame, now})
		}
		l.roster &^= setOf(event.Seat)
		if gone := m.peers[event.Seat].incarnation; gone.live() && (gone.founder || gone.startedAt < now) {
			gone.removed = true
		}
	case session.LinkEnded:
		_ = event.Link.Close() // a simulated link closes without fail
	}
	if event.Kind == session.MatchStarted && !l.founder {
		l.roster = rosterOf(l.session)
	}
	l.countMalformed()
}

// countMalformed looks at the links that a session has now. It forgets those that end.
func (l *incarnation) countMalformed() {
	for seat := range min(len(l.links), session.MaxPlayers) {
		stats := l.session.LinkStats(seat)
		l.malformed = max(l.malformed, stats.Malformed+stats.Oversized)
	}
}

// forks counts the times that the two members of a roster each removed the other, and
// returns the first frame of which that leaves two accounts.
func (m *match) forks() (count, frame int) {
	frame = maxFrames + 1
	for i, a := range m.lives {
		for _, b := range m.lives[:i] {
			ours, weParted := a.partingFrom(b)
			theirs, theyParted := b.partingFrom(a)
			if weParted && theyParted {
				count, frame = count+1, min(frame, ours.frame, theirs.frame)
			}
		}
	}
	return count, frame
}

// partingFrom finds the removal of that very incarnation, and not of one before it.
func (l *incarnation) partingFrom(other *incarnation) (parting, bool) {
	for _, p := range l.partings {
		if p.seat == other.peer.seat && (other.founder || other.startedAt <= p.at) {
			return p, true
		}
	}
	return parting{}, false
}
