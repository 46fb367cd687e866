package play

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// A HostConfig says which match to host, and where.
type HostConfig struct {
	Game *sim.Game

	// Room needs a Server and a Room. Players is the number of seats: 2 unless set, or as near as
	// the game allows. NewHost sets Hosted, Game, Terms, Setup and Open.
	Room lobby.Config

	// World may give a setup, assets and a seed. A seed of 0 is replaced by a random one, which
	// no client is told.
	World sim.Config

	// Messages are the registries for Host.Messages.
	Messages []*message.Registry

	// Host holds the settings. NewHost sets Recorder. A stand-in takes LastFrame from its room.
	Host reconcile.HostConfig

	// Log, if set, is where the match is recorded.
	Log        io.Writer
	LogOptions replay.Options
}

// A Host runs a match for the clients that come to its room. One goroutine at a time may use it.
type Host struct {
	// World is the state that counts.
	World *sim.World
	// Session is for its status, and to kick or to end the match. The host ticks it, and reads its events.
	Session *reconcile.Host
	Room    *lobby.Room
	// Messages is a Server's hub. A client's number there is its seat once it plays, and until then negative.
	Messages *message.Hub

	driver   *session.Driver
	writer   *replay.Writer
	arrivals int
	wiring
}

func (c HostConfig) player() Config {
	c.Room.Hosted = true
	return Config{Game: c.Game, Room: c.Room, World: c.World, Session: session.Config{LastFrame: c.Host.LastFrame}}
}

// Validate returns an error that names the first setting that cannot work. It sends nothing.
func (c HostConfig) Validate() error {
	player := c.player()
	if player.Room.StandIn = false; c.Room.Watch || c.Room.Code != "" {
		return errors.New("a host opens a room by its name, and does not watch")
	}
	if err := player.Validate(); err != nil {
		return err
	}
	c.World.Players = player.room().Players
	world, err := sim.NewWorld(c.Game, c.World)
	if err == nil {
		_, err = reconcile.NewHost(world, c.Host)
	}
	return err
}

// NewHost opens a room. Its errors are those of Validate and of lobby.Join.
func NewHost(ctx context.Context, c HostConfig) (*Host, error) {
	if err := c.Validate(); err != nil {
		return nil, err
	}
	hub, where := message.NewHub(message.Server, c.Messages...), c.player().room()
	where.Watch, where.Setup = false, nil // the clients get the setup with the state, if they may know it
	room, err := lobby.Join(ctx, where)
	if err != nil {
		return nil, err
	}
	h := &Host{Room: room, Messages: hub, wiring: wiring{hub: hub}}
	if err := h.start(c); err != nil {
		_ = room.Close() // it has no links
		return nil, err
	}
	return h, nil
}

func (h *Host) start(c HostConfig) error {
	world, err := c.player().world(h.Room)
	if err != nil {
		return err
	}
	var random [8]byte
	_, _ = rand.Read(random[:]) // it never fails
	world.Seed = cmp.Or(c.World.Seed, binary.LittleEndian.Uint64(random[:]))
	if h.World, err = sim.NewWorld(c.Game, world); err != nil {
		return err
	}
	_, c.Host.LastFrame = readHostedTerms(h.Room.Terms)
	if c.Host.Recorder = nil; c.Log != nil {
		h.writer = replay.NewWriter(c.Log, h.World, c.LogOptions)
		c.Host.Recorder = h.writer
	}
	if h.Session, err = reconcile.NewHost(h.World, c.Host); err == nil {
		h.driver = session.NewDriver(h.Session)
	}
	return err
}

// Update takes in new clients, and takes the ticks that have come due. Call it as often as Next
// says. The match begins when the first client comes.
func (h *Host) Update(now time.Time) {
	for arrival := range h.Room.Arrivals() {
		h.arrivals++
		if link := h.adopt(-h.arrivals, arrival.Link); h.Session.Admit(link, reconcile.AnySeat) != nil {
			h.discard(link)
		}
	}
	for range h.driver.Due(now) {
		if h.arrivals > 0 {
			h.Session.Tick()
		}
	}
	for event := range h.Session.Events() {
		if event.Kind == session.PlayerJoined {
			h.Messages.Renumber(event.Link, event.Seat)
		}
		h.hear(event)
	}
	h.Messages.Dispatch()
}

// Next returns when Update next has a tick to take.
func (h *Host) Next() time.Time { return h.driver.Next() }

// Done reports whether the host needs no more updates: the match is over, or the room is lost and
// the last client has gone. Err then says how it went.
func (h *Host) Done() bool { return h.Session.Done() || h.Err() != nil && h.Session.Clients() == 0 }

// Err returns why the match cannot go on, or nobody more can join it, and otherwise nil.
func (h *Host) Err() error {
	if h.Session.Status() == session.Finished {
		return nil
	}
	return cmp.Or(h.Session.Err(), h.Room.Err())
}

// Close ends the log, and closes the links and the room. To tell the clients how the match
// ended, first call Session.End, and update until Done. The error is the log's.
func (h *Host) Close() (err error) {
	if h.writer != nil {
		err, h.writer = h.writer.Close(), nil
	}
	h.letGo()
	_ = h.Room.Close() // the outcome of the match is settled by now
	return err
}
