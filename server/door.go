package server

import (
	"cmp"
	"crypto/rand"
	"time"

	"github.com/retick/retick/internal/signal"
)

// maxKnocking is how many would-be players may wait for one room's answer.
const maxKnocking = 4 * signal.MaxPlayers

func errNobodyThere(room string) *refusal {
	return refuse(signal.RoomClosed, "nobody is playing in room %q", room)
}

// knock adds a member, whom settle will answer.
func (r *room) knock(l line, request signal.Request) (*member, error) {
	m := &member{
		Request: request, id: r.rooms.newID(), token: rand.Text(), room: r, line: l,
		seat: signal.Spectator, pairs: map[*member]*pair{}, shown: &signal.View{}, heard: r.now,
	}
	if m.Watch {
		if !r.makeRoomToWatch(m) {
			who := "spectators"
			if m.Hosted {
				who = "clients"
			}
			return nil, refuse(signal.RoomFull, "room %q already has %d %s", r.name, signal.MaxSpectators, who)
		}
	} else if r.count(func(m *member) bool { return m.isKnocking() && !m.Watch }) >= maxKnocking {
		return nil, refuse(signal.RoomFull, "too many are asking for a seat in room %q", r.name)
	}
	r.members = append(r.members, m)
	return m, nil
}

// makeRoomToWatch removes a spectator's earlier self, or if need be one who is away.
func (r *room) makeRoomToWatch(m *member) bool {
	if earlier := r.first(func(other *member) bool { return other.Watch && other.bears(m.Token) }); earlier != nil {
		m.token = earlier.token // by which a host knows its client
		r.dismiss(earlier, r.errRejoined())
	}
	if r.count((*member).isSpectator) < signal.MaxSpectators {
		return true
	}
	away := r.first(func(other *member) bool { return other.Watch && other.line == nil })
	if away != nil {
		r.remove(away)
	}
	return away != nil
}

func (r *room) resume(l line, request signal.Request) (*member, error) {
	m := r.first(func(m *member) bool { return m.id == request.Resume && m.bears(request.Token) })
	if m == nil || !m.isPresent() && !m.resumable {
		return nil, refuse(signal.Replaced, "room %q did not keep it while the connection was down", r.name)
	}
	m.resume(l)
	return m, nil
}

func (r *room) answerKnocks() {
	for m := range r.each((*member).isKnocking) {
		if why := r.admit(m); why != nil && r.isSure(m) {
			r.dismiss(m, why)
		}
	}
	r.announceGathering()
}

// admit gives m a place, or leaves it to wait, or says why it can have none.
func (r *room) admit(m *member) *refusal {
	summonsHost := m.Hosted && m.Fill && r.rooms.config.Vacancy != nil
	switch {
	case r.size == 0 && m.StandIn:
		return errNobodyThere(r.name)
	case r.size == 0 && m.Watch && !summonsHost:
		return nil
	case r.size == 0 && m.Join != "":
		return errNoCode(m.Join)
	case r.size == 0:
		r.game, r.mode, r.terms, r.setup, r.password, r.listed = m.Game, m.Mode, m.Terms, m.Setup, m.Password, m.Listed
		r.size, r.least = m.Players, cmp.Or(m.MinPlayers, m.Players)
		r.hosted, r.seats, r.fill = m.Hosted, m.Seats, m.Watch
		r.changed = true // spectators may have come for another game
	case !sameSecret(r.password, m.Password):
		return r.errPassword(m)
	case m.Game != r.game:
		return refuse(signal.Mismatch, "room %q plays %q, not %q", r.name, r.game, m.Game)
	case r.hosted && !m.Hosted:
		return refuse(signal.Mismatch, "room %q has a host, so it is for the server model and not for rollback", r.name)
	case m.Hosted && !r.hosted:
		return refuse(signal.Mismatch, "room %q is for rollback between peers, and has no host", r.name)
	case m.Players != r.size && m.Players != 0:
		return refuse(signal.Mismatch, "room %q is for %d players, not %d", r.name, r.size, m.Players)
	}
	switch {
	case r.stage == playing:
		return r.admitLate(m)
	case m.Watch:
	case r.stage == waiting:
		r.accept(m, queued)
		r.announceGathering()
		r.startIfReady()
	case !m.Open || m.StandIn || !r.has(func(other *member) bool { return other.StandIn && other.isSeated() }):
		return refuse(signal.RoomFull, "room %q is already playing", r.name)
	}
	return nil
}

func (r *room) errPassword(m *member) *refusal {
	switch {
	case m.Password == "":
		return refuse(signal.Denied, "the room needs a password")
	case r.password == "":
		return refuse(signal.Denied, "the room is open to anyone, and has no password")
	}
	return refuse(signal.Denied, "the password is wrong")
}

// isSure reports whether the players in m's way have shown that they are alive. If
// they are not, m may have their place, or their room's name.
func (r *room) isSure(m *member) bool {
	if r.stage == waiting || m.StandIn {
		return true
	}
	if m.since.IsZero() {
		m.since = r.now
		for player := range r.each((*member).isSeated) {
			player.probe()
		}
	}
	unanswered := r.has(func(player *member) bool {
		return player.isSeated() && player.isProbed() && !player.probed.After(m.since)
	})
	return !unanswered && (r.stage == connecting || m.Watch || r.has((*member).isSource))
}

// accept notes what a player brings to the room.
func (r *room) accept(m *member, s standing) {
	m.become(s)
	r.fill = r.fill || m.Fill
	if m.StandIn && len(r.calls) > 0 {
		m.called, r.calls = r.calls[0], r.calls[1:]
	} else {
		m.called = time.Time{}
	}
}
