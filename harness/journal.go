package harness

import (
	"errors"
	"math/bits"
	"slices"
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
	bornAt, endedAt time.Duration
	removedAt       time.Duration // when a member first saw it leave the roster

	admitted bool // to the roster, or as a spectator to a feed
	since    int  // the first frame with its input

	roster     seatSet
	changes    []Change
	recoveries []int // by frame
	desyncs    []*session.Desync
	partings   []parting
	malformed  int64 // the most packets that any one link has counted so
}

// A parting is the removal of the other member of a roster of two.
type parting struct {
	from  *incarnation
	frame int
}

// note enters an event in an incarnation's journal.
func (m *match) note(l *incarnation, event session.Event) {
	if desync, ok := errors.AsType[*session.Desync](event.Err); ok {
		l.desyncs = append(l.desyncs, desync)
	}
	switch event.Kind {
	case session.MatchStarted:
		l.admitted = l.admitted || l.peer.spectator
	case session.MatchFinished, session.MatchDesynced, session.MatchDropped, session.MatchLeft:
		l.endedAt = m.network.Now()
		if event.Kind == session.MatchDropped && l.admitted && !l.peer.spectator && !l.session.Playing() {
			l.removedAt = min(l.removedAt, l.endedAt) // it may be the first to learn of that
		}
	case session.MatchRecovered:
		l.recoveries = append(l.recoveries, event.Frame)
	case session.PlayerJoined:
		l.changes = append(l.changes, changeOf(event))
		l.roster, l.severed = l.roster|setOf(event.Seat), l.severed&^setOf(event.Seat)
		if event.Seat == l.peer.seat && !l.admitted && l.session.Playing() {
			l.admitted, l.since, l.roster = true, event.Frame, rosterOf(l.session)
		}
	case session.PlayerLeft:
		m.noteDeparture(l, event)
	case session.LinkEnded:
		_ = event.Link.Close() // a simulated link closes without fail
	}
}

func (m *match) noteDeparture(l *incarnation, event session.Event) {
	if gone := m.occupant(l, event.Seat, event.Frame); gone != nil {
		if gone.live() && !l.peer.spectator && gone.roster.has(l.peer.seat) { // not across a fork
			gone.removedAt = min(gone.removedAt, m.network.Now())
		}
		if l.admitted && !l.peer.spectator && l.roster == setOf(l.peer.seat)|setOf(event.Seat) {
			l.partings = append(l.partings, parting{gone, event.Frame})
		}
	}
	if l.peer.spectator { // across a fork that player may go on, but not for this one
		l.severed |= setOf(event.Seat)
	}
	l.changes = append(l.changes, changeOf(event))
	l.roster &^= setOf(event.Seat)
}

// occupant returns the incarnation that a witness has in a seat at a frame, or nil if
// that one never learned that it was admitted.
func (m *match) occupant(witness *incarnation, seat, frame int) *incarnation {
	fits := func(l *incarnation) bool { return l.founder || !witness.founder && l.since <= frame }
	for _, c := range witness.changes {
		if c.Seat == seat && c.What == joined {
			fits = func(l *incarnation) bool { return !l.founder && l.since == c.Frame }
		}
	}
	for _, l := range slices.Backward(m.lives) {
		if l.peer.seat == seat && l.admitted && fits(l) {
			return l
		}
	}
	return nil
}

// countMalformed looks at a session's latest link to each seat.
func (l *incarnation) countMalformed() {
	for seat := range min(len(l.links), session.MaxPlayers) {
		stats := l.session.PeerStats(seat)
		l.malformed = max(l.malformed, stats.Malformed+stats.Oversized)
	}
}

// forks counts the times that the two members of a roster each removed the other, and
// returns the first frame of which that leaves two accounts.
func (m *match) forks() (count, frame int) {
	frame = maxFrames + 1
	for _, life := range m.lives {
		for _, ours := range life.partings {
			for _, theirs := range ours.from.partings {
				if theirs.from == life && life.peer.seat < ours.from.peer.seat {
					count, frame = count+1, min(frame, ours.frame, theirs.frame)
				}
			}
		}
	}
	return count, frame
}
