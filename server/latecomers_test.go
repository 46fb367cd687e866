package server

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/internal/signal"
)

func TestALatecomerArrivesOnlyWithAllItsLinks(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		p := c.found()
		p[2].leave()
		p[1].slow = true
		late := c.join()
		late.isWaiting()
		assert.Equal(c, []int{1}, p[0].linked())
		assert.Zero(c, p[0].view.Occupants[2])
		p[1].hurry()
		late.isIn(2)
		assert.Equal(c, []int{1, 2}, p[0].linked())
	})
}

func TestLatecomersAtOnceAreLinkedAndOneFailsAlone(t *testing.T) {
	rehearse(t, 4, func(c *cast) {
		for _, p := range c.found()[1:] {
			p.leave()
		}
		doomed, a, b := c.join(slow, walledIn), c.join(slow), c.join(slow)
		a.slow, b.slow = false, false
		c.act()
		doomed.hurry()
		doomed.isRefused(signal.NoPath, `the player in seat 0 of room "den" cannot be reached`)
		assert.Equal(c, []int{0, 3}, a.linked())
		assert.Equal(c, []int{0, 2}, b.linked())
		c.join().isIn(1)
	})
}

func TestALatecomerIsNotFailedByAPlayerWhoGoes(t *testing.T) {
	for name, goes := range map[string]func(*actor){
		"leaves":  (*actor).leave,
		"crashes": (*actor).crash,
		"freezes": func(p *actor) { p.wait(3 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			rehearse(t, 3, func(c *cast) {
				p := c.found()
				p[2].leave()
				p[1].frozen = true
				late := c.join()
				late.say(signal.Message{Type: signal.Unreachable, Link: late.view.Links[1].ID})
				late.isWaiting()
				goes(p[1])
				late.isIn(2)
				assert.Equal(c, []int{0}, late.linked())
			})
		})
	}
}

func TestALatecomerThatFreezesOnItsWayInHoldsUpNobodyForLong(t *testing.T) {
	for name, stage := range map[string]trait{"while it links": slow, "before it confirms": confirms} {
		t.Run(name, func(t *testing.T) {
			rehearse(t, 3, func(c *cast) {
				c.join()
				c.join(standsIn)
				c.join(standsIn)
				c.join(stage).frozen = true
				next := c.join()
				c.wait(12 * time.Second)
				next.isWaiting()
				c.wait(time.Second)
				assert.True(c, next.view.Entered())
			})
		})
	}
}

func TestAPlayerThatResumesKeepsItsLinksAndMeetsThoseItMissed(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		p := c.found()
		p[2].leave()
		old := p[1].view.Links[0]
		p[1].crash()
		late := c.join()
		assert.Equal(c, signal.Occupant{Name: "1"}, late.view.Occupants[1])
		c.wait(19 * time.Second)

		back := c.join(resumes(p[1]))
		assert.Equal(c, p[1].view.Place, back.view.Place)
		assert.Greater(c, back.view.Links[0].Route, old.Route)
		old.Route = back.view.Links[0].Route
		assert.Equal(c, old, back.view.Links[0])
		assert.Equal(c, []int{0, 1}, late.linked())
		c.wait(time.Minute)
		back.isIn(1)
	})
}

func TestResumingBeginsAgainALinkWhoseSignalsMayBeLost(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		p := c.found()
		p[1].leave()
		p[0].frozen = true
		late := c.join()
		first := late.view.Links[0].ID
		c.join(resumes(p[0])).isIn(0)
		late.isIn(1)
		assert.False(c, late.has(first))
		assert.True(c, p[0].hungUp)

		p[0].leave() // on the old line, which no longer counts
		assert.True(c, late.view.Occupants[0].Present)
	})
}

func TestResumingTakesTheWholeIdentity(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		p := c.found()
		c.join(resumes(p[0]), reloads(p[1])).isRefused(signal.Replaced, "")
		c.join(resumes(p[0]), func(a *actor) { a.request.Token = "" }).isRefused(signal.Replaced, "")
		p[0].isIn(0)
		c.join(reloads(p[0])).isIn(0)
		c.join(resumes(p[0])).isRefused(signal.Replaced, "")
	})
}

