package reconcile

import (
	"bytes"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
)

// The slots of a client. Those after these hold its predictions.
const (
	truthSlot = iota
	shownSlot
	firstFreeSlot
)

// A timeline is a client's states: the host's latest, and the predictions that follow it.
type timeline struct {
	truth    int   // the frame of the host's state, in truthSlot
	known    step  // that led to it
	verified claim // the latest that the client has matched
	astray   bool  // the host's steps did not lead to its latest

	live     int  // the frame of the last prediction; each from truth on has a slot
	cursor   int  // that which a replay has reached, or none
	outdated bool // another's input has changed since the predictions were made
	shown    int  // the frame that observers last saw of these predictions, or none

	moments []moment
	free    []int
	slots   int // how many have been used
	loaded  int // the slot that holds the live state, or none
	budget  int // of steps, in this tick

	seats  []input.Seat
	packed []byte
}

// A moment is one frame of a client's prediction.
type moment struct {
	slot int
	view int // the frame in which it showed what it does not predict

	frame    int // plus one, of the input
	input    []byte
	commands []byte
}

func (t *timeline) at(frame int) *moment { return &t.moments[frame%len(t.moments)] }

func (c *Client) newTimeline(frame int) timeline {
	format, seats := c.world.Input(), int(c.world.Seats())
	t := timeline{
		truth: frame, live: frame, cursor: none, shown: none, loaded: none, slots: firstFreeSlot,
		known: newStep(format, seats), seats: format.NewSeats(seats), packed: bytes.Clone(format.Neutral().Data),
		moments: make([]moment, c.lead+reach(MaxBatch)),
	}
	for i := range t.moments {
		t.moments[i].input = bytes.Clone(c.neutral)
	}
	t.at(frame).slot = t.takeSlot()
	return t
}

func (t *timeline) takeSlot() (slot int) {
	if last := len(t.free) - 1; last >= 0 {
		slot, t.free = t.free[last], t.free[:last]
		return slot
	}
	t.slots++
	return t.slots - 1
}

// extend makes room for the prediction of one more frame.
func (c *Client) extend() {
	c.live++
	c.at(c.live).slot, c.at(c.live).view = c.takeSlot(), c.trail.view
}

func (c *Client) load(slot int) {
	if c.loaded != slot {
		backstage.Of(c.world).Recall(slot)
		c.loaded = slot
	}
}

func (c *Client) save(slot int) {
	if err := c.world.Save(slot); err != nil {
		c.drop(err)
	}
	c.loaded = slot
}
