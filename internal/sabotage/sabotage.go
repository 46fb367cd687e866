// Package sabotage plants desyncs: it flips a bit of a state, behind the back of its session.
package sabotage

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// recentSteps is more than a session's live state is ever ahead of one that it hashes.
const recentSteps = 2 * (session.MaxWindow + session.MaxSaveEvery)

// A Plan is the flips of one peer, over all its sessions.
type Plan struct {
	Rand    fixed.Rand
	Armed   int            // flips still to make
	Flipped []desync.Place // those made

	// Gentle has it move a position by the least amount, if the state has one, so
	// that a match which takes on the damaged state is still fit to play.
	Gentle bool
}

// A Saboteur stands between a session and its world, and flips one bit of a state
// just before it is hashed. The session knows nothing of it.
type Saboteur struct {
	*sim.World
	*Plan

	// unhashed has the frame of each slot whose state was simulated here, and has yet
	// to be confirmed. A snapshot from a peer is hashed too, but is not among them.
	unhashed map[int]int
	stepped  bool // the live state came of a step
	recent   [recentSteps]struct {
		seats []input.Seat // that led to the frame
		slot  int          // in which it was then saved, or -1
	}
}

// New returns the game to give to a session in place of the world.
func New(world *sim.World, plan *Plan) *Saboteur {
	s := &Saboteur{World: world, Plan: plan, unhashed: map[int]int{}}
	for i := range s.recent {
		s.recent[i].seats = world.Input().NewSeats(int(world.Seats()))
	}
	return s
}

// Advance notes the step, in case it must be taken again from a flipped state.
func (s *Saboteur) Advance(seats []input.Seat) {
	s.World.Advance(seats)
	step := &s.recent[s.Frame()%recentSteps]
	for i := range seats {
		step.seats[i].CopyFrom(&seats[i])
	}
	step.slot, s.stepped = -1, true
}

// Save notes which frame the slot holds.
func (s *Saboteur) Save(slot int) error {
	delete(s.unhashed, slot)
	if s.stepped {
		s.unhashed[slot], s.recent[s.Frame()%recentSteps].slot = s.Frame(), slot
	}
	return s.World.Save(slot)
}

// Load notes that the live state did not come of a step.
func (s *Saboteur) Load(slot int) {
	s.stepped = false
	s.World.Load(slot)
}

// Decode spares the state in the slot.
func (s *Saboteur) Decode(slot int, data []byte) error {
	delete(s.unhashed, slot)
	return s.World.Decode(slot, data)
}

// Hash makes a flip first, if one is due.
func (s *Saboteur) Hash(slot int) uint64 {
	if frame, ok := s.unhashed[slot]; ok && s.Armed > 0 && frame <= s.Frame() && s.Frame()-frame < recentSteps {
		s.Armed--
		if err := s.corrupt(slot, frame); err != nil {
			panic(err)
		}
	}
	delete(s.unhashed, slot)
	return s.World.Hash(slot)
}

// corrupt flips a bit in a slot, and makes the later states follow from it.
func (s *Saboteur) corrupt(slot, frame int) error {
	image, err := snapshot.Parse(s.Encode(slot))
	if err != nil {
		return err
	}
	live := s.Frame()
	s.Flipped = append(s.Flipped, s.flip(image, frame))
	if err := s.World.Decode(slot, image.Encode()); err != nil {
		return err
	}
	s.World.Load(slot)
	for frame++; frame <= live; frame++ {
		step := &s.recent[frame%recentSteps]
		if s.World.Advance(step.seats); s.unhashed[step.slot] == frame {
			if err := s.World.Save(step.slot); err != nil {
				return err
			}
		}
	}
	return nil
}
