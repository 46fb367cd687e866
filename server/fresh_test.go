package server

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/internal/signal"
)

func requireFreshMatch(c *cast, old *actor, players ...*actor) {
	c.Helper()
	for seat, p := range players {
		p.isIn(seat)
		assert.False(c, p.view.Place.Late)
		assert.NotEqual(c, old.view.Place.Seed, p.view.Place.Seed)
	}
}

func TestBothPagesReload(t *testing.T) {
	for name, reload := range map[string]func(c *cast, p []*actor) (a, b *actor){
		"together": func(c *cast, p []*actor) (a, b *actor) {
			p[0].unload()
			p[1].unload()
			return c.join(reloads(p[0])), c.join(reloads(p[1]))
		},
		"before the server hears of it": func(c *cast, p []*actor) (a, b *actor) {
			p[0].frozen, p[1].frozen = true, true
			return c.join(reloads(p[0])), c.join(reloads(p[1]))
		},
		"the second while the first links": func(c *cast, p []*actor) (a, b *actor) {
			p[0].unload()
			p[1].slow = true
			a = c.join(reloads(p[0]))
			p[1].unload()
			return a, c.join(reloads(p[1]))
		},
		"the second before the first has the state": func(c *cast, p []*actor) (a, b *actor) {
			novice := c.join(reloads(p[0]), confirms)
			novice.isIn(0)
			a = c.join(reloads(p[1]))
			novice.isRefused(signal.RoomClosed, "no player is left")
			return a, c.join(reloads(novice))
		},
	} {
		t.Run(name, func(t *testing.T) {
			rehearse(t, 2, func(c *cast) {
				p := c.found()
				a, b := reload(c, p)
				requireFreshMatch(c, p[0], a, b)
			})
		})
	}
}

func TestALatecomerThatHasConfirmedKeepsTheMatch(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		p := c.found(confirms)
		a := c.join(reloads(p[0]), confirms)
		a.say(signal.Message{Type: signal.Confirm})
		b := c.join(reloads(p[1]), confirms)
		b.isIn(1)
		assert.Equal(c, p[0].view.Place.Seed, b.view.Place.Seed)
	})
}

func TestBothProcessesAreKilledAndStartedAgain(t *testing.T) {
	for name, k := range map[string]struct {
		kill   func(*actor)
		traits []trait
		wait   time.Duration
	}{
		"open":              {(*actor).crash, nil, time.Second},
		"not open":          {(*actor).crash, []trait{notOpen}, time.Second},
		"with another game": {(*actor).crash, []trait{plays("go")}, time.Second},
		"with no word":      {func(p *actor) { p.frozen = true }, nil, 4 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			rehearse(t, 2, func(c *cast) {
				p := c.found()
				k.kill(p[0])
				k.kill(p[1])
				a, b := c.join(k.traits...), c.join(k.traits...)
				c.wait(k.wait)
				requireFreshMatch(c, p[0], a, b)
				c.join(resumes(p[0])).isRefused(signal.RoomClosed, "is over")
			})
		})
	}
}

func TestOneWhoAsksAloneIsAnsweredThoughEveryPlayerIsFrozen(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		for _, p := range c.found() {
			p.frozen = true
		}
		alone := c.join()
		c.wait(4 * time.Second)
		assert.Equal(c, []int{1}, alone.counts)
	})
}

func TestPlayersWhoAllLoseTheServerKeepTheirRoom(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		p := c.found()
		p[0].crash()
		p[1].crash()
		spectator := c.join(watches)
		c.wait(19 * time.Second)
		c.join(resumes(p[0])).isIn(0)
		spectator.isIn(signal.Spectator)

		c.actors[3].crash()
		stranger := c.join()
		c.wait(900 * time.Millisecond)
		c.join(resumes(p[1])).isIn(1)
		stranger.isRefused(signal.RoomFull, "keeps a seat")
	})
}

func TestAReloadBeforeTheMatchStarts(t *testing.T) {
	for name, reload := range map[string]func(c *cast) (stayer, again *actor){
		"while waiting, unnoticed": func(c *cast) (stayer, again *actor) {
			c.join().frozen = true
			again = c.join()
			stayer = c.join()
			c.wait(3 * time.Second)
			return again, stayer
		},
		"while connecting": func(c *cast) (stayer, again *actor) {
			stayer = c.join()
			c.join(slow).unload()
			assert.Equal(c, []int{1, 2, 1}, stayer.counts)
			assert.Empty(c, stayer.view.Links)
			return stayer, c.join()
		},
		"while connecting, noticed late": func(c *cast) (stayer, again *actor) {
			stayer = c.join()
			old := c.join(slow)
			old.frozen = true
			again = c.join()
			old.unload()
			return stayer, again
		},
	} {
		t.Run(name, func(t *testing.T) {
			rehearse(t, 2, func(c *cast) {
				a, b := reload(c)
				requireFreshMatch(c, &actor{}, a, b)
			})
		})
	}
}

func TestAFounderThatLeavesFailsOnlyThoseThatAreNotOpen(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		open, closed, quitter := c.join(), c.join(notOpen), c.join(slow)
		c.join().isRefused(signal.RoomFull, "already playing")
		quitter.leave()
		closed.isRefused(signal.PeerLeft, "seat 2")
		requireFreshMatch(c, &actor{}, open, c.join(), c.join())
	})
}

func TestTheFirstPlayerDecidesWhatARoomIs(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		wrong, right := c.join(watches, plays("chess")), c.join(watches, plays("go"), func(a *actor) { a.request.Players = 0 })
		first := c.join(plays("go"))
		wrong.isRefused(signal.Mismatch, `plays "go", not "chess"`)
		other := func(a *actor) { a.request.Game, a.request.Terms = "go", "others" }
		c.join(other)
		first.leave()
		c.join(other)
		c.join(other)
		right.isIn(signal.Spectator)
		assert.Equal(c, "terms of go", right.view.Place.Terms)
	})
}

func TestThoseWhoWaitForAnAnswerAreLimited(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		c.found()[0].frozen = true
		for range maxKnocking {
			c.join().isWaiting()
		}
		c.join().isRefused(signal.RoomFull, "too many")
		c.wait(3 * time.Second)
		c.actors[2].isRefused(signal.RoomFull, "keeps a seat")
	})
}
