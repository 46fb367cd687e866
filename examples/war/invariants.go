package war

import (
	"fmt"

	"github.com/retick/retick/sim"
)

func unitsAreSound(v sim.View) error {
	terrain := Map.Get(v)
	for e, unit := range Units.All(v) {
		if !terrain.bounds().Contains(unit.Pos) || !terrain.Open(TileAt(unit.Pos)) {
			return fmt.Errorf("unit %v is at %v, off open ground", e, unit.Pos)
		}
		if unit.Health < 1 || unit.Health > FullHealth {
			return fmt.Errorf("unit %v has a health of %d", e, unit.Health)
		}
		if owns(v, unit.Owner, unit.Target) {
			return fmt.Errorf("unit %v aims at %v, of its own army", e, unit.Target)
		}
	}
	return nil
}

func censusIsTrue(v sim.View) error {
	var alive [MaxArmies]int32
	for _, unit := range Units.All(v) {
		alive[unit.Owner]++
	}
	census := Armies.Get(v)
	for seat := range v.Seats() {
		if census.Alive[seat] != alive[seat] || alive[seat]+census.Fallen[seat] != armySize(v) {
			return fmt.Errorf("seat %d has %d of %d units, but the census says %d alive and %d fallen",
				seat, alive[seat], armySize(v), census.Alive[seat], census.Fallen[seat])
		}
	}
	return nil
}
