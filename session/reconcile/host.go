package reconcile

import (
	"slices"
	"time"

	"github.com/retick/retick/input"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// hostSlot is the only one that a host uses.
const hostSlot = 0

// A Host plays the match that counts. One goroutine at a time may use it.
//
// Its events are MatchStarted, MatchFinished, MatchDropped, PlayerJoined, PlayerLeft and LinkEnded.
type Host struct {
	news
	world    *sim.World
	config   HostConfig
	policy   Policy
	manifest []byte // as clients are sent it
	neutral  []byte // as an input is sent
	timeout  int    // in ticks

	now    int
	status session.Status
	err    error
	hash   uint64
	image  *snapshot.Image // of the live state, once a client has needed it

	guests []*guest
	chairs []chair
	step   step
	seats  []input.Seat // the same, as the game takes it

	// These only spare allocations.
	batch         batch
	muffled       step
	packet, delta []byte
}

// A chair is one seat of the match.
type chair struct {
	guest *guest
	token uint64 // of the latest, and so of one who may come back
	left  int    // the tick on which that one did, or 0
	bot   *sim.Bot
	stats PeerStats // of the latest, once it has left
}

// PeerStats describes one client, as its host sees it.
type PeerStats struct {
	Traffic
	Dropped
	Malformed int64 // packets
	Predicted int64 // frames for which its input had not come
}

// NewHost returns the host of a match that starts from the world's live state, with every seat
// absent. The world's slots are then the host's.
func NewHost(world *sim.World, config HostConfig) (*Host, error) {
	if err := config.complete(); err != nil {
		return nil, err
	}
	policy, err := policyOf(world, config.Policy)
	if err != nil {
		return nil, err
	}
	format, manifest := world.Input(), world.Manifest()
	h := &Host{
		world: world, config: config, policy: policy, neutral: neutralOf(format), timeout: ticksIn(config.Timeout, world.TickRate()),
		chairs: make([]chair, manifest.Players), seats: format.NewSeats(manifest.Players),
		step: newStep(format, manifest.Players), muffled: make(step, manifest.Players),
	}
	for seat, out := range format.NewSeats(manifest.Players) {
		if config.Bots {
			h.chairs[seat].bot = world.NewBot(seat, manifest.Seed, &out)
		}
	}
	if h.manifest, err = anonymous(manifest).Encode(); err != nil {
		return nil, err
	}
	if err := h.save(); err != nil {
		return nil, err
	}
	return h, nil
}

// anonymous leaves out of a manifest what comes to a client with the state, if it may know it.
func anonymous(m snapshot.Manifest) snapshot.Manifest {
	m.Seed, m.Setup = 0, m.Setup.Clone()
	clear(m.Setup.Data)
	return m
}

// Tick reads the links, takes a step with whatever has come, and sends the results.
func (h *Host) Tick() {
	h.now++
	if h.status == session.Connecting {
		h.begin()
	}
	for _, g := range h.guests {
		h.hear(g)
	}
	if h.status == session.Running {
		h.advance()
	}
	for _, g := range h.guests {
		h.serve(g)
	}
	h.guests = slices.DeleteFunc(h.guests, func(g *guest) bool { return g.gone })
}

func (h *Host) begin() {
	h.status = session.Running
	h.announce(session.Event{Kind: session.MatchStarted, Frame: h.world.Frame()})
	if h.config.Recorder != nil {
		h.config.Recorder.Begin(h.world.Frame(), h.hash, hostSlot)
	}
	h.endIfOver()
}

func (h *Host) advance() {
	for seat := range h.chairs {
		h.gather(seat, &h.step[seat])
	}
	h.step.unpack(h.world.Input(), h.seats)
	for _, g := range h.guests {
		h.note(g)
	}
	h.world.Advance(h.seats)
	if err := h.save(); err != nil {
		h.fail(err)
		return
	}
	if h.config.Recorder != nil {
		h.config.Recorder.Record(h.seats, h.hash, hostSlot)
	}
	h.endIfOver()
}

// gather fills in what a seat gives to the next step.
func (h *Host) gather(seat int, to *input.Seat) {
	c, frame := &h.chairs[seat], h.world.Frame()
	to.ClearCommands()
	if g := c.guest; g != nil && frame >= g.leavesAt {
		h.dismiss(g, nil)
	}
	switch g := c.guest; {
	case g != nil && g.intake.play(frame, to):
		if to.Present = true; !g.playing {
			g.playing, g.since = true, frame
			h.tell(session.Event{Kind: session.PlayerJoined, Frame: frame, Seat: seat, Link: g.link})
		}
	case c.bot != nil:
		c.bot.Play()
		h.world.Input().Encode(to.Input, c.bot.Out.Input)
		to.Commands, to.Present = append(to.Commands, c.bot.Out.Commands...), true
		c.bot.Out.ClearCommands()
	default:
		to.Present = false
		copy(to.Input, h.neutral)
	}
}

func (h *Host) save() error {
	err := h.world.Save(hostSlot)
	h.hash, h.image = h.world.Hash(hostSlot), nil
	return err
}

func (h *Host) endIfOver() {
	if h.world.Ended() || h.world.Frame() >= h.config.LastFrame {
		h.End()
	}
}

// End finishes the match at its live state. Tick until Done, so that the clients learn of it.
func (h *Host) End() {
	if h.status == session.Connecting {
		h.begin()
	}
	if h.status != session.Running {
		return
	}
	h.status = session.Finished
	h.announce(session.Event{Kind: session.MatchFinished, Frame: h.world.Frame()})
	if h.config.Recorder != nil {
		h.config.Recorder.Finish(h.world.Result())
	}
	for _, g := range h.guests {
		g.deadline = h.now + h.timeout
	}
}

func (h *Host) fail(err error) {
	h.status, h.err = session.Dropped, err
	h.announce(session.Event{Kind: session.MatchDropped, Frame: h.world.Frame(), Err: err})
	for _, g := range h.guests {
		h.dismiss(g, because(session.ErrDisconnected, "the host cannot go on: %v", err))
	}
}

// Status is Connecting until the first tick, then Running, and at last Finished, or Dropped if
// the world could not be saved.
func (h *Host) Status() session.Status { return h.status }

// Err returns why the host was dropped, and otherwise nil.
func (h *Host) Err() error { return h.err }

// Done reports whether the match is over, and every client has learned that or had a timeout to.
func (h *Host) Done() bool { return h.status > session.Running && len(h.guests) == 0 }

// Final returns the live state's frame and hash.
func (h *Host) Final() (frame int, hash uint64) { return h.world.Frame(), h.hash }

// Clients returns how many links the host serves.
func (h *Host) Clients() int { return len(h.guests) }

// PeerStats describes the client that has a seat, or last did.
func (h *Host) PeerStats(seat int) PeerStats {
	if seat < 0 || seat >= len(h.chairs) {
		return PeerStats{}
	}
	if g := h.chairs[seat].guest; g != nil {
		return g.stats()
	}
	return h.chairs[seat].stats
}

// TickRate returns the game's number of steps a second.
func (h *Host) TickRate() int { return h.world.TickRate() }

// TickLength returns the time of one step, since it is the clients that keep pace.
func (h *Host) TickLength() time.Duration { return time.Second / time.Duration(h.TickRate()) }
