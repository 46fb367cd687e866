package server

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"log/slog"

	"github.com/retick/retick/internal/signal"
)

// The founders are the players with whom a match begins.

func (r *room) enqueue(m *member) {
	r.accept(m, queued)
	r.announceCount()
	if r.count((*member).isQueued) < r.size {
		return
	}
	var random [8]byte
	_, _ = rand.Read(random[:]) // it never fails
	r.stage, r.seed = connecting, binary.LittleEndian.Uint64(random[:])
	seat := 0
	for m := range r.each((*member).isQueued) {
		m.become(linking)
		m.seat, m.late = seat, false
		seat++
	}
}

// A tally is a count of players that a member has been told.
type tally struct {
	joined, players int
	given           bool
}

// announceCount tells those who wait for a match how many players it has.
func (r *room) announceCount() {
	if r.stage == playing {
		return
	}
	joined := r.count((*member).isQueued) + r.count((*member).isSeated)
	for m := range r.each(func(m *member) bool { return m.isQueued() || m.Watch }) {
		if count := (tally{joined, cmp.Or(r.size, m.Players), true}); count != m.told {
			m.told, m.answered = count, true
			m.line.send(signal.Message{Type: signal.Waiting, Joined: joined, Request: signal.Request{Players: count.players}})
		}
	}
}

// unseatFounders is for when one has left. Those who take comings and goings in their
// stride wait for another, which may well be the same page, reloaded.
func (r *room) unseatFounders(why *refusal) {
	r.stage = waiting
	for m := range r.each((*member).isLinking) {
		if m.Open {
			m.stepBack(queued)
		} else {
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
