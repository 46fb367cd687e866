package harness

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// faultStream is the stream of a scenario's seed from which faults draw.
const faultStream = 1

// A saboteur stands between a session and its world, and flips one bit of a state
// just before it is hashed. The session knows nothing of it.
type saboteur struct {
	*sim.World
	rand    fixed.Rand
	armed   int     // flips still to make
	flipped []Place // those made

	frame   int         // of the live state, which a flip cannot change
	frameOf map[int]int // by slot
	recent  [session.MaxWindow + 2]struct {
		slot  int
		seats []input.Seat // that led on from it
	}
}

func newSaboteur(world *sim.World, rand fixed.Rand) *saboteur {
	s := &saboteur{World: world, rand: rand, frame: world.Frame(), frameOf: map[int]int{}}
	for i := range s.recent {
		s.recent[i].seats = world.Input().NewSeats(int(world.Seats()))
	}
	return s
}

func (s *saboteur) Advance(seats []input.Seat) {
	for i := range seats {
		s.recent[s.frame%len(s.recent)].seats[i].CopyFrom(&seats[i])
	}
	s.frame++
	s.World.Advance(seats)
}

func (s *saboteur) Save(slot int) error {
	s.frameOf[slot], s.recent[s.frame%len(s.recent)].slot = s.frame, slot
	return s.World.Save(slot)
}

func (s *saboteur) Load(slot int) {
	s.frame = s.frameOf[slot]
	s.World.Load(slot)
}

func (s *saboteur) Hash(slot int) uint64 {
	if s.armed > 0 {
		s.armed--
		if err := s.corrupt(slot); err != nil {
			panic(err)
		}
	}
	return s.World.Hash(slot)
}

// corrupt flips a bit in a slot, and makes the later states follow from it.
func (s *saboteur) corrupt(slot int) error {
	image, err := snapshot.Parse(s.Encode(slot))
	if err != nil {
		return err
	}
	s.flipped = append(s.flipped, s.flip(image, s.frameOf[slot]))
	if err := s.Decode(slot, image.Encode()); err != nil {
		return err
	}
	s.World.Load(slot)
	for frame := s.frameOf[slot]; frame < s.frame; frame++ {
		s.World.Advance(s.recent[frame%len(s.recent)].seats)
		if err := s.World.Save(s.recent[(frame+1)%len(s.recent)].slot); err != nil {
			return err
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
		return placeOf(frame, snapshot.Difference{
			Column: column, Index: row.Index, Entity: row.Entity, Field: paths[i], A: before, B: field.String(),
		})
	}
}
