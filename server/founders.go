package server

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"log/slog"
	"slices"

	"github.com/retick/retick/internal/signal"
)

// The founders are the players with whom a match begins.

// startIfReady gives out the seats of a room that is full, or that has enough players and all ready.
func (r *room) startIfReady() {
	joined := r.count((*member).isQueued)
	hesitant := r.has(func(m *member) bool { return m.isQueued() && m.isPerson() && !m.Ready })
	if r.stage != waiting || joined == 0 || joined < r.size && (joined < r.least || hesitant) {
		return
	}
	var random [8]byte
	_, _ = rand.Read(random[:]) // it never fails
	r.stage, r.seed = connecting, binary.LittleEndian.Uint64(random[:])
	r.founding = &signal.Founding{Setup: r.setup}
	r.leaveQueue()
	for m := range r.each((*member).isQueued) {
		m.become(linking)
		m.seat, m.late = len(r.founding.Data), false
		r.founding.Data = append(r.founding.Data, m.Data)
	}
	for seat := joined; seat < r.size; seat++ {
		r.founding.Vacant = append(r.founding.Vacant, seat)
	}
}

// announceGathering tells those who wait for a match who has come for it.
func (r *room) announceGathering() {
	if r.stage == playing {
		return
	}
	players := slices.Collect(r.each(func(m *member) bool { return m.isQueued() || m.isSeated() }))
	occupants := make([]signal.Occupant, len(players))
	for i, m := range players {
		occupants[i] = m.occupant()
	}
	for m := range r.each(func(m *member) bool {
		return m.isQueued() || m.Watch && (r.size == 0 || sameSecret(r.password, m.Password))
	}) {
		g := &signal.Gathering{Players: cmp.Or(r.size, m.Players), MinPlayers: r.least, Occupants: occupants, Self: slices.Index(players, m)}
		if r.code != "" {
			g.Room, g.Code = r.name, r.code
		}
		if !g.Equal(m.told) {
			m.told, m.answered = g, true
			m.line.tell(g)
		}
	}
}

// unseatFounders is for when one has left. Those who take comings and goings in their
// stride wait for another, which may well be the same page, reloaded. Those from a
// queue go back to it.
func (r *room) unseatFounders(why *refusal) {
	r.stage = waiting
	for m := range r.each((*member).isLinking) {
		switch {
		case m.Queue:
			r.dismiss(m, askAgain)
		case m.Open:
			m.stepBack(queued)
		default:
			r.dismiss(m, why)
		}
	}
}

// judgeFounders starts the match only when every link is up, so that they succeed
// or fail together.
func (r *room) judgeFounders() {
	linked := true
	for m := range r.each((*member).isLinking) {
		for other := range r.each((*member).isLinking) {
			p := m.pairs[other]
			if p.hasFailed() && p.reporter == m {
				r.abandon(refuse(signal.NoPath, "seat %d cannot reach seat %d", m.seat, other.seat))
				return
			}
			linked = linked && (other == m || p.isUp())
		}
	}
	if linked {
		r.stage = playing
		r.note("match started", slog.String("game", r.game))
		r.rooms.meters.matches.Add(1)
		if r.code == "" && r.rooms.config.Directory != nil {
			go r.rooms.hold(r.life, roomKey(r.name)) //nolint:errcheck // it only lets a player come back through another server
		}
		for m := range r.each((*member).isLinking) {
			m.become(entered)
		}
	}
}

// abandon tells everyone the first cause, before their links fail for want of each other.
func (r *room) abandon(why *refusal) {
	r.stage = waiting
	for m := range r.each((*member).isLinking) {
		r.dismiss(m, why)
	}
}
