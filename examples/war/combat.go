package war

import (
	"time"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

const (
	reloadTime  = time.Second
	leastDamage = 4
	mostDamage  = 8
	lookEvery   = 4 // steps between a unit's searches for an enemy
)

var reach = fixed.Int(5) // of a shot, in metres

// aim keeps each unit's target while it is in range, and otherwise looks for the nearest enemy.
func aim(f *sim.Frame) {
	for e, unit := range Units.Edit(f) {
		if goal, _ := Goals.Get(f, e); goal.Forced {
			unit.Target = sim.Entity{}
			continue
		}
		target, alive := Units.Get(f, unit.Target)
		if alive && target.Pos.Sub(unit.Pos).LenSq().LessEq(reach.Mul(reach)) {
			continue
		}
		if !unit.Target.IsNull() || (f.Frame()+e.Index())%lookEvery == 0 {
			enemy, _ := nearby.Nearest(f, unit.Pos, reach, func(s sighting) bool { return s.owner != unit.Owner })
			unit.Target = enemy.Value.unit
		}
	}
}

// shoot fires every gun that is loaded and aimed. The dying fire too, so no seat shoots first.
func shoot(f *sim.Frame) {
	for _, unit := range Units.Edit(f) {
		if target := Units.Mut(f, unit.Target); target != nil && !unit.Reload.Active(f) {
			damage := leastDamage + f.Rand().IntN(mostDamage-leastDamage+1)
			target.Health = max(target.Health-int16(damage), 0)
			unit.Reload.Start(f, sim.Steps(f, reloadTime))
		}
	}
}

func bury(f *sim.Frame) {
	for e, unit := range Units.All(f) {
		if unit.Health <= 0 {
			census := Armies.Mut(f)
			census.Alive[unit.Owner]--
			census.Fallen[unit.Owner]++
			Deaths.Emit(f, Death{Unit: e, Owner: unit.Owner, At: unit.Pos})
			f.Despawn(e)
		}
	}
}
