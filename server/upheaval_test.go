package server

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/signal"
)

// Whatever happens, no seat has two players; and once the faults end, nobody is left
// waiting without a reason, and every two players are linked.
func TestUpheaval(t *testing.T) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			rehearse(t, 2+random.IntN(3), func(c *cast) {
				c.join()
				for range 60 {
					c.upset(random)
					c.requireOneToASeat()
				}
				for _, a := range c.actors {
					a.slow, a.frozen = false, false
				}
				for range 2 * c.seats {
					c.wait(5 * time.Second)
					for _, a := range c.connected() {
						a.say(signal.Message{Type: signal.Confirm})
					}
				}
				c.requireCalm()
			})
		})
	}
}

func (c *cast) connected() (actors []*actor) {
	for _, a := range c.actors {
		if !a.hungUp {
			actors = append(actors, a)
		}
	}
	return actors
}

func (c *cast) upset(random *rand.Rand) {
	someone := c.actors[max(0, len(c.actors)-1-random.IntN(8))]
	var traits []trait
	for _, t := range []trait{slow, fills, confirms} {
		if random.IntN(3) == 0 {
			traits = append(traits, t)
		}
	}
	events := []func(){
		func() { c.join(traits...) },
		func() { c.join(traits...) },
		func() { c.join(append(traits, standsIn)...) },
		func() { c.join(append(traits, watches)...) },
		func() { c.join(append(traits, reloads(someone))...) },
		func() { c.join(resumes(someone)) },
		func() { c.join([]trait{notOpen, plays("go"), slow, slow}[random.IntN(4)]) },
		func() { someone.frozen = !someone.frozen },
		func() { c.wait(time.Duration(random.IntN(5000)) * time.Millisecond) },
		someone.leave, someone.crash, someone.unload, someone.hurry,
	}
	events[random.IntN(len(events))]()
}

func (c *cast) requireOneToASeat() {
	taken := map[int]bool{}
	for _, a := range c.connected() {
		if seat := a.view.Place.Seat; a.view.Entered() && seat != signal.Spectator {
			require.False(c, taken[seat], "two play seat %d", seat)
			taken[seat] = true
		}
	}
}

func (c *cast) requireCalm() {
	var players, queued, spectators, waiting []*actor
	people := 0
	for _, a := range c.connected() {
		switch entered := a.view.Entered(); {
		case entered && a.request.Watch:
			spectators = append(spectators, a)
		case entered:
			players = append(players, a)
		case a.request.Watch:
			waiting = append(waiting, a)
		default:
			queued = append(queued, a)
		}
		if !a.request.StandIn {
			people++
		}
	}
	require.Equal(c, people > 0, len(c.rooms.byName) > 0)
	if len(players) == 0 {
		require.Empty(c, spectators)
		require.Less(c, len(queued), c.seats)
		return
	}
	require.Zero(c, len(queued)+len(waiting), "some are still waiting")
	for _, p := range players {
		require.Len(c, p.linked(), len(players)-1+len(spectators))
	}
}
