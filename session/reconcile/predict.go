package reconcile

import (
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// newSteps is how many steps a tick may predict, whatever else it has done.
const newSteps = 2

func (c *Client) startReplay() {
	if steps := c.live - c.truth; steps > 0 {
		c.cursor = c.truth
		c.stats.Replays, c.stats.Resimulated, c.stats.MaxReplay = c.stats.Replays+1, c.stats.Resimulated+steps, max(c.stats.MaxReplay, steps)
	}
}

// predict goes on with a replay, and then takes the new steps. While a replay is under way those
// follow from the old prediction, which stays on show.
func (c *Client) predict() {
	if c.cursor != none {
		ends := c.live-c.cursor <= c.budget
		for ; c.cursor < c.live && c.budget > 0; c.cursor++ {
			if ends {
				c.shown = none
				c.show(c.cursor)
			}
			c.guess(c.cursor)
		}
		if c.shown = c.live; ends {
			c.cursor, c.shown = none, none
		}
	}
	for c.budget = max(c.budget, newSteps); c.live < c.given-c.config.Delay && c.budget > 0; {
		c.show(c.live)
		c.extend()
		c.guess(c.live - 1)
	}
}

// guess predicts the step from a frame.
func (c *Client) guess(frame int) {
	format, m := c.world.Input(), c.at(frame)
	for seat, known := range c.known {
		to := &c.seats[seat]
		if seat == c.seat && m.frame == frame+1 {
			format.Decode(to.Input, m.input)
			to.Commands, to.Present = m.commands, true
			continue
		}
		format.Decode(c.packed, known.Input)
		format.Predict(to.Input, c.packed, frame-c.truth+1)
		*to = input.Seat{Input: to.Input, Present: known.Present}
	}
	c.load(m.slot)
	backstage.Of(c.world).Rehearse(c.seats)
	c.save(c.at(frame + 1).slot)
	c.budget--
}

// show tells the world's observers of a prediction, as it is drawn.
func (c *Client) show(frame int) {
	if c.shown != frame && backstage.Of(c.world).Observed() {
		c.stage(frame)
		backstage.Of(c.world).Show()
	}
}

// present makes the last prediction the live state until the next tick.
func (c *Client) present() {
	if c.interpolates() {
		c.trail.advance(c.TickRate())
		c.at(c.live).view = c.trail.view
		c.trail.forget(c.at(c.truth).view)
	}
	c.stage(c.live)
	c.world.Settle(c.truth)
	c.shown = c.live
}

// stage loads a prediction as it is drawn. Nothing is ever stepped from the mix that an
// interpolating client draws, so what it interpolates can gather no speed of its own.
func (c *Client) stage(frame int) {
	m := c.at(frame)
	if c.load(m.slot); c.interpolates() {
		state := backstage.Of(c.world).Export(m.slot)
		c.put(shownSlot, backstage.Of(state).Merge(backstage.Of(state).Select(c.predicts), c.trail.at(m.view)))
		c.load(shownSlot)
	}
}

// remember adds the truth to the trail.
func (c *Client) remember() {
	if c.interpolates() {
		c.load(truthSlot)
		c.trail.add(c.truth, backstage.Of(backstage.Of(c.world).Export(truthSlot)).Select(func(id snapshot.ID) bool { return !c.predicts(id) }))
	}
}

func (c *Client) interpolates() bool { return c.policy.Predicts != nil }

// predicts asks the policy about an entity of the live state.
func (c *Client) predicts(id snapshot.ID) bool {
	return !c.interpolates() || c.seat != none && c.policy.Predicts(c.world, sim.Seat(c.seat), sim.EntityOf(id))
}