func TestASeatIsHeldForItsTokenAndThenVacant(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		p := c.found()
		p[1].unload()
		c.wait(19500 * time.Millisecond)
		c.join().isRefused(signal.RoomFull, "keeps a seat for up to 1s more")
		c.join(reloads(p[1]), plays("go")).isRefused(signal.Mismatch, `plays "pong"`)
		c.join(reloads(p[1]), notOpen).isRefused(signal.RoomFull, "already playing")
		c.join(reloads(p[1]), walledIn).isRefused(signal.NoPath, "")

		// Reloaded again while it links, it has only the first token.
		hasty := c.join(reloads(p[1]), slow)
		c.join().isRefused(signal.RoomFull, "already playing")
		back := c.join(reloads(p[1]))
		hasty.isRefused(signal.Replaced, "joined room \"den\" again")
		back.isIn(1)

		back.crash()
		c.wait(20 * time.Second)
		assert.Zero(c, p[0].view.Occupants[1])
		c.join(resumes(back)).isRefused(signal.Replaced, "did not keep it")
		c.join().isIn(1)
		c.join(reloads(back)).isRefused(signal.RoomFull, "")
	})
}

func TestAPlayerThatIsNotOpenShutsTheRoom(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		const why = "the program in seat 1 takes no latecomers or spectators"
		early := c.join(watches)
		p := []*actor{c.join(), c.join(notOpen), c.join(fills)}
		early.isRefused(signal.RoomFull, why)
		p[2].leave()
		c.join().isRefused(signal.RoomFull, why)
		c.join(reloads(p[0])).isRefused(signal.RoomFull, why)
		assert.Empty(c, c.vacancies)
		p[1].leave()
		c.join().isIn(1)
	})
}

func TestASpectatorNeedsOneLinkAndHoldsUpNobody(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		p := c.found()
		c.join(watches, walledIn).isRefused(signal.NoPath, "cannot be reached")
		p[0].walledIn, p[1].slow = true, true
		s := c.join(watches)
		s.isWaiting()
		c.wait(3 * time.Second)
		s.isIn(signal.Spectator)
		assert.Equal(c, []int{2}, s.linked())
		p[1].hurry()
		assert.Equal(c, []int{1, 2}, s.linked())

		p[0].walledIn, s.frozen = false, true
		c.join(watches, slow)
		c.join(reloads(p[2])).isIn(2)
	})
}

func TestALinkThatHasFailedIsNotAskedForAgain(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		p := c.found()
		p[0].walledIn = true
		s := c.join(watches)
		p[0].frozen = true
		c.join() // which has the players probed
		assert.Len(c, s.view.Links, 1)
	})
}

func TestSpectatorsAreLimited(t *testing.T) {
	rehearse(t, 2, func(c *cast) {
		var s []*actor
		for range signal.MaxSpectators {
			s = append(s, c.join(watches))
		}
		c.join(watches).isRefused(signal.RoomFull, "already has 64 spectators")
		p := c.found()
		assert.Equal(c, 64, p[0].view.Spectators)
		assert.Equal(c, []int{0, 1, 2}, s[0].counts)

		c.join(watches, reloads(p[0])).isRefused(signal.RoomFull, "")
		c.join(watches, reloads(s[0])).isIn(signal.Spectator)
		s[0].isRefused(signal.Replaced, "")
		s[1].crash()
		assert.Equal(c, 63, p[0].view.Spectators)
		c.join(watches).isIn(signal.Spectator)
		assert.Len(c, p[0].view.Links, 65)
	})
}

func TestTheAllowanceForSignalsRenews(t *testing.T) {
	rehearse(t, 3, func(c *cast) {
		p := c.found()
		send := func(to, count int) {
			for range count { // each is 1 KiB once it is encoded
				c.rooms.forward(p[0].member, p[0], signal.Message{Link: p[0].view.Links[to-1].ID, Text: strings.Repeat("x", 1024-36)})
			}
		}
		send(1, 100)
		send(2, 1)
		assert.Equal(c, []int{32, 1}, []int{p[1].signals, p[2].signals})
		for range 600 {
			time.Sleep(time.Second)
			send(1, 10)
		}
		assert.Equal(c, 32+600*8, p[1].signals)
	})
}
