package server

import (
	"log/slog"
	"sync"

	"github.com/retick/retick/internal/signal"
)

// rooms holds every room by name. Its one lock also guards the rooms and their
// players, and is never held across anything that waits for a client.
type rooms struct {
	log   *slog.Logger
	limit int

	mu     sync.Mutex
	byName map[string]*room
}

func (rs *rooms) join(c *client, hello signal.Message) (*player, error) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	r := rs.byName[hello.Room]
	if r == nil {
		if len(rs.byName) == rs.limit {
			return nil, refuse(signal.Busy, "it has reached its limit of %d rooms", rs.limit)
		}
		r = &room{name: hello.Room, game: hello.Game, size: hello.Players, log: rs.log.With("room", hello.Room)}
		r.log.Info("room opened", "game", r.game, "players", r.size)
		rs.byName[r.name] = r
	}
	return r.admit(c, hello)
}

func (rs *rooms) handle(p *player, m signal.Message) error {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if p.room.stage == over {
		return nil // the player has been told, and this crossed the news
	}
	defer rs.forgetIfOver(p.room)
	return p.room.handle(p, m)
}

func (rs *rooms) leave(p *player) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if p.room.stage != over {
		p.room.remove(p)
		rs.forgetIfOver(p.room)
	}
}

func (rs *rooms) forgetIfOver(r *room) {
	if r.stage == over {
		delete(rs.byName, r.name)
		r.log.Info("room closed")
	}
}
