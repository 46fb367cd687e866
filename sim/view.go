package sim

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/store"
)

// A Seat is a player's place in the match, counted from 0.
type Seat uint8

// A View is read-only access to a world. A *World, a *Frame and a *Bot are views.
type View interface {
	// Frame returns the number of steps taken. In a system, that is the number
	// of the step being taken, counted from 0.
	Frame() int
	// Seats returns the number of seats, in a form that a loop can range over.
	Seats() Seat
	// TickRate returns the number of steps a second.
	TickRate() int
	// Dt returns the length of a step in seconds.
	Dt() fixed.Num
	// Alive reports whether e has been spawned, and not despawned.
	Alive(e Entity) bool
	// Population returns the number of live entities.
	Population() int
	// Ended reports whether a system has ended the match.
	Ended() bool

	inner() *state
}

// clock is the engine's state that changes with every step.
type clock struct {
	Frame   int32
	Spawned uint32 // the generation of the latest entity
	Rand    fixed.Rand
}

// match is the engine's state that hardly ever changes.
type match struct {
	Seats Seat
	Ended bool
}

const matchColumn = "sim.Match"

// state is a world as handles see it.
type state struct {
	rules    *Rules
	store    *store.Store
	entities store.Column[uint32]
	clock    store.Column[clock]
	match    store.Column[match]
	tickRate int
	dt       fixed.Num

	locals   []local
	restores uint64 // tells caches that they are stale
	mending  mending
	changes  uint64 // tells loops that some entity's set of components changed

	started   bool // Start has run
	stepping  bool
	seats     []input.Seat // of the step being taken
	freeFrom  int          // no index below it can be spawned in this system
	freedFrom int          // the lowest index that this system has despawned

	audience
}

func (s *state) inner() *state { return s }

// Frame returns the number of steps taken.
func (s *state) Frame() int { return int(s.clock.Read(0, 1)[0].Frame) }

// Seats returns the number of seats.
func (s *state) Seats() Seat { return s.match.Read(0, 1)[0].Seats }

// TickRate returns the number of steps a second.
func (s *state) TickRate() int { return s.tickRate }

// Dt returns the length of a step in seconds.
func (s *state) Dt() fixed.Num { return s.dt }

// Population returns the number of live entities.
func (s *state) Population() int { return s.entities.Len() }

// Ended reports whether a system has ended the match.
func (s *state) Ended() bool { return s.match.Read(0, 1)[0].Ended }

// A Frame is a system's access to its world, for one step. It cannot tell a
// predicted step from a confirmed one.
type Frame struct{ state }

// open returns the state for writing.
func (f *Frame) open() *state {
	if !f.stepping {
		panic("sim: a Frame is used after its system returned: change a world only in systems")
	}
	return &f.state
}

// Rand returns the world's random generator, which is part of the state.
func (f *Frame) Rand() *fixed.Rand { return &f.open().clock.Edit(0, 1)[0].Rand }

// Present reports whether a player gave this step the seat's input.
func (f *Frame) Present(seat Seat) bool { return int(seat) < len(f.seats) && f.seats[seat].Present }
