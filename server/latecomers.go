package server

import (
	"log/slog"
	"time"

	"github.com/retick/retick/internal/signal"
)

// A latecomer claims a seat, makes its links, and only then enters and puts out
// whoever held that seat. So one that fails has harmed nobody.

// inSeat returns the member of a standing that has a seat, or nil.
func (r *room) inSeat(seat int, s standing) *member {
	return r.first(func(m *member) bool { return m.seat == seat && m.standing == s })
}

func (r *room) isVacant(seat int) bool {
	return r.inSeat(seat, entered) == nil && r.inSeat(seat, linking) == nil
}

func (r *room) errRejoined() *refusal {
	return refuse(signal.Replaced, "the same player has joined room %q again, from somewhere else", r.name)
}

func (r *room) errStoodDown(seat int) *refusal {
	return refuse(signal.Replaced, "a person has come to play seat %d", seat)
}

// admitLate is admit, for a match under way.
func (r *room) admitLate(m *member) *refusal {
	if !m.Open && !m.Watch {
		return refuse(signal.RoomFull, "room %q is already playing", r.name)
	}
	if closed := r.first(func(p *member) bool { return p.mayPlay() && !p.Open && !p.bears(m.Token) }); closed != nil {
		return refuse(signal.RoomFull, "room %q is already playing, and the program in seat %d takes no latecomers or spectators", r.name, closed.seat)
	}
	if m.Watch {
		m.late = true
		m.become(linking)
		return nil
	}
	seat, found := r.reclaim(m)
	if !found {
		seat, found = r.findSeat(m)
	}
	if !found {
		return r.whyNoSeat(m)
	}
	m.seat, m.late = seat, true
	r.accept(m, linking)
	return nil
}

// reclaim finds the seat of m's token, and clears it of m's earlier selves. The token
// stays the same, because a page that reloads before it has entered knows no other.
func (r *room) reclaim(m *member) (seat int, found bool) {
	earlier := r.first(func(p *member) bool { return p.isSeated() && p.bears(m.Token) })
	if earlier == nil {
		return 0, false
	}
	if claimant := r.inSeat(earlier.seat, linking); claimant != nil {
		if !claimant.bears(m.Token) {
			return 0, false // a stand-in's seat, to which a person is on the way
		}
		r.dismiss(claimant, r.errRejoined())
	}
	if holder := r.inSeat(earlier.seat, entered); holder != nil && holder.bears(m.Token) {
		if holder.line != nil {
			holder.line.dismiss(r.errRejoined())
		}
		holder.goAway(false)
	}
	m.token = earlier.token
	return earlier.seat, true
}

// findSeat prefers the seat whose taking disturbs the match least.
func (r *room) findSeat(m *member) (seat int, found bool) {
	for seat := range r.size {
		if r.isVacant(seat) {
			return seat, true
		}
	}
	if m.StandIn {
		return 0, false
	}
	if bot := r.first(func(p *member) bool { return p.StandIn && p.isLinking() }); bot != nil {
		r.dismiss(bot, r.errStoodDown(bot.seat))
		return bot.seat, true
	}
	bot := r.first(func(p *member) bool { return r.mayYield(p) && !p.isPresent() })
	if bot == nil && !r.isHandingOver() {
		bot = r.first(func(p *member) bool {
			return r.mayYield(p) && r.has(func(source *member) bool { return source != p && r.isStaying(source) })
		})
	}
	if bot == nil {
		return 0, false
	}
	return bot.seat, true
}

// handoverTime is for the players to vote out a stand-in, which takes two round trips.
const handoverTime = time.Second

// isHandingOver reports whether a seat is changing hands. Stand-ins yield one at a time:
// each departure is a vote, for which too few would be left if several went together.
func (r *room) isHandingOver() bool {
	return !r.elapsed(r.handedOver, handoverTime) || r.has(func(p *member) bool {
		return p.isPlaying() && p.novice || p.isClaiming() && r.inSeat(p.seat, entered) != nil
	})
}

// mayYield reports whether p is a stand-in whose seat nobody has claimed.
func (r *room) mayYield(p *member) bool {
	return p.StandIn && p.standing == entered && r.inSeat(p.seat, linking) == nil
}

// isStaying reports whether a latecomer can count on p for the state of the match.
func (r *room) isStaying(p *member) bool { return p.isSource() && r.inSeat(p.seat, linking) == nil }

// whyNoSeat returns nil if a stand-in can yield as soon as another latecomer is in.
func (r *room) whyNoSeat(m *member) *refusal {
	if m.isPerson() && r.has(r.mayYield) && (r.isHandingOver() || r.has((*member).isClaiming)) {
		return nil
	}
	if held := r.first(func(p *member) bool { return p.isSeated() && p.line == nil && r.inSeat(p.seat, linking) == nil }); held != nil {
		left := held.lost.Add(r.rooms.config.Grace).Sub(r.now).Truncate(time.Second) + time.Second
		return refuse(signal.RoomFull, "room %q is already playing, and keeps a seat for up to %v more for a player who may come back", r.name, left)
	}
	return refuse(signal.RoomFull, "room %q is already playing", r.name)
}

func (r *room) judgeLinks() {
	if r.stage == connecting {
		r.judgeFounders()
	}
	for m := range r.each(func(m *member) bool { return r.stage == playing && m.isLinking() }) {
		r.judgeLatecomer(m)
	}
}

// judgeLatecomer lets a player in once it has a link to each that is present. A
// spectator needs one, and waits a little for the rest.
func (r *room) judgeLatecomer(m *member) {
	var needed, up, failed, failedSeat int
	for player := range r.each(func(p *member) bool { return p.isPlaying() && p.seat != m.seat }) {
		needed++
		if p := m.pairs[player]; p.isUp() {
			up++
		} else if p.hasFailed() {
			failed, failedSeat = failed+1, player.seat
		}
	}
	if up > 0 && m.since.IsZero() {
		m.since = r.now
	}
	hasSource := r.has(func(p *member) bool { return p.isSource() && p.seat != m.seat })
	switch {
	case !hasSource && r.has((*member).isSource):
		m.stepBack(knocking) // only the stand-in that it was to replace has the match
	case failed > 0 && (!m.Watch || failed == needed):
		r.dismiss(m, refuse(signal.NoPath, "the player in seat %d of room %q cannot be reached", failedSeat, r.name))
	case hasSource && up > 0 && (up+failed == needed || m.Watch && r.elapsed(m.since, r.rooms.probeTime)):
		r.letIn(m)
	}
}

func (r *room) letIn(m *member) {
	if holder := r.inSeat(m.seat, entered); holder != nil && !m.Watch {
		if holder.isPresent() && !m.Confirms { // one that confirms says when the vote is over
			r.handedOver = r.now
		}
		r.dismiss(holder, r.errStoodDown(m.seat))
	}
	m.become(entered)
	m.novice = m.Confirms && !m.Watch
	switch {
	case m.Watch && r.hosted:
		r.note("client joined")
	case m.Watch:
		r.note("spectator joined")
	default:
		r.note("joined late", slog.Int("seat", m.seat), slog.Bool("stand-in", m.StandIn))
	}
}
