package war

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A March sends units to a place. They stop to fight on the way, unless it is Forced.
type March struct {
	Units  []sim.Entity
	To     fixed.Vec
	Forced bool
}

// A Halt stops units where they are.
type Halt struct{ Units []sim.Entity }

// A Goal is where a unit is going.
type Goal struct {
	Tile   Tile
	Slack  int16 // how many moves short of the tile it stops, so that a crowd has room
	Forced bool
}

// obey carries out the orders of this step. It ignores a march into rock, and any unit
// that is dead or another's.
func obey(f *sim.Frame) {
	terrain := Map.Get(f)
	for seat, march := range Marches.All(f) {
		tile := TileAt(terrain.bounds().Clamp(march.To))
		if !terrain.Open(tile) {
			continue
		}
		slack := int16(fixed.Int(len(march.Units) / 3).Sqrt().Int())
		for _, e := range march.Units {
			if owns(f, seat, e) {
				Goals.Set(f, e, Goal{Tile: tile, Slack: slack, Forced: march.Forced})
			}
		}
	}
	for seat, halt := range Halts.All(f) {
		for _, e := range halt.Units {
			if owns(f, seat, e) {
				Goals.Remove(f, e)
			}
		}
	}
}

func owns(v sim.View, seat sim.Seat, e sim.Entity) bool {
	unit, ok := Units.Get(v, e)
	return ok && unit.Owner == seat
}
