package reconcile

import "time"

const (
	// tickParts is in how many parts the clock counts a tick. One that is hurried or stretched
	// has a part less or more.
	tickParts = 20

	// A client that is more than maxAhead frames ahead of where it should be skips every tick.
	// One that cannot change its pace skips one in skipInterval until it is level.
	maxAhead     = 12
	skipInterval = 4
)

// A pacer keeps a client as far ahead of its host as that advises.
type pacer struct {
	clock   int64 // the time that its ticks have taken
	offset  int
	advised bool

	stretch int64 // of the next tick, in parts
	asked   bool  // for TickLength, since the last tick
	paced   bool  // ever
}

func (p *pacer) countTick() {
	if p.clock += tickParts; p.asked {
		p.clock += p.stretch
	}
	p.asked = false
}

func (p *pacer) ticks() int { return int(p.clock / tickParts) }

// due returns the frame whose input should be given on this tick.
func (p *pacer) due() int { return int(min(max(p.clock/tickParts+int64(p.offset), 0), maxFrame)) }

// steer sets the pace, for a client that would next give the input of a frame. It reports whether
// to let this tick pass instead. To be up to a frame ahead is level.
func (p *pacer) steer(frame int) (skip bool) {
	ahead := (int64(frame)-int64(p.offset))*tickParts - p.clock
	switch p.stretch = 0; {
	case ahead < 0:
		p.stretch = -1
	case ahead > tickParts:
		p.stretch = 1
	}
	return ahead > maxAhead*tickParts || !p.paced && ahead > tickParts && p.ticks()%skipInterval == 0
}

// TickRate returns the game's number of steps a second.
func (c *Client) TickRate() int { return c.world.TickRate() }

// TickLength returns how long after the last tick the next should come: one step's time, give or
// take 5%. A session.Driver follows it. A client that is never asked for it skips a tick, or takes
// two steps in one, instead.
func (c *Client) TickLength() time.Duration {
	c.asked, c.paced = true, true
	tick := time.Second / time.Duration(c.TickRate())
	return tick + tick*time.Duration(c.stretch)/tickParts
}
