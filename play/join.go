package play

import (
	"context"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sabotage"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

// Join waits in a room until its match starts, for as long as ctx allows, or enters the one that
// is under way. Its errors are those of Validate and of lobby.Join, and a host's refusal.
func Join(ctx context.Context, c Config) (*Match, error) {
	// All that can be wrong here is found before others wait on us.
	if err := c.Validate(); err != nil {
		return nil, err
	}
	hub := message.NewHub(message.Client, c.Messages...)
	room, err := lobby.Join(ctx, c.room())
	if err != nil {
		return nil, err
	}
	m, started := &Match{Room: room, Messages: hub, Seat: room.Seat, wiring: wiring{hub: hub}}, false
	defer func() { // also after a panic in the game's Start
		if !started {
			_ = room.Close() // the links have carried nothing
		}
	}()
	if err := m.start(ctx, c); err != nil {
		return nil, err
	}
	started = true
	return m, nil
}

func (m *Match) start(ctx context.Context, c Config) (err error) {
	room := m.Room
	if c.World, err = c.world(room); err != nil {
		return err
	}
	if m.World, err = sim.NewWorld(c.Game, c.World); err != nil {
		return err
	}
	m.weather.rand = fixed.NewRand(room.Seed, uint64(room.Seat+1))
	m.flips = sabotage.Plan{Rand: m.weather.rand.Derive(0), Gentle: true}
	if c.Room.Hosted {
		err = m.startClient(ctx, c)
	} else {
		err = m.startSession(c)
	}
	if err == nil && c.Bot && m.input != nil {
		m.bot = m.World.NewBot(m.Seat, room.Seed, m.input)
	}
	return err
}

// startClient waits for the host to give it a seat and a state.
func (m *Match) startClient(ctx context.Context, c Config) (err error) {
	if m.Room.Links[0] == nil {
		return lobby.ErrRoomClosed
	}
	c.Client.Watch, c.Client.Name, c.Client.Token = c.Room.Watch, c.Room.Name, xxhash.Sum64String(m.Room.Token)
	if m.Client, err = reconcile.NewClient(m.World, m.adopt(0, m.Room.Links[0]), c.Client); err != nil {
		return err
	}
	m.part, m.driver = m.Client, session.NewDriver(m.Client)
	for _, m.LastFrame = readHostedTerms(m.Room.Terms); m.Status() == session.Connecting; {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Until(m.Next())):
			m.tick(time.Now(), nil)
		}
	}
	if m.Seat = m.Client.Seat(); m.Seat >= 0 {
		m.input = m.Client.Input()
	}
	return m.Client.Err()
}

func (m *Match) startSession(c Config) (err error) {
	room, settings := m.Room, c.Session
	m.Witness = desync.NewWitness(m.World, desync.DefaultBudget)
	if !c.Insist {
		settings = adopt(settings, room.Terms)
	}
	settings.Links, settings.Local = make([]netpeer.Link, len(room.Links)), []int{room.Seat}
	for seat, link := range room.Links {
		if link != nil {
			settings.Links[seat] = m.adopt(seat, link)
		}
	}
	settings.Witness, settings.Recorder = m.Witness, nil
	if c.Log != nil {
		m.writer = replay.NewWriter(c.Log, m.World, c.LogOptions)
		settings.Recorder = m.writer
	}

	begin := session.New
	if room.Seat < 0 {
		begin, settings.Local = session.Spectate, nil
	} else if room.Late {
		begin = session.Join
	}
	if m.Session, err = begin(sabotage.New(m.World, &m.flips), settings); err != nil {
		return err
	}
	if m.part, m.driver, m.LastFrame = m.Session, session.NewDriver(m.Session), settings.LastFrame; m.Seat >= 0 {
		m.input = m.Session.Input(m.Seat)
	}
	return nil
}
