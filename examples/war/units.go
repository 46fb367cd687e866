package war

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/grid"
)

// FullHealth is the health of a new unit.
const FullHealth = 100

// A Unit is one soldier.
type Unit struct {
	Pos    fixed.Vec
	Target sim.Entity // the enemy that it shoots at, or null
	Reload sim.Timer
	Health int16
	Owner  sim.Seat
}

// A Census counts each seat's units.
type Census struct{ Alive, Fallen [MaxArmies]int32 }

var (
	speed   = fixed.Int(4)      // in metres a second
	spacing = fixed.Must("0.8") // that units keep, in metres
	shove   = fixed.Must("0.2") // the most that a crowd moves a unit in a step
)

var marching = sim.Join2(Units.Write(), Goals.Read())

// A sighting is a unit where it stood as the step began.
type sighting struct {
	unit  sim.Entity
	owner sim.Seat
}

var nearby = grid.Declare[sighting](rules, fixed.Int(2))

func survey(f *sim.Frame) {
	for e, unit := range Units.All(f) {
		nearby.Add(f, unit.Pos, sighting{e, unit.Owner})
	}
}

func armySize(v sim.View) int32 { return Choices.Get(v).Units / int32(v.Seats()) }

// deploy puts each army on the tiles nearest to its camp.
func deploy(f *sim.Frame) {
	terrain := Map.Get(f)
	slack := fixed.Must("0.3")
	for seat := range f.Seats() {
		_, ground := flood(terrain, terrain.Camps[seat])
		for i := range int(armySize(f)) {
			offset := fixed.Vec{X: f.Rand().Between(slack.Neg(), slack), Y: f.Rand().Between(slack.Neg(), slack)}
			pos := ground[i%len(ground)].center().Add(offset)
			Units.Set(f, f.Spawn(), Unit{Pos: pos, Health: FullHealth, Owner: seat})
		}
		Armies.Mut(f).Alive[seat] = armySize(f)
	}
}

// walk moves each unit that has a goal along its route, unless it is fighting.
func walk(f *sim.Frame) {
	terrain := Map.Get(f)
	stride := speed.Mul(f.Dt())
	for e, row := range marching.All(f) {
		unit, goal := row.A, row.B
		if !unit.Target.IsNull() {
			continue
		}
		way, here := routes.Get(f, goal.Tile), TileAt(unit.Pos)
		if way.left(terrain, here) <= int(goal.Slack) {
			Goals.Remove(f, e)
			continue
		}
		heading := way.next(terrain, here).center().Sub(here.center()).Normalize()
		unit.slide(terrain, heading.Scale(stride))
	}
}

// jostle moves apart the units that stand too close.
func jostle(f *sim.Frame) {
	terrain := Map.Get(f)
	for e, unit := range Units.Edit(f) {
		var push fixed.Vec
		for other := range nearby.Within(f, unit.Pos, spacing) {
			if other.Value.unit != e {
				away := unit.Pos.Sub(other.Pos)
				push = push.Add(away.Scale(spacing.Mul(spacing).Sub(away.LenSq())))
			}
		}
		unit.slide(terrain, push.ClampLen(shove))
	}
}

// slide moves a unit along each axis on which no rock is in the way.
func (u *Unit) slide(t *Terrain, by fixed.Vec) {
	for _, part := range [2]fixed.Vec{{X: by.X}, {Y: by.Y}} {
		if to := u.Pos.Add(part); t.Open(TileAt(to)) {
			u.Pos = to
		}
	}
}
