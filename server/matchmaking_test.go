package server

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

func queues(a *actor) { a.request.Room, a.request.Queue = "", true }
func listed(a *actor) { a.request.Listed = true }
func ready(a *actor)  { a.request.Ready = true }

func needs(least int) trait          { return func(a *actor) { a.request.MinPlayers = least } }
func whispers(password string) trait { return func(a *actor) { a.request.Password = password } }

func (a *actor) setReady(ready bool) {
	a.say(signal.Message{Type: signal.Change, Request: signal.Request{Ready: ready}})
}

func TestAQueueMatchesOnlyThoseWhoWantTheSame(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		kinds := []trait{plays("pong 1"), plays("pong 2"), func(a *actor) { a.request.Mode = "ranked" }, func(*actor) {}}
		var firsts []*actor
		for _, kind := range kinds {
			firsts = append(firsts, c.join(queues, kind))
		}
		larger := c.join(queues, func(a *actor) { a.request.Players = 3 })
		for i, kind := range kinds {
			firsts[i].isWaiting()
			second := c.join(queues, kind)
			second.isIn(1)
			assert.Equal(c, firsts[i].view.Place.Room, second.view.Place.Room)
			assert.Empty(c, second.gathering.Room+second.gathering.Code, "nobody else may learn how to get in")
		}
		larger.isWaiting()
		c.join(queues).isWaiting()
	})
}

func TestThoseMatchedWithAFrozenPlayerGoBackToTheQueue(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		first := c.join(queues, notOpen)
		c.join(queues).frozen = true
		third := c.join(queues)
		c.wait(c.rooms.probeTime)
		first.isRefused(signal.Moved, "")
		third.isRefused(signal.Moved, "")
		assert.Empty(c, c.rooms.byName)
	})
}

func TestARoomBelowItsSizeStartsOnlyWithItsMinimumAndAllReady(t *testing.T) {
	rehearse(t, 4, func(c *cast) {
		host := c.join(needs(2), ready)
		host.isWaiting()
		second, third := c.join(), c.join()
		host.setReady(false)
		second.setReady(true)
		host.setReady(true)
		host.isWaiting()
		third.leave()
		second.isIn(1)
		assert.Equal(c, []int{2, 3}, second.view.Founding.Vacant)
		c.join().isIn(2)
	})
}

func TestAPasswordGuardsEveryWayIn(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		early := c.join(watches)
		host := c.join(whispers("sesame"), fills)
		early.isRefused(signal.Denied, "needs a password")
		assert.Equal(c, []int{0}, early.counts, "it learns nothing of who is there")
		byCode := func(a *actor) { a.request.Room, a.request.Join = "", host.gathering.Code }
		c.join(byCode, whispers("barley")).isRefused(signal.Denied, "is wrong")
		c.join(plays("chess")).isRefused(signal.Denied, "needs a password")
		require.Equal(c, "sesame", c.vacancies[0].Password)
		c.join(byCode, whispers("sesame")).isIn(1)
		c.join(watches).isRefused(signal.Denied, "needs a password")
		c.join(func(a *actor) { a.request.Room = "attic" })
		c.join(func(a *actor) { a.request.Room = "attic" }, whispers("sesame")).isRefused(signal.Denied, "has no password")
	})
}

func TestARoomIsListedWhileItHasASeat(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		c.join(listed, whispers("x"))
		want := signal.Listing{Room: "den", Game: "pong", Joined: 1, Players: 2, Locked: true}
		assert.Equal(c, []signal.Listing{want}, c.rooms.list("", ""))
		assert.Empty(c, c.rooms.list("pong", "ranked"))
		guest := c.join(whispers("x"))
		assert.Empty(c, c.rooms.list("", ""))
		guest.leave()
		want.Playing = true
		assert.Equal(c, []signal.Listing{want}, c.rooms.list("pong", ""))
	})
}

func TestTheLongestListAndTheLargestViewFitAMessage(t *testing.T) {
	long := strings.Repeat("<", 60) // each takes six bytes in JSON
	rehearse(t, signal.MaxPlayers, func(c *cast) {
		players := c.found(func(a *actor) {
			r := &a.request
			r.Room, r.Name, r.Terms, r.Data, r.Setup = long, long+"<<<<", strings.Repeat("<", 256), make([]byte, signal.MaxData), make([]byte, signal.MaxSetup)
		})
		view := players[0].view
		for len(view.Links) < signal.MaxPlayers+signal.MaxSpectators {
			view.Links = append(view.Links, signal.Link{ID: 1 << 40, Seat: signal.Spectator, Offer: true, Ready: true, Way: signal.Relayed, Route: 1 << 20})
		}
		view.ICE = signal.ICE{Address: strings.Repeat("x", 47), Username: strings.Repeat("x", 38), Password: strings.Repeat("x", 24)}
		assert.Less(c, len(signal.Message{Type: signal.Update, View: &view}.Encode()), signal.MaxMessage)
	})
	rehearse(t, 2, func(c *cast) {
		for i := range maxListed + 1 {
			c.join(listed, plays(long), func(a *actor) { a.request.Room = fmt.Sprint(long, i) })
		}
		list := c.rooms.list("", "")
		assert.Greater(c, len(list), 25)
		assert.Less(c, len(signal.Message{Type: signal.Rooms, Rooms: list}.Encode()), signal.MaxMessage)
	})
}

func TestADrainingServerFinishesItsMatchesAndStartsNoOthers(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		players, waiting := c.found(), c.join(queues)
		c.rooms.drain()
		waiting.isRefused(signal.Busy, "shutting down")
		c.join(queues).isRefused(signal.Busy, "shutting down")
		players[1].crash()
		c.wait(time.Second)
		c.join(resumes(players[1])).isIn(1)

		c.rooms.others.Store(&map[string]notice{"also:1": {Draining: true}, "other:1": {}})
		c.join(queues).isRefused(signal.Moved, "other:1")
	})
}

func TestAChangeThatCrossesAStartCountsOnlyIfTheStartFails(t *testing.T) {
	change := signal.Message{Type: signal.Change, Request: signal.Request{Data: []byte("red")}}
	rehearse(t, 3, func(c *cast) {
		host, guest := c.join(needs(2), ready, slow), c.join(ready)
		host.say(change)
		guest.leave()
		assert.Equal(c, []byte("red"), host.gathering.Occupants[0].Data)
		host.hurry()
		c.join(ready).isWaiting()
	})
	rehearse(t, 2, func(c *cast) {
		host, guest := c.join(slow), c.join()
		host.say(change)
		host.hurry()
		guest.isIn(1)
		assert.Empty(c, guest.view.Occupants[0].Data)
	})
}
