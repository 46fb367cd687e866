package session

import (
	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// A Game is a deterministic simulation with one live state, and saved states in
// slots. The session numbers slots from 0, and uses as few as it can.
type Game interface {
	// Manifest lists what every peer must have in common.
	Manifest() snapshot.Manifest
	// Input describes what each seat gives to a step.
	Input() *input.Format
	// Frame returns the number of the live state.
	Frame() int

	// Advance takes one step. It must neither change nor keep seats.
	Advance(seats []input.Seat)
	// Save copies the live state to a slot. An error ends the session.
	Save(slot int) error
	// Load makes the state in a slot the live state.
	Load(slot int)
	// Hash returns a hash of the state in a slot, the same on every platform.
	Hash(slot int) uint64

	// Encode returns the state in a slot as bytes that another process can read.
	Encode(slot int) []byte
	// Decode puts what Encode returned in a slot.
	Decode(slot int, data []byte) error
}

// An Ender is a Game that can end by its own rules.
type Ender interface {
	// Ended reports whether the match is over in the live state.
	Ended() bool
	// Result returns the outcome in the live state. Its Type may be nil.
	Result() snapshot.Value
}

// A Settler is a Game with effects outside its state, such as sounds, which must
// happen once however often their frame is simulated.
type Settler interface {
	// Settle says that the live state is the one to show until the next call, and
	// that no step before frame final will be taken back. It is called after each
	// tick, and when play starts from a state, which may be an earlier one.
	Settle(final int)
}

// A Migrator is a Game that can load the saves of its earlier versions.
type Migrator interface {
	// Migrate puts in a slot the state of a save that has another version or schema.
	Migrate(slot int, save snapshot.Save) error
}

// A Recorder is told of each state as it becomes final; a *replay.Writer is one.
// The slots and seats that it is given last only for the call. A recorder keeps
// its errors to itself, so that a full disk does not end a match.
type Recorder interface {
	// Begin gives the first state, once the handshake has succeeded.
	Begin(frame int, hash uint64, slot int)
	// Record gives the inputs of the next step, and the state that they led to. The
	// slot is negative if that state is not at hand, and the hash 0 if it has none.
	Record(seats []input.Seat, hash uint64, slot int)
	// Recover says that the next step does not lead where it would, but to the state
	// in a slot, on which the members have settled after a desync.
	Recover(slot int)
	// Finish says that the state last given, which is still in its slot, is the last of the match.
	Finish(result snapshot.Value)
}
