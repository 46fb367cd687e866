package reconcile

import (
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
)

// A sender is where a client's own inputs stand.
type sender struct {
	begun  bool
	run    int // the frame since which it has given one to each
	given  int // the first frame to which it has not
	sent   int // likewise, as of the last batch
	sentAt int

	batch  batch
	packet []byte
}

// take gives the local input to the frames that are due, and reports whether any was.
func (c *Client) take() bool {
	if !c.advised {
		return false
	}
	due, limit := c.due(), min(c.truth+c.lead, c.lastFrame)
	if !c.begun {
		c.begun = true
		c.restart(max(min(due, limit-1), c.truth))
	} else if c.given < c.truth {
		c.restart(c.truth)
	}
	switch skip := c.steer(c.given); {
	case c.given >= c.lastFrame:
		return false
	case c.given >= limit:
		c.stats.StalledTicks++
		return false
	case skip:
		c.stats.SkippedTicks++
		return false
	}

	if c.paced {
		due-- // the margin allows for a frame, while the pace makes that up
	}
	for c.give(); c.given <= due && c.given < limit; {
		c.give()
	}
	c.stats.MaxLead = max(c.stats.MaxLead, c.given-c.truth)
	return true
}

func (c *Client) restart(frame int) { c.run, c.given, c.sent = frame, frame, frame }

func (c *Client) give() {
	frame := c.given
	if c.given++; c.seat == none {
		return
	}
	if c.interpolates() && c.policy.Stamp != nil {
		c.policy.Stamp(&c.out, frame-c.trail.view)
	}
	m := c.at(frame)
	m.frame, m.commands = frame+1, m.commands[:0]
	c.world.Input().Encode(m.input, c.out.Input)
	if len(c.out.Commands) == 0 {
		return
	}
	c.packet = wire.Bytes(wire.Numbers(append(c.packet[:0], kindCommands), c.seat, frame), c.out.Commands)
	if c.stats.send(c.link, c.packet, true) == nil { // or they wait for a later frame
		m.commands = append(m.commands, c.out.Commands...)
		c.out.ClearCommands()
	}
}

// send keeps to the batches, but for until the host has heard enough to advise.
func (c *Client) send() {
	if !c.begun || c.now-c.sentAt >= c.config.Batch || c.given-c.sent >= c.config.Batch {
		c.sendBatch()
	}
}

func (c *Client) sendBatch() {
	b := &c.batch
	*b = batch{seat: c.seat, clock: c.ticks(), received: c.latest.frame, kept: c.kept.frame, wantsState: c.astray, inputs: b.inputs}
	if c.seat != none {
		b.count = min(c.given-c.run, reach(c.config.Batch))
	}
	for ; ; b.count /= 2 {
		b.first, b.inputs = c.given-b.count, b.inputs[:0]
		for frame := b.first; frame < c.given; frame++ {
			b.inputs = append(b.inputs, c.at(frame).input...)
		}
		if c.packet = b.append(c.packet[:0], c.neutral); len(c.packet) <= netpeer.MaxDatagram {
			break
		}
		b.count = max(b.count, 2*framesThatFit(c.world.Input()))
	}
	_ = c.stats.send(c.link, c.packet, false) // the next one makes up for a loss
	c.sent, c.sentAt = c.given, c.now
}
