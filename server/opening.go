package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"github.com/retick/retick/internal/signal"
)

// enter takes a hello. Most answers come later, over the line.
func (rs *rooms) enter(l line, request signal.Request, from origin) (*member, error) {
	rs.mu.Lock()
	defer rs.unlock()
	r := rs.find(request)
	switch {
	case request.Resume != 0 && (r == nil || r.stage != playing || r.seed != request.Seed):
		return nil, refuse(signal.RoomClosed, "the match in room %q is over", request.Room)
	case r != nil:
	case request.Join != "":
		return nil, errUnknownCode
	case rs.draining.Load():
		return nil, rs.elsewhere()
	case len(rs.byName) == rs.config.MaxRooms:
		return nil, refuse(signal.Busy, "it has reached its limit of %d rooms", rs.config.MaxRooms)
	case from.network().IsValid() && rs.opened[from.network()] == rs.config.MaxRoomsPerAddress:
		return nil, refuse(signal.Busy, "it has reached its limit of %d rooms from one address", rs.config.MaxRoomsPerAddress)
	default:
		r = rs.open(request, from)
	}
	r.now = time.Now()
	defer r.settle()
	if request.Resume != 0 {
		return r.resume(l, request)
	}
	return r.knock(l, request)
}

func (rs *rooms) find(request signal.Request) *room {
	switch {
	case request.Queue:
		return rs.filling[queueKey(request)]
	case request.Join != "":
		return rs.byCode[request.Join]
	}
	return rs.byName[request.Room]
}

// open makes a room. A queue's has a name that nobody can guess, and no code.
func (rs *rooms) open(request signal.Request, from origin) *room {
	shared := rs.config.Directory != nil
	r := &room{rooms: rs, name: request.Room, opener: from, placed: request.Queue || !shared}
	r.life, r.cancel = context.WithCancel(context.Background())
	if request.Queue {
		r.name, r.queue = "match-"+rand.Text()[:16], queueKey(request)
		rs.filling[r.queue] = r
		filling, stop := context.WithCancel(r.life)
		if r.stopFilling = stop; shared {
			go rs.advertiseQueue(filling, r, r.queue)
		}
	} else {
		for r.code == "" || rs.byCode[r.code] != nil {
			r.code = signal.NewCode()
		}
		if rs.byCode[r.code] = r; shared {
			go rs.place(r)
		}
	}
	rs.byName[r.name] = r
	rs.opened[from.network()]++
	r.note("room opened", slog.String("game", request.Game), slog.Int("players", cmp.Or(request.Seats, request.Players)), slog.Bool("hosted", request.Hosted))
	return r
}

// leaveQueue has the queue's next player open another room.
func (r *room) leaveQueue() {
	if r.queue != "" {
		delete(r.rooms.filling, r.queue)
		r.queue = ""
		r.stopFilling()
	}
}

func (r *room) close() {
	rs, network := r.rooms, r.opener.network()
	r.leaveQueue()
	r.cancel()
	delete(rs.byName, r.name)
	delete(rs.byCode, r.code)
	if rs.opened[network]--; rs.opened[network] == 0 {
		delete(rs.opened, network)
	}
	r.note("room closed")
}
