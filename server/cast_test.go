package server

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

// A cast is the rooms of a server and their peers, with no sockets and in virtual time.
type cast struct {
	*testing.T
	rooms  *rooms
	actors []*actor
	seats  int

	mu        sync.Mutex // for the hook
	vacancies []Vacancy
}

// rehearse runs a scene in a room for so many, and checks that nothing outlives it.
func rehearse(t *testing.T, seats int, scene func(*cast)) {
	synctest.Test(t, func(t *testing.T) {
		c := &cast{T: t, seats: seats}
		c.rooms = New(Config{Vacancy: func(v Vacancy) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.vacancies = append(c.vacancies, v)
		}}).rooms
		scene(c)
		for _, a := range c.actors {
			a.crash()
		}
		c.wait(c.rooms.config.Grace)
		c.rooms.requireEmpty(t)
	})
}

// An actor is a peer, and its own line.
type actor struct {
	*cast
	request signal.Request
	member  *member

	frozen   bool // it does nothing, and the server is not told
	slow     bool // it makes no links for now
	walledIn bool // its links fail

	hungUp, pinged bool
	view           signal.View
	refusal        *refusal
	counts         []int
	gathering      *signal.Gathering
	signals        int
	reported       map[uint64]bool
}

func (a *actor) pass([]byte)          { a.signals++ }
func (a *actor) show(v *signal.View)  { a.view = *v }
func (a *actor) dismiss(why *refusal) { a.refusal, a.hungUp = why, true }
func (a *actor) drop()                { a.hungUp = true }

func (a *actor) post(*parcel)                    {}
func (a *actor) carry(uint64, []byte, time.Time) {}

func (a *actor) send(m signal.Message) { a.pinged = a.pinged || m.Type == signal.Ping }

func (a *actor) tell(g *signal.Gathering) {
	a.gathering, a.counts = g, append(a.counts, len(g.Occupants))
}

// A trait is something that an actor has from the start.
type trait func(*actor)

func watches(a *actor)  { a.request.Watch = true }
func standsIn(a *actor) { a.request.StandIn = true }
func fills(a *actor)    { a.request.Fill = true }
func confirms(a *actor) { a.request.Confirms = true }
func notOpen(a *actor)  { a.request.Open = false }
func slow(a *actor)     { a.slow = true }
func walledIn(a *actor) { a.walledIn = true }

func plays(game string) trait {
	return func(a *actor) { a.request.Game, a.request.Terms = game, "terms of "+game }
}

func reloads(earlier *actor) trait {
	return func(a *actor) { a.request.Token = earlier.view.Place.Token }
}

func resumes(earlier *actor) trait {
	return func(a *actor) {
		p := earlier.view.Place
		a.request, a.reported = earlier.request, maps.Clone(earlier.reported)
		a.request.Token, a.request.Resume, a.request.Seed = p.Token, p.Member, p.Seed
	}
}

func (c *cast) join(traits ...trait) *actor {
	a := &actor{cast: c, reported: map[uint64]bool{}, request: signal.Request{
		Room: "den", Game: "pong", Players: c.seats, Name: fmt.Sprint(len(c.actors)), Open: true,
	}}
	for _, give := range traits {
		give(a)
	}
	c.actors = append(c.actors, a)
	var err error
	if a.member, err = c.rooms.enter(a, a.request, origin{}); err != nil {
		var why *refusal
		require.ErrorAs(c, err, &why)
		a.dismiss(why)
	}
	c.act()
	return a
}

// found starts a match, and returns its players by seat.
func (c *cast) found(traits ...trait) (players []*actor) {
	for range c.seats {
		players = append(players, c.join(traits...))
	}
	for seat, p := range players {
		p.isIn(seat)
	}
	return players
}

// act has every actor do what the server has asked of it.
func (c *cast) act() {
	for busy := true; busy; {
		synctest.Wait()
		busy = false
		for _, a := range c.actors {
			for said, ok := a.next(); ok; said, ok = a.next() {
				busy = true
				c.rooms.report(a.member, a, said)
			}
		}
	}
}

func (a *actor) next() (said signal.Message, ok bool) {
	if a.frozen || a.hungUp {
		return said, false
	}
	if a.pinged {
		a.pinged = false
		return signal.Message{Type: signal.Pong}, true
	}
	for _, l := range a.view.Links {
		if a.slow || l.Ready || a.reported[l.ID] {
			continue
		}
		i := slices.IndexFunc(a.actors, func(b *actor) bool { return b != a && !b.hungUp && b.has(l.ID) })
		if i < 0 || a.actors[i].slow || a.actors[i].frozen {
			continue
		}
		if a.reported[l.ID] = true; a.walledIn || a.actors[i].walledIn {
			return signal.Message{Type: signal.Unreachable, Link: l.ID}, true
		}
		return signal.Message{Type: signal.Linked, Link: l.ID}, true
	}
	return said, false
}

func (a *actor) has(link uint64) bool {
	return slices.ContainsFunc(a.view.Links, func(l signal.Link) bool { return l.ID == link })
}

func (c *cast) wait(d time.Duration) {
	const step = 250 * time.Millisecond
	for c.act(); d > 0; d -= step {
		c.rooms.mu.Lock() // which shows the race detector that the rooms' timers come after us
		c.rooms.unlock()
		time.Sleep(min(d, step))
		c.act()
	}
}

func (a *actor) end(tell func()) {
	if a.hungUp = true; a.member != nil {
		tell()
	}
	a.act()
}

func (a *actor) leave()  { a.end(func() { a.rooms.leave(a.member, a) }) }
func (a *actor) crash()  { a.end(func() { a.rooms.lose(a.member, a, true) }) }
func (a *actor) unload() { a.end(func() { a.rooms.lose(a.member, a, false) }) }

func (a *actor) hurry() {
	a.slow = false
	a.act()
}

func (a *actor) say(said signal.Message) {
	a.rooms.report(a.member, a, said)
	a.act()
}

// linked returns the seats to which it has a link that is ready, oldest first.
func (a *actor) linked() (seats []int) {
	for _, l := range a.view.Links {
		if l.Ready {
			seats = append(seats, l.Seat)
		}
	}
	return seats
}

func (a *actor) isIn(seat int) {
	a.Helper()
	require.Nil(a, a.refusal)
	require.True(a, a.view.Entered() && !a.hungUp, "it is not in the match")
	require.Equal(a, seat, a.view.Place.Seat)
}

func (a *actor) isWaiting() {
	a.Helper()
	require.Nil(a, a.refusal)
	require.False(a, a.view.Entered() || a.hungUp, "it is not waiting")
}

func (a *actor) isRefused(code signal.Code, text string) {
	a.Helper()
	require.NotNil(a, a.refusal, "it has not been refused")
	require.Equal(a, code, a.refusal.code, a.refusal.text)
	require.Contains(a, a.refusal.text, text)
}
