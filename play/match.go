package play

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sabotage"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/lobby"
	"github.com/retick/retick/netpeer/message"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// maxEvents is how many a match keeps that have not been read. Older ones are dropped.
const maxEvents = 1024

// A Match is this peer's part in an online match. One goroutine at a time may use it.
type Match struct {
	// World is the live state, for drawing.
	World *sim.World
	// Session is for its status, and to leave, hold or kick. The match ticks it, and reads its events.
	Session *session.Session
	// Room has our seat, which is -1 for a spectator, our token, and who is in the other seats.
	Room *lobby.Room
	// Messages is for the typed messages of Config.Messages, whose handlers Update runs. A player's
	// number there is its seat, and each spectator has a negative one.
	Messages *message.Hub
	// Witness has the report, if the match desyncs.
	Witness *desync.Witness
	// LastFrame is the state at which the match ends, or 0 if only its rules end it.
	LastFrame int

	driver  *session.Driver
	bot     *sim.Bot
	decided bool // the input has been given, and not yet taken
	writer  *replay.Writer
	events  []session.Event
	gauge   gauge
	flips   sabotage.Plan

	spectators int // how many have come
	weather    weather
	links      []wire
	closing    sync.WaitGroup
}

// Join waits in a room until its match starts, for as long as ctx allows, or enters the one that
// is under way. Its errors are those of Validate and of lobby.Join.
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
	m, started := &Match{Room: room, Messages: hub}, false
	defer func() { // also after a panic in the game's Start
		if !started {
			_ = room.Close() // the links have carried nothing
		}
	}()
	if err := m.start(c); err != nil {
		return nil, err
	}
	started = true
	return m, nil
}

func (m *Match) start(c Config) (err error) {
	room, settings := m.Room, c.Session
	if c.World, err = c.world(room); err != nil {
		return err
	}
	if m.World, err = sim.NewWorld(c.Game, c.World); err != nil {
		return err
	}
	m.weather.rand = fixed.NewRand(room.Seed, uint64(room.Seat+1))
	m.flips = sabotage.Plan{Rand: m.weather.rand.Derive(0), Gentle: true}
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
	m.driver, m.LastFrame = session.NewDriver(m.Session), settings.LastFrame
	if c.Bot && room.Seat >= 0 {
		m.bot = m.World.NewBot(room.Seat, room.Seed, m.Session.Input(room.Seat))
	}
	return nil
}

// Update takes the ticks that have come due. Call it before each draw, and at least as often as
// Next says, even while nothing is drawn.
//
// steer writes the player's input, once for each step. It may be nil, and is not called for
// a bot or a spectator.
func (m *Match) Update(now time.Time, steer func(*input.Seat)) {
	m.weather.now = now
	for arrival := range m.Room.Arrivals() {
		m.welcome(arrival)
	}
	for range m.driver.Due(now) {
		m.decide(steer)
		m.decided = !m.Session.Tick()
		m.gauge.note(m.Session.Stats(), m.World.TickRate())
	}
	if m.Session.Playing() {
		m.Room.Confirm()
	}
	for event := range m.Session.Events() {
		if event.Kind == session.LinkEnded {
			m.discard(event.Link)
			continue
		}
		m.events = append(m.events[max(len(m.events)-maxEvents+1, 0):], event)
	}
	m.Messages.Dispatch()
}

func (m *Match) decide(steer func(*input.Seat)) {
	switch {
	case m.decided || m.Room.Seat < 0:
	case m.bot != nil:
		m.bot.Play()
	case steer != nil:
		steer(m.Session.Input(m.Room.Seat))
	}
}

func (m *Match) welcome(arrival lobby.Arrival) {
	var link netpeer.Link
	var err error
	if arrival.Seat < 0 {
		m.spectators++
		link = m.adopt(-m.spectators, arrival.Link)
		err = m.Session.AddSpectator(link)
	} else {
		link = m.adopt(arrival.Seat, arrival.Link)
		err = m.Session.Connect(link, arrival.Seat)
	}
	if err != nil { // as when the match is over, which the newcomer learns from the closing
		m.discard(link)
	}
}

// A wire is a room's link under the weather, and the same as the hub shares it with the session.
type wire struct {
	*impaired
	shared netpeer.Link
}

func (m *Match) adopt(peer int, link netpeer.Link) (shared netpeer.Link) {
	w := wire{impaired: &impaired{Link: link, weather: &m.weather}}
	w.shared = m.Messages.Share(peer, w.impaired)
	m.links = append(m.links, w)
	return w.shared
}

// discard closes a link on another goroutine, because that waits for its peer.
func (m *Match) discard(shared netpeer.Link) {
	if i := slices.IndexFunc(m.links, func(w wire) bool { return w.shared == shared }); i >= 0 {
		w := m.links[i]
		m.links = slices.Delete(m.links, i, i+1)
		m.Messages.Detach(shared)
		m.closing.Go(func() { _ = w.Close() }) // the match has done with whatever was lost
	}
}

// Next returns when Update next has a tick to take.
func (m *Match) Next() time.Time { return m.driver.Next() }

// Blend returns how far now lies from the last tick to the next, from 0 to 1, for drawing.
func (m *Match) Blend(now time.Time) float64 {
	if status := m.Session.Status(); status != session.Running {
		return 1
	}
	return m.driver.Blend(now)
}

// Done reports whether the match needs no more updates. Err then says how it went.
func (m *Match) Done() bool { return m.Session.Done() || m.dismissed() }

// Err returns why the match desynced, or goes on without this peer, and otherwise nil.
func (m *Match) Err() error {
	if m.dismissed() {
		return m.Room.Err()
	}
	return m.Session.Err()
}

// dismissed reports whether the server has ended our part. To lose the server does not.
func (m *Match) dismissed() bool {
	err, status := m.Room.Err(), m.Session.Status()
	return status != session.Finished && status != session.Left && (errors.Is(err, lobby.ErrReplaced) || errors.Is(err, lobby.ErrRoomClosed))
}

// Events yields each of the session's events once, oldest first, except for LinkEnded.
func (m *Match) Events() iter.Seq[session.Event] {
	return func(yield func(session.Event) bool) {
		for len(m.events) > 0 {
			event := m.events[0]
			if m.events = m.events[1:]; !yield(event) {
				return
			}
		}
	}
}

// PlantDesync flips one bit of this peer's next confirmed state, to show what a desync does.
func (m *Match) PlantDesync() { m.flips.Armed = 1 }

// HangUp closes the links without waiting, and keeps the seat for the room's token. It is for a
// page that is being reloaded: the others play on at once. Only Close may follow.
func (m *Match) HangUp() {
	for len(m.links) > 0 {
		m.discard(m.links[0].shared)
	}
}

// Close ends the log, closes the links and frees the seat. It may wait some seconds for a peer
// that cannot be reached. To spare the others a stall, first call Session.Leave, and update
// until Done. The error is the log's. Closing twice is harmless.
func (m *Match) Close() (err error) {
	if m.writer != nil {
		err, m.writer = m.writer.Close(), nil
	}
	for _, link := range m.links {
		link.release(true)
	}
	m.links = nil
	m.closing.Wait()
	_ = m.Room.Close() // the outcome of the match is settled by now
	return err
}
