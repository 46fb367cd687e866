package arena_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A field is a part of an image that a fault may change.
type field struct {
	name string
	data []byte
}

// hashedFields groups the fields by column, so that the setup's long array does
// not draw most of the faults.
func hashedFields(image *snapshot.Image) (columns [][]field) {
	for _, column := range image.Schema() {
		var fields []field
		for row := range image.Rows(column.Name) {
			for path, leaf := range row.Value.Leaves() {
				if kind := leaf.Type.Kind; kind != snapshot.Length && kind != snapshot.Entity && len(leaf.Data) > 0 {
					fields = append(fields, field{column.Name + "." + path, leaf.Data})
				}
			}
		}
		if column.Role != snapshot.RoleCosmetic && len(fields) > 0 {
			columns = append(columns, fields)
		}
	}
	return columns
}

func TestSurvivesFlippedBits(t *testing.T) {
	const states, flipsEach = 40, 150
	rand := fixed.NewRand(1, 0)
	source, m := botMatch(t, 20, 4, 4), botMatch(t, 20, 4, 4)
	played := 0
	for range states {
		source.wait(1300)
		require.NoError(t, source.Save(0))
		image, err := snapshot.Parse(source.Encode(0))
		require.NoError(t, err)
		columns := hashedFields(image)
		for range flipsEach {
			fields := columns[rand.IntN(len(columns))]
			target := fields[rand.IntN(len(fields))]
			bit := rand.IntN(8 * len(target.data))
			if rand.Chance(1, 4) {
				bit = 8*len(target.data) - 1 // the sign does the most harm
			}
			target.data[bit/8] ^= 1 << (bit % 8)
			damaged := image.Encode()
			target.data[bit/8] ^= 1 << (bit % 8)
			if m.Decode(0, damaged) != nil {
				continue // such as another number of seats, or a bool of 2
			}
			m.Load(0)
			played++
			require.NotPanics(t, func() {
				for range 40 { // long enough for a respawn
					_ = m.Check() // it may fail, but must not panic
					m.advance()
				}
			}, "frame %d, %s, bit %d", source.Frame(), target.name, bit)
		}
	}
	assert.Greater(t, played, states*flipsEach*3/4)
}

func TestInvariantsNoticeDamage(t *testing.T) {
	type damage func(f *sim.Frame, e sim.Entity)
	for want, apply := range map[string]damage{
		"2 seats have 2 fighters":   func(f *sim.Frame, e sim.Entity) { arena.Fighters.Mut(f, e).Seat = 1 },
		"either in play or waiting": func(f *sim.Frame, e sim.Entity) { arena.Bodies.Remove(f, e) },
		"with 0 health":             func(f *sim.Frame, e sim.Entity) { arena.Fighters.Mut(f, e).Health = 0 },
		"unknown class":             func(f *sim.Frame, e sim.Entity) { arena.Fighters.Mut(f, e).NextClass = 9 },
		"cooldown of 999 steps":     func(f *sim.Frame, e sim.Entity) { arena.Fighters.Mut(f, e).Cooldown = 999 },
		"its own knockout":          func(f *sim.Frame, e sim.Entity) { arena.Fighters.Mut(f, e).Blame = 1 },
		"out of bounds":             func(f *sim.Frame, e sim.Entity) { arena.Bodies.Mut(f, e).Pos = fixed.V(99, 0) },
		"inside a solid platform":   func(f *sim.Frame, e sim.Entity) { arena.Bodies.Mut(f, e).Pos = fixed.V(0, 0) },
		"stands on nothing":         arena.Grounded.Set,
	} {
		m := newMatch(t, 60, sim.Config{Players: 2})
		require.NoError(t, m.Check())
		m.Run(func(f *sim.Frame) { apply(f, m.fighters[0]) })
		assert.ErrorContains(t, m.Check(), want)
	}
}
