package server

import (
	"cmp"
	"slices"
	"time"
)

// A Vacancy is an empty seat in a room that wants a bot for it. A bot fills it by
// joining with these settings, as a stand-in.
type Vacancy struct {
	Room     string `json:"room"`
	Game     string `json:"game"`
	Terms    string `json:"terms"`
	Players  int    `json:"players"`
	Password string `json:"password,omitempty"`
	Hosted   bool   `json:"hosted,omitempty"` // the seat is the host's, and Players is how many it should have
}

// callBots keeps one call open for each empty seat.
func (r *room) callBots() {
	config := &r.rooms.config
	if !r.fill || config.Vacancy == nil {
		return
	}
	wanted := r.emptySeats()
	r.calls = r.calls[max(0, len(r.calls)-wanted):]
	r.calls = slices.DeleteFunc(r.calls, func(called time.Time) bool { return r.elapsed(called, config.Timeout) })
	for len(r.calls) < wanted {
		r.calls = append(r.calls, r.now)
		r.elapsed(r.now, config.Timeout) // sets the alarm
		v := Vacancy{Room: r.name, Game: r.game, Terms: r.terms, Players: cmp.Or(r.seats, r.size), Password: r.password, Hosted: r.hosted}
		r.rooms.deferred = append(r.rooms.deferred, func() { r.rooms.advertise(v) })
	}
}

// emptySeats counts those that a bot could take now.
func (r *room) emptySeats() (n int) {
	if r.stage == waiting {
		return r.size - r.count((*member).isQueued)
	}
	if !r.has((*member).isSource) || r.has(func(m *member) bool { return m.mayPlay() && !m.Open }) {
		return 0
	}
	for seat := range r.size {
		if r.isVacant(seat) {
			n++
		}
	}
	return n
}

// advertise skips the call if the hook has already failed to return once for every
// connection that the server allows. The room will ask again.
func (rs *rooms) advertise(v Vacancy) {
	select {
	case rs.hooks <- struct{}{}:
		go func() {
			defer func() { <-rs.hooks }()
			rs.config.Vacancy(v)
		}()
	default:
	}
}
