package reconcile

import (
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// begin starts from the host's first state.
func (c *Client) begin() {
	c.timeline, c.trail.view = c.newTimeline(c.latest.frame), c.latest.frame
	c.at(c.truth).view = c.truth
	if c.adopt(); !c.Done() {
		c.save(c.at(c.truth).slot)
		c.world.Settle(c.truth)
		c.remember()
		c.status = session.Running
		c.announce(session.Event{Kind: session.MatchStarted, Frame: c.truth})
	}
}

// confirm follows the host as far as the budget allows. It waits for a replay to end, or a long
// one never would.
func (c *Client) confirm() {
	for c.cursor == none && c.truth < c.latest.frame && c.budget > 0 && !c.Done() {
		if c.follow(); c.truth < c.latest.frame && !c.filtered {
			c.remember()
		}
		if c.truth < c.latest.frame && c.truth >= c.live {
			c.judge()
		}
	}
	if c.cursor != none || c.truth < c.latest.frame || !c.fresh || c.Done() {
		return
	}
	if c.verify(); c.Done() {
		return
	}
	if c.latest.last && c.verified.frame == c.truth {
		c.load(truthSlot)
		c.world.Settle(c.truth)
		c.live = c.truth
		c.end(session.Finished, session.Event{Kind: session.MatchFinished, Frame: c.truth})
		return
	}
	c.remember()
	c.judge()
}

// follow takes the host's next step. That also tells the world which events really happened.
func (c *Client) follow() {
	r := wire.Reader{Rest: c.steps[c.used:]}
	changed, ok := c.known.applyChanges(r.Bytes())
	if c.used = len(c.steps) - len(r.Rest); !ok {
		c.drop(because(session.ErrProtocol, "the host's step from frame %d does not decode", c.truth))
		return
	}
	if c.seat != none {
		changed &^= 1 << c.seat
	}
	c.outdated = c.outdated || changed != 0
	if c.truth == c.live {
		c.show(c.live)
	}
	c.load(truthSlot)
	c.known.unpack(c.world.Input(), c.seats)
	backstage.Of(c.world).Rehearse(c.seats)
	c.save(truthSlot)
	c.free = append(c.free, c.at(c.truth).slot)
	c.truth, c.budget = c.truth+1, c.budget-1
}

// verify compares the state that the host's steps led to with what the host says of it.
func (c *Client) verify() {
	c.fresh = false
	agrees := c.world.Hash(truthSlot) == c.latest.hash
	if !agrees && !c.astray && !c.filtered {
		c.stats.Repairs++
	}
	if c.astray = !agrees && !c.filtered; c.latest.state != nil {
		c.adopt()
	} else if agrees {
		c.verified = c.latest
	}
}

// adopt makes the state of the latest result the truth.
func (c *Client) adopt() {
	if c.put(truthSlot, c.latest.state); c.Done() {
		return
	}
	if c.load(truthSlot); c.world.Frame() != c.truth || c.world.Hash(truthSlot) != c.latest.hash {
		c.drop(because(session.ErrProtocol, "the host's state of frame %d is not the one that it names", c.truth))
		return
	}
	c.verified = c.latest
}

func (c *Client) put(slot int, state *snapshot.Image) {
	if err := backstage.Of(c.world).Import(slot, state); err != nil {
		c.drop(err)
	}
	if c.loaded == slot {
		c.loaded = none
	}
}

// judge compares the truth with its prediction, and starts a replay if one is needed.
func (c *Client) judge() {
	foreseen := c.truth <= c.live
	if !foreseen {
		c.extend()
	}
	slot := c.at(c.truth).slot
	if !foreseen || c.deviates(slot) {
		c.load(truthSlot)
		c.save(slot)
		if c.outdated = true; foreseen {
			c.stats.Corrections++
		}
	}
	if c.outdated {
		c.outdated, c.shown = false, none
		c.startReplay()
	}
}

// deviates reports whether the prediction in a slot must give way to the truth. If only what the
// client does not predict differs, it takes that into the prediction.
func (c *Client) deviates(slot int) bool {
	partial := c.filtered || c.interpolates()
	switch {
	case c.world.Hash(slot) == c.world.Hash(truthSlot):
		return false
	case !partial && c.policy.Tolerance.IsZero():
		return true
	}
	ours, theirs := backstage.Of(c.world).Export(slot), backstage.Of(c.world).Export(truthSlot)
	if !partial {
		return !backstage.Of(ours).Near(theirs, c.policy.Tolerance.Raw())
	}

	c.load(slot)
	nothing := backstage.Of(ours).Blank()
	predicted := func(state *snapshot.Image) *snapshot.Image {
		return backstage.Of(nothing).Merge(backstage.Of(state).Select(func(id snapshot.ID) bool {
			e := sim.EntityOf(id)
			return c.world.Alive(e) && c.predicts(id) && (c.policy.Sees == nil || c.policy.Sees(c.world, sim.Seat(c.seat), e))
		}, c.policy.Secrets...), nothing)
	}
	if ours = predicted(ours); !backstage.Of(ours).Near(predicted(theirs), c.policy.Tolerance.Raw()) {
		return true
	}
	c.put(slot, backstage.Of(theirs).Merge(ours, theirs))
	c.outdated = true
	return false
}
