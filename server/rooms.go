package server

import (
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/internal/signal"
)

// rooms holds every room by name. Its one lock also guards the rooms and their
// members, and is never held across anything that waits: a client, the log or a hook.
type rooms struct {
	config Config
	hooks  chan struct{} // holds one for each call of Vacancy that has not returned

	probeTime  time.Duration // to answer a ping on which someone waits
	resumeTime time.Duration // for the players of an empty room to come back, once others want it

	mu       sync.Mutex
	byName   map[string]*room
	lastID   uint64
	deferred []func() // to run once the lock is released
}

func newRooms(c Config) *rooms {
	return &rooms{
		config: c, hooks: make(chan struct{}, c.MaxConnections), byName: map[string]*room{},
		probeTime: c.Timeout / 10 * 3, resumeTime: c.Timeout / 10,
	}
}

func (rs *rooms) unlock() {
	deferred := rs.deferred
	rs.deferred = nil
	rs.mu.Unlock()
	for _, do := range deferred {
		do()
	}
}

func (rs *rooms) newID() uint64 {
	rs.lastID++
	return rs.lastID
}

// enter takes a hello. Most answers come later, over the line.
func (rs *rooms) enter(l line, request signal.Request) (*member, error) {
	rs.mu.Lock()
	defer rs.unlock()
	r := rs.byName[request.Room]
	switch {
	case request.Resume != 0 && (r == nil || r.stage != playing || r.seed != request.Seed):
		return nil, refuse(signal.RoomClosed, "the match in room %q is over", request.Room)
	case r != nil:
	case request.StandIn:
		return nil, errNobodyThere(request.Room)
	case len(rs.byName) == rs.config.MaxRooms:
		return nil, refuse(signal.Busy, "it has reached its limit of %d rooms", rs.config.MaxRooms)
	default:
		r = &room{rooms: rs, name: request.Room}
		rs.byName[r.name] = r
		r.note("room opened", slog.String("game", request.Game), slog.Int("players", request.Players))
	}
	r.now = time.Now()
	defer r.settle()
	if request.Resume != 0 {
		return r.resume(l, request)
	}
	return r.knock(l, request)
}

// change alters a member's room, unless the member has moved on from this line.
// That happens when what it says crosses its dismissal.
func (rs *rooms) change(m *member, l line, do func(*room) (changed bool)) {
	rs.mu.Lock()
	defer rs.unlock()
	if m.line != l {
		return
	}
	if m.room.now = time.Now(); do(m.room) {
		m.room.settle()
	}
}

func (rs *rooms) report(m *member, l line, said signal.Message) {
	rs.change(m, l, func(*room) bool { return m.report(said) })
}

func (rs *rooms) leave(m *member, l line) {
	rs.change(m, l, func(r *room) bool {
		r.remove(m)
		return true
	})
}

func (rs *rooms) lose(m *member, l line, resumable bool) {
	rs.change(m, l, func(r *room) bool {
		r.lose(m, resumable)
		return true
	})
}

// forward builds a new message, so that the sender chooses nothing but the content.
func (rs *rooms) forward(m *member, l line, said signal.Message) {
	data := signal.Message{Type: signal.Signal, Link: said.Link, Kind: said.Kind, Text: said.Text}.Encode()
	rs.change(m, l, func(r *room) bool {
		if p := m.pair(said.Link); p != nil {
			if near, far := p.sides(m); far.member.line != nil && near.spent.take(signalRate, len(data), r.now) {
				far.member.line.pass(data)
			}
		}
		return false
	})
}

// wake is for a room whose timer has run out.
func (rs *rooms) wake(r *room) {
	rs.mu.Lock()
	defer rs.unlock()
	if rs.byName[r.name] == r {
		r.now = time.Now()
		r.settle()
	}
}

// closeAll gives up the places that are held.
func (rs *rooms) closeAll() {
	rs.mu.Lock()
	defer rs.unlock()
	for _, r := range rs.byName {
		r.members = slices.DeleteFunc(r.members, func(m *member) bool { return m.line == nil })
		r.now = time.Now()
		r.settle()
	}
}
