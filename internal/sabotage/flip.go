package sabotage

import (
	"slices"
	"strings"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// Tamper flips a bit of a world's live state. It uses the last slot.
func (p *Plan) Tamper(world *sim.World) error {
	const slot = store.MaxSlots - 1
	if err := world.Save(slot); err != nil {
		return err
	}
	image := backstage.Of(world).Export(slot)
	p.Flipped = append(p.Flipped, p.flip(image, world.Frame()))
	err := backstage.Of(world).Import(slot, image)
	world.Load(slot)
	return err
}

// flip picks a column, a row, a field and a bit, each evenly. The engine's clock
// always has a field to pick, so the search ends.
func (p *Plan) flip(image *snapshot.Image, frame int) desync.Place {
	if p.Gentle {
		if place, ok := nudge(image, frame); ok {
			return place
		}
	}
	for {
		column := image.Schema()[p.Rand.IntN(len(image.Schema()))]
		rows := slices.Collect(image.Rows(column.Name))
		// The number of seats is a length, and generations are entity references.
		if len(rows) == 0 || column.Name == "sim.Match" || column.Role == snapshot.RoleEntities || column.Role == snapshot.RoleCosmetic {
			continue
		}
		row := rows[p.Rand.IntN(len(rows))]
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

		i := p.Rand.IntN(len(fields))
		field, bit := fields[i], 0
		if field.Type.Kind != snapshot.Bool {
			bit = p.Rand.IntN(8 * len(field.Data))
		}
		return flipBit(frame, snapshot.Difference{Column: column, Index: row.Index, Entity: row.Entity, Field: paths[i]}, field, bit)
	}
}

// nudge flips the lowest bit of the first position in the state.
func nudge(image *snapshot.Image, frame int) (desync.Place, bool) {
	for _, column := range image.Schema() {
		if column.Role != snapshot.RoleComponent && column.Role != snapshot.RoleResource {
			continue
		}
		for row := range image.Rows(column.Name) {
			for path, leaf := range row.Value.Leaves() {
				if leaf.Type.Kind == snapshot.Fixed && strings.HasPrefix(strings.ToLower(path), "pos") {
					return flipBit(frame, snapshot.Difference{Column: column, Index: row.Index, Entity: row.Entity, Field: path}, leaf, 0), true
				}
			}
			break // the other rows have the same fields
		}
	}
	return desync.Place{}, false
}

func flipBit(frame int, where snapshot.Difference, field snapshot.Value, bit int) desync.Place {
	where.A = field.String()
	field.Data[bit/8] ^= 1 << (bit % 8)
	where.B = field.String()
	return desync.PlaceOf(frame, where)
}
