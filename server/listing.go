package server

import (
	"cmp"
	"maps"
	"slices"

	"github.com/retick/retick/internal/signal"
)

const maxListed = 100

// relist keeps a room in the list for as long as it has a seat for a stranger.
func (r *room) relist() {
	people, seats := r.count(func(m *member) bool { return m.isPerson() && (m.isQueued() || m.isSeated()) }), r.size
	shut := r.stage == connecting || r.has(func(m *member) bool { return m.mayPlay() && !m.Open })
	if shut = shut || people == 0; r.hosted {
		people, seats = r.count(func(m *member) bool { return m.Watch && m.isPresent() }), r.seats
	}
	if !r.listed || shut || people >= seats {
		delete(r.rooms.listings, r)
		return
	}
	r.rooms.listings[r] = signal.Listing{
		Room: r.name, Game: r.game, Mode: r.mode, Joined: people, Players: seats, Hosted: r.hosted, Locked: r.password != "", Playing: r.stage == playing,
	}
}

func (rs *rooms) listHere() []signal.Listing {
	rs.mu.Lock()
	listed := slices.Collect(maps.Values(rs.listings))
	rs.unlock()
	slices.SortFunc(listed, nearestStart)
	return listed
}

// list returns the open rooms of the whole cluster, as many as fit one message.
func (rs *rooms) list(game, mode string) []signal.Listing {
	listed := rs.listHere()
	for _, n := range *rs.others.Load() {
		listed = append(listed, n.Rooms...)
	}
	listed = slices.DeleteFunc(listed, func(l signal.Listing) bool { return l.Game != cmp.Or(game, l.Game) || l.Mode != cmp.Or(mode, l.Mode) })
	slices.SortFunc(listed, nearestStart)
	listed = listed[:min(len(listed), maxListed)]
	for len((signal.Message{Type: signal.Rooms, Rooms: listed}).Encode()) > signal.MaxMessage {
		listed = listed[:len(listed)*3/4]
	}
	return listed
}

func nearestStart(a, b signal.Listing) int {
	missing := func(l signal.Listing) int {
		if l.Playing {
			return signal.MaxPlayers + l.Players - l.Joined
		}
		return l.Players - l.Joined
	}
	return cmp.Or(missing(a)-missing(b), cmp.Compare(a.Room, b.Room))
}
