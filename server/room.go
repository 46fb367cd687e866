package server

import (
	"crypto/rand"
	"encoding/binary"
	"log/slog"
	"slices"

	"github.com/retick/retick/internal/signal"
)

// signalAllowance is how many bytes one player may signal to another in all:
// a description and a hundred candidates. It is no more than signal.MaxMessage,
// so whatever is passed on can also be read.
const signalAllowance = signal.MaxMessage

// A stage is how far a room has come. It only moves forward.
type stage uint8

const (
	waiting    stage = iota // for players
	connecting              // the players are linking up
	playing
	over
)

type room struct {
	name, game string
	size       int
	log        *slog.Logger
	stage      stage
	players    []*player // those present, in order of arrival
}

type player struct {
	client    *client
	room      *room
	seat      int
	ready     bool
	signalled []int // bytes, by the addressee's seat
}

func (r *room) admit(c *client, hello signal.Message) (*player, error) {
	switch {
	case r.stage != waiting:
		return nil, refuse(signal.RoomFull, "room %q is already playing", r.name)
	case hello.Game != r.game:
		return nil, refuse(signal.Mismatch, "room %q plays %q, not %q", r.name, r.game, hello.Game)
	case hello.Players != r.size:
		return nil, refuse(signal.Mismatch, "room %q is for %d players, not %d", r.name, r.size, hello.Players)
	}
	p := &player{client: c, room: r}
	r.players = append(r.players, p)
	r.announceCount()
	if len(r.players) == r.size {
		r.seatPlayers()
	}
	return p, nil
}

func (r *room) seatPlayers() {
	var random [8]byte
	_, _ = rand.Read(random[:]) // it never fails
	seed := binary.LittleEndian.Uint64(random[:])

	r.stage = connecting
	for seat, p := range r.players {
		p.seat, p.signalled = seat, make([]int, r.size)
		p.client.send(signal.Message{Type: signal.Seated, Seat: seat, Seed: seed})
	}
}

func (r *room) remove(p *player) {
	r.players = slices.DeleteFunc(r.players, func(q *player) bool { return q == p })
	switch {
	case len(r.players) == 0:
		r.stage = over
	case r.stage == waiting:
		r.announceCount()
	case r.stage == connecting:
		r.abandon(refuse(signal.PeerLeft, "seat %d", p.seat))
	}
}

func (r *room) handle(p *player, m signal.Message) error {
	switch {
	case r.stage == waiting:
		return refuse(signal.BadMessage, "a %.20q message before the room is full", m.Type)
	case m.Type == signal.Ready && !p.ready:
		r.markReady(p)
		return nil
	case m.Type != signal.Signal && (m.Type != signal.Unreachable || p.ready):
		return refuse(signal.BadMessage, "an unexpected %.20q message", m.Type)
	case m.Seat < 0 || m.Seat >= r.size || m.Seat == p.seat:
		return refuse(signal.BadMessage, "seat %d is not another player's", m.Seat)
	case m.Type == signal.Unreachable:
		r.abandon(refuse(signal.NoPath, "seat %d cannot reach seat %d", p.seat, m.Seat))
		return nil
	}
	return r.forward(p, m)
}

// markReady starts the match only when every link is up, so that the players
// succeed or fail together.
func (r *room) markReady(p *player) {
	p.ready = true
	if !slices.ContainsFunc(r.players, func(q *player) bool { return !q.ready }) {
		r.stage = playing
		r.broadcast(signal.Message{Type: signal.Start})
		r.log.Info("match started")
	}
}

// forward builds a new message, so that the sender chooses nothing but the content.
func (r *room) forward(from *player, m signal.Message) error {
	data := signal.Message{Type: signal.Signal, Seat: from.seat, Kind: m.Kind, Text: m.Text}.Encode()
	from.signalled[m.Seat] += len(data)
	if from.signalled[m.Seat] > signalAllowance {
		return refuse(signal.BadMessage, "more than %d bytes of signals for seat %d", signalAllowance, m.Seat)
	}
	for _, to := range r.players {
		if to.seat == m.Seat {
			to.client.sendEncoded(data)
		}
	}
	return nil
}

// abandon tells everyone the first cause, before their links fail for want of each other.
func (r *room) abandon(cause *refusal) {
	r.log.Info("match abandoned", "code", cause.code, "reason", cause.text)
	for _, p := range r.players {
		p.client.dismiss(cause)
	}
	r.stage, r.players = over, nil
}

func (r *room) announceCount() {
	r.broadcast(signal.Message{Type: signal.Waiting, Joined: len(r.players), Players: r.size})
}

func (r *room) broadcast(m signal.Message) {
	data := m.Encode()
	for _, p := range r.players {
		p.client.sendEncoded(data)
	}
}
