package play

import (
	"errors"
	"iter"
	"time"

	"github.com/retick/retick/input"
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

// A Match is this peer's part in an online match. One goroutine at a time may use it.
type Match struct {
	// World is the live state, for drawing.
	World *sim.World
	// Seat is ours, or -1 for a spectator.
	Seat int
	// Session is for what only rollback has, such as holds and kicks. In a hosted room it is nil, and
	// Client is not. The match ticks either, and reads its events.
	Session *session.Session
	Client  *reconcile.Client
	// Room has our token, and the paths of the links.
	Room *lobby.Room
	// Messages is for the typed messages of Config.Messages, whose handlers Update runs. A player's
	// number there is its seat, and each spectator has a negative one. A client has only its host, as 0.
	Messages *message.Hub
	// Witness has the report, if the match desyncs. A client has none.
	Witness *desync.Witness
	// LastFrame is the state at which the match ends, or 0 if only its rules end it.
	LastFrame int

	part    part
	input   *input.Seat // nil for a spectator
	driver  *session.Driver
	bot     *sim.Bot
	decided bool // the input has been given, and not yet taken
	writer  *replay.Writer
	gauge   gauge
	flips   sabotage.Plan

	spectators int // how many have come
	wiring
}

// A part is a session or a client.
type part interface {
	session.Paced
	Tick() bool
	Leave()
	Status() session.Status
	Done() bool
	Err() error
	Final() (frame int, hash uint64)
	Players() []int
	Events() iter.Seq[session.Event]
}

// Update takes the ticks that have come due. Call it before each draw, and at least as often as
// Next says, even while nothing is drawn.
//
// steer writes the player's input, once for each step. It may be nil, and is not called for
// a bot or a spectator.
func (m *Match) Update(now time.Time, steer func(*input.Seat)) {
	if m.Session != nil {
		for arrival := range m.Room.Arrivals() {
			m.welcome(arrival)
		}
	}
	if m.tick(now, steer); m.Session != nil && m.Session.Playing() {
		m.Room.Confirm()
	}
	for event := range m.part.Events() {
		m.hear(event)
	}
	m.Messages.Dispatch()
}

func (m *Match) tick(now time.Time, steer func(*input.Seat)) {
	m.weather.now = now
	for range m.driver.Due(now) {
		m.decide(steer)
		m.decided = !m.part.Tick()
		m.gauge.note(m.tally(), m.World.TickRate())
	}
}

func (m *Match) decide(steer func(*input.Seat)) {
	switch {
	case m.decided || m.input == nil:
	case m.bot != nil:
		m.bot.Play()
	case steer != nil:
		steer(m.input)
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

// Next returns when Update next has a tick to take.
func (m *Match) Next() time.Time { return m.driver.Next() }

// Blend returns how far now lies from the last tick to the next, from 0 to 1, for drawing.
func (m *Match) Blend(now time.Time) float64 {
	if m.Status() != session.Running {
		return 1
	}
	return m.driver.Blend(now)
}

// Input returns where the player's input and commands are written, or nil for a spectator.
func (m *Match) Input() *input.Seat { return m.input }

// Status returns the stage that the match has reached for this peer.
func (m *Match) Status() session.Status { return m.part.Status() }

// Players returns the seats that are played.
func (m *Match) Players() []int { return m.part.Players() }

// Occupants returns who has each seat. A seat that the host's bot plays has a stand-in.
func (m *Match) Occupants() []lobby.Occupant {
	if m.Client == nil {
		return m.Room.Occupants()
	}
	all := make([]lobby.Occupant, m.World.Seats())
	for _, seat := range m.Players() {
		all[seat] = lobby.Occupant{Present: true, StandIn: true}
	}
	for seat := range all {
		if name, taken := m.Client.Name(seat); taken {
			all[seat] = lobby.Occupant{Name: name, Present: true}
		}
	}
	return all
}

// Leave gives no more input. Update until Done, and the others play on without a stall.
func (m *Match) Leave() { m.part.Leave() }

// Done reports whether the match needs no more updates. Err then says how it went.
func (m *Match) Done() bool { return m.part.Done() || m.dismissed() }

// Err returns why the match desynced, or goes on without this peer, and otherwise nil.
func (m *Match) Err() error {
	if m.dismissed() {
		return m.Room.Err()
	}
	return m.part.Err()
}

// dismissed reports whether the server has ended our part. To lose the server does not.
func (m *Match) dismissed() bool {
	err, status := m.Room.Err(), m.Status()
	if m.Client != nil && errors.Is(err, lobby.ErrRoomClosed) {
		return false // the host's last results may still be on their way
	}
	return status != session.Finished && status != session.Left && (errors.Is(err, lobby.ErrReplaced) || errors.Is(err, lobby.ErrRoomClosed))
}

// PlantDesync flips one bit of this peer's next confirmed state, to show what a desync does. For
// a client it is one of the prediction, which the host corrects.
func (m *Match) PlantDesync() {
	if m.flips.Armed = 1; m.Client != nil {
		_ = m.flips.Tamper(m.World) // the client finds out a world that cannot be saved
	}
}

// HangUp closes the links without waiting, and keeps the seat for the room's token. It is for a
// page that is being reloaded: the others play on at once. Only Close may follow.
func (m *Match) HangUp() {
	for len(m.links) > 0 {
		m.discard(m.links[0].shared)
	}
}

// Close ends the log, closes the links and frees the seat. It may wait some seconds for a peer
// that cannot be reached. To spare the others a stall, first call Leave, and update
// until Done. The error is the log's. Closing twice is harmless.
func (m *Match) Close() (err error) {
	if m.writer != nil {
		err, m.writer = m.writer.Close(), nil
	}
	m.letGo()
	_ = m.Room.Close() // the outcome of the match is settled by now
	return err
}
