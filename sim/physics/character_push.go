package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

var characterMasses = span{most: masses.most}

// push strikes a dynamic body toward a speed in a direction, as hard as the character can, and
// returns the speed at which that can follow it.
//
// What comes of a jump is shared by mass, as in any collision. The rest is bounded by Strength:
// a game renews the pace in every step, so the momentum of that would be a force without limit.
func (w *walker) push(hit touch, direction geom.Vec, speed int64) int64 {
	r := hit.body
	if r.kind != DynamicKind || w.Strength.Sign() <= 0 || speed <= 0 {
		return 0
	}
	b := w.space.Mut(w.f, r.entity)
	velocity, mass := boundedVelocity(b.Velocity), fixed.FromRaw(r.Mass)
	relative := geom.Point(velocity).Sub(w.carried)
	had := relative.Along(direction)
	// It did not yield to the last push, so more than its own mass is behind it.
	stuck := had < sleepSpeed && (r.entity == w.lastWall || r.entity == w.lastCeiling)

	lacking, gain := max(speed-had, 0), int64(0)
	if upward := direction.Along(w.up); upward > 0 && w.velocity.Along(w.up) > 0 {
		jump := min(max(w.velocity.Sub(relative).Along(w.up)*upward/geom.One, 0), lacking)
		lacking -= jump
		if !stuck {
			// It waits out this step behind the body. Were gravity to count meanwhile, a jump would
			// lose more height the longer the step.
			waited := w.up.Times(w.pull).Times(geom.One - hit.t).Along(direction)
			own := characterMasses.clamp(w.Mass)
			gain = geom.Length(geom.Metres(jump + waited).Mul(own.Div(own.Add(mass))))
			speed += waited
		}
	}
	gain += min(lacking, geom.Length(solver.Quotient(w.Strength.Mul(w.f.Dt()), mass)))
	b.Velocity = velocity.Add(direction.Times(gain).Metres())
	return min(max(had+gain, 0), speed)
}

// allowForRebounds puts each dynamic shape in the character's way where it will be once it is out
// of the walls. A long step may drive it well into one, and a character that followed would pin it there.
func (w *walker) allowForRebounds() {
	stride := w.stride()
	room := w.room(stride)
	for i := range w.obstacles {
		o := &w.obstacles[i]
		if o.body.kind != DynamicKind || o.travel != (geom.Vec{}) || !o.bounds.Overlaps(room) {
			continue
		}
		var back geom.Vec
		deepest := int64(geom.Slop)
		for j := range w.obstacles {
			var m geom.Manifold
			wall := &w.obstacles[j]
			if wall.body.kind == DynamicKind || wall.shape.OneWay || !wall.bounds.Overlaps(o.bounds) || !wall.meets(o.collider) ||
				!m.Collide(&wall.hull, &o.hull) || w.walkable(m.Normal) || stride.Along(m.Normal) >= 0 || w.space.tied(w.f, wall.body, o.body) {
				continue
			}
			if depth := -m.Points[m.Deepest()].Gap; depth > deepest {
				back, deepest = m.Normal.Times(depth), depth
			}
		}
		if back != (geom.Vec{}) {
			o.place(o.body.origin.Sub(w.self.body.origin).Add(back), o.body.rotation)
		}
	}
}
