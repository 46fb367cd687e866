package reconcile

import (
	"encoding/binary"
	"time"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// A Client is one player's or spectator's part in a hosted match. One goroutine at a time may use it.
//
// Its events are MatchStarted, MatchFinished, MatchLeft, MatchDropped, PlayerJoined and PlayerLeft.
type Client struct {
	news
	world   *sim.World
	link    netpeer.Link
	config  ClientConfig
	policy  Policy
	neutral []byte // as an input is sent
	timeout int    // in ticks

	now, heardAt int
	status       session.Status
	err          error
	stats        Stats

	terms
	names map[int]string // by seat
	out   input.Seat     // what the player will give next

	inbox
	pacer
	sender
	timeline
	trail trail
}

// terms are what the host's welcome says.
type terms struct {
	welcome         bool
	seat            int
	lastFrame, lead int
	filtered        bool
}

// Stats counts what a client has done.
type Stats struct {
	Frame int // the live state
	Final int // the latest of the host's states that the client has reached
	View  int // the state in which it shows what it does not predict

	// Lead is how many frames of input it has given past Final.
	Lead, MaxLead int

	// RoundTrip is the latest, in whole ticks. It includes the wait for each end's next one.
	RoundTrip time.Duration

	Ticks        int
	StalledTicks int // on which it took no input, since it was as far ahead as it may be
	SkippedTicks int // on which it waited for the host; see TickLength

	Corrections int // results that were not what it predicted
	Repairs     int // times that the host's steps did not lead to the host's state: a desync, mended

	Replays     int // after a correction, or news of another's input
	Resimulated int // steps, over all replays
	MaxReplay   int // steps, in the longest

	Traffic
	BytesReceived int64
	Malformed     int64 // packets
}

// NewClient returns a client of the host at the other end of a link, which the caller closes once
// the client is done. The world must have the host's number of players and its assets. It is
// given the host's state, with the setup, and its slots are then the client's.
func NewClient(world *sim.World, link netpeer.Link, config ClientConfig) (*Client, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	policy, err := policyOf(world, config.Policy)
	if err != nil {
		return nil, err
	}
	format := world.Input()
	config.Batch = min(config.Batch, framesThatFit(format))
	return &Client{
		world: world, link: link, config: config, policy: policy, neutral: neutralOf(format), timeout: ticksIn(config.Timeout, world.TickRate()),
		terms: terms{seat: none}, names: map[int]string{}, out: format.NewSeats(1)[0],
		inbox: inbox{base: noState, kept: noState, latest: claim{frame: none}},
	}, nil
}

// Input returns where to write what the player gives to the next frame.
func (c *Client) Input() *input.Seat { return &c.out }

// Tick reads the link, takes in the host's results, takes the local input, steps and sends. It
// reports whether it took the input. Commands wait until it does.
func (c *Client) Tick() (took bool) {
	if c.Done() {
		return false
	}
	if c.now++; c.now == 1 {
		hello := wire.Flag(wire.Numbers([]byte{kindHello}, protocolVersion, c.config.Batch), c.config.Watch)
		c.say(wire.Text(binary.LittleEndian.AppendUint64(hello, c.config.Token), c.config.Name))
	}
	c.countTick()
	if c.receive(); c.status == session.Running {
		took = c.play()
	}
	if !c.Done() {
		c.send()
	}
	c.link.Flush()
	return took
}

func (c *Client) play() (took bool) {
	c.budget = c.config.MaxSteps
	if !c.interpolates() {
		c.save(c.at(c.live).slot) // whatever has been done to it, the live state is the prediction
	}
	if c.confirm(); c.Done() {
		return false
	}
	took = c.take()
	c.predict()
	c.present()
	return took
}

// say sends a message that is small, and one of few. A link that fails says so by an event.
func (c *Client) say(message []byte) { _ = c.stats.send(c.link, message, true) }

// Leave gives no more input. The host plays what has been given, and then frees the seat.
func (c *Client) Leave() {
	if !c.Done() {
		c.sendBatch()
		c.end(session.Left, session.Event{Kind: session.MatchLeft, Frame: c.given})
	}
}

func (c *Client) end(status session.Status, event session.Event) {
	if !c.Done() {
		c.status, c.err = status, event.Err
		c.announce(event)
		c.say(wire.Numbers([]byte{kindLeave}, c.given))
		c.link.Flush()
	}
}

func (c *Client) drop(err error) {
	c.end(session.Dropped, session.Event{Kind: session.MatchDropped, Frame: c.verified.frame, Err: err})
}

// SetDelay changes ClientConfig.Delay.
func (c *Client) SetDelay(frames int) error {
	err := within("the delay", frames, 0, session.MaxDelay)
	if err == nil {
		c.config.Delay = frames
	}
	return err
}

// Status is Connecting until the host's first state has come. A client is never Desynced.
func (c *Client) Status() session.Status { return c.status }

// Err returns why the client was dropped, and otherwise nil. Test it for the errors of package session.
func (c *Client) Err() error { return c.err }

// Done reports whether the client needs no more ticks.
func (c *Client) Done() bool { return c.status > session.Running }

// Seat returns the client's, or -1 if it is a spectator or is still connecting.
func (c *Client) Seat() int { return c.seat }

// Filtered reports whether the host keeps part of the state from the client.
func (c *Client) Filtered() bool { return c.filtered }

// Final returns the latest state on which the client agrees with the host. If it is Filtered,
// the hash is of what it may know.
func (c *Client) Final() (frame int, hash uint64) { return c.verified.frame, c.verified.hash }

// Players returns the seats that were played in the host's latest step, by clients or by bots.
func (c *Client) Players() (seats []int) {
	for seat, given := range c.known {
		if given.Present {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Name returns that of the client who plays a seat, and whether one does.
func (c *Client) Name(seat int) (name string, taken bool) {
	name, taken = c.names[seat]
	return name, taken
}

// Stats returns the client's counters.
func (c *Client) Stats() Stats {
	stats := c.stats
	stats.Frame, stats.Final, stats.View = c.live, c.truth, c.live
	if stats.Lead, stats.Ticks = max(c.given-c.truth, 0), c.now; c.interpolates() {
		stats.View = c.trail.view
	}
	return stats
}
