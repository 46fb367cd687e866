package harness

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// faultStream is the stream of a scenario's seed from which faults draw.
const faultStream = 1

// recentSteps is more than a session's live state is ever ahead of one that it hashes.
const recentSteps = 2 * (session.MaxWindow + session.MaxSaveEvery)

// A sabotage is the corrupt faults of one peer, over all its incarnations.
type sabotage struct {
	rand    fixed.Rand
	armed   int     // flips still to make
	flipped []Place // those made
}

// A saboteur stands between a session and its world, and flips one bit of a state
// just before it is hashed. The session knows nothing of it.
type saboteur struct {
	*sim.World
	*sabotage

	// unhashed has the frame of each slot whose state was simulated here, and has yet
	// to be confirmed. A snapshot from a peer is hashed too, but is not among them.
	unhashed map[int]int
	stepped  bool // the live state came of a step
	recent   [recentSteps]struct {
		seats []input.Seat // that led to the frame
		slot  int          // in which it was then saved, or -1
	}
}

func newSaboteur(world *sim.World, plan *sabotage) *saboteur {
	s := &saboteur{World: world, sabotage: plan, unhashed: map[int]int{}}
	for i := range s.recent {
		s.recent[i].seats = world.Input().NewSeats(int(world.Seats()))
	}
	return s
}

func (s *saboteur) Advance(seats []input.Seat) {
	s.World.Advance(seats)
	step := &s.recent[s.Frame()%recentSteps]
	for i := range seats {
		step.seats[i].CopyFrom(&seats[i])
	}
	step.slot, s.stepped = -1, true
}

func (s *saboteur) Save(slot int) error {
	delete(s.unhashed, slot)
	if s.stepped {
		s.unhashed[slot], s.recent[s.Frame()%recentSteps].slot = s.Frame(), slot
	}
	return s.World.Save(slot)
}

func (s *saboteur) Load(slot int) {
	s.stepped = false
	s.World.Load(slot)
}

func (s *saboteur) Decode(slot int, data []byte) error {
	delete(s.unhashed, slot)
	return s.World.Decode(slot, data)
}

func (s *saboteur) Hash(slot int) uint64 {
	if frame, ok := s.unhashed[slot]; ok && s.armed > 0 && frame <= s.Frame() && s.Frame()-frame < recentSteps {
		s.armed--
		if err := s.corrupt(slot, frame); err != nil {
			panic(err)
		}
	}
	delete(s.unhashed, slot)
	return s.World.Hash(slot)
}

// corrupt flips a bit in a slot, and makes the later states follow from it.
func (s *saboteur) corrupt(slot, frame int) error {
	image, err := snapshot.Parse(s.Encode(slot))
	if err != nil {
		return err
	}
	live := s.Frame()
	s.flipped = append(s.flipped, s.flip(image, frame))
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

// flip picks a column, a row, a field and a bit, each evenly. The engine's clock
// always has a field to pick, so the search ends.
func (s *saboteur) flip(image *snapshot.Image, frame int) Place {
	for {
		column := image.Schema()[s.rand.IntN(len(image.Schema()))]
		rows := slices.Collect(image.Rows(column.Name))
		// The number of seats is a length, and generations are entity references.
		if len(rows) == 0 || column.Name == "sim.Match" || column.Role == snapshot.RoleEntities || column.Role == snapshot.RoleCosmetic {
			continue
		}
		row := rows[s.rand.IntN(len(rows))]
		var paths []string
		var fields []snapshot.Value
		for path, leaf := range row.Value.Leaves() {
			if column.Name == "sim.Clock" && path == "Frame" { // the length of the match so far
				continue
			}
			if !slices.Contains([]snapshot.Kind{snapshot.Length, snapshot.Entity, snapshot.Text, snapshot.Struct}, leaf.Type.Kind) {
				paths, fields = append(paths, path), append(fields, leaf)
			}
		}
		if len(fields) == 0 {
			continue
		}

		i := s.rand.IntN(len(fields))
		field, before, bit := fields[i], fields[i].String(), 0
		if field.Type.Kind != snapshot.Bool {
			bit = s.rand.IntN(8 * len(field.Data))
		}
		field.Data[bit/8] ^= 1 << (bit % 8)
		return desync.PlaceOf(frame, snapshot.Difference{
			Column: column, Index: row.Index, Entity: row.Entity, Field: paths[i], A: before, B: field.String(),
		})
	}
}
