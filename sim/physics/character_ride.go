package physics

import (
	"github.com/retick/retick/sim/physics/internal/geom"
)

// carry returns how far a point that is fixed to a body goes in this step.
func (w *walker) carry(r *record, point geom.Vec) geom.Vec {
	by, turn := w.nextMove(r)
	if turn.IsZero() {
		return by
	}
	arm := point.Add(w.self.body.origin).Sub(r.Center)
	return by.Add(arm.Turned(geom.Rotation(turn)).Sub(arm))
}

// groundMove returns how far the ground takes the character in this step.
func (w *walker) groundMove() geom.Vec {
	// The character stays upright, so it follows the point of its core that is nearest the ground.
	// A round foot would otherwise creep along a platform that tilts.
	g := w.ground
	belt := w.perStep(g.normal.Perp().Times(-int64(g.surfaceSpeed)))
	if g.body.kind == StaticKind {
		return belt
	}
	near := w.aim(g.obstacle, w.at, geom.Vec{}).Near
	return w.carry(g.body, near.At.Add(near.Normal.Times(near.Gap+w.hull.Radius))).Add(belt)
}

func (w *walker) groundVelocity() geom.Vec {
	by, rate := w.groundMove(), int64(w.f.TickRate())
	return geom.Point(boundedVelocity(geom.Vec{X: by.X * rate, Y: by.Y * rate}.Metres()))
}

// ride puts the obstacles where the step will leave them, and the character where they will take it.
// It returns the velocity of the ground.
//
// Of dynamic bodies it moves only the ground. To count on another's moving out of the way would be
// to push it with unlimited force.
func (w *walker) ride() (velocity geom.Vec) {
	var by geom.Vec
	var ground *record
	w.shoves = w.shoves[:0]
	if w.ground.found() {
		by, velocity, ground = w.groundMove(), w.groundVelocity(), w.ground.body
		w.shoves = append(w.shoves, shove{w.ground.normal, by.Along(w.ground.normal)})
	}
	for i := range w.obstacles {
		o := &w.obstacles[i]
		if r := o.body; r.kind == KinematicKind || r == ground {
			if shift, turn := w.nextMove(r); shift != (geom.Vec{}) || !turn.IsZero() {
				near := w.aim(o, w.at, geom.Vec{}).Near
				if o.travel = w.carry(r, near.At); r != ground {
					by = w.shoved(o, by)
				}
				rotation := geom.Rotation(angles.clamp(r.angle).Add(turn))
				o.place(r.Center.Add(shift).Sub(r.pivot.Turned(rotation)).Sub(w.self.body.origin), rotation)
				o.ignored = true
			}
		}
	}
	from := w.at
	w.slide(by, nil)
	for i := range w.obstacles {
		w.obstacles[i].ignored = false
	}
	w.Crushed = !w.clear()
	for _, s := range w.shoves { // what is fast enough passes right through
		w.Crushed = w.Crushed || w.at.Sub(from).Along(s.normal) < s.distance-w.self.inner
	}
	if w.ground.found() {
		w.ground.at = w.ground.at.Add(w.at.Sub(from))
	}
	return velocity
}

// A shove is how far along a normal the character must go to keep ahead of an obstacle.
type shove struct {
	normal   geom.Vec
	distance int64
}

// shoved returns a move, with what an obstacle adds by running into the character.
func (w *walker) shoved(o *obstacle, by geom.Vec) geom.Vec {
	relative := by.Sub(o.travel)
	hit := w.meet(o, w.at, relative)
	if !hit.found() || w.Drop && o.shape.OneWay {
		return by
	}
	more := -relative.Times(geom.One - hit.t).Along(hit.normal)
	// Its own speed does not come on top: it keeps ahead by that, or is caught up with.
	if own := w.stride().Along(hit.normal); own > more {
		w.spent = w.spent.Add(hit.normal.Times(more))
	} else if own > 0 {
		w.velocity = w.velocity.Sub(hit.normal.Times(w.velocity.Along(hit.normal)))
	}
	by = by.Add(hit.normal.Times(more))
	w.shoves = append(w.shoves, shove{hit.normal, by.Along(hit.normal)})
	return by
}

// deepest returns the obstacle that is furthest into the character's skin, if any, and the gap to it.
func (w *walker) deepest() (deepest touch, least int64) {
	least, room := skin-2*hair, w.room(geom.Vec{})
	for i := range w.obstacles {
		o := &w.obstacles[i]
		if !o.bounds.Overlaps(room) {
			continue
		}
		s := w.aim(o, w.at, geom.Vec{})
		gap, normal := s.Near.Gap, s.Near.Normal
		if o.hull.Link && gap <= 0 {
			var m geom.Manifold
			if !m.Collide(&o.hull, &s.Placed) {
				continue
			}
			gap, normal = m.Points[m.Deepest()].Gap, m.Normal
		}
		switch {
		case gap >= least, !o.hull.Shows(normal):
		case o.shape.OneWay && (gap < -geom.Slop || !o.faces(normal) || w.Drop || !w.ground.found() && w.velocity.Dot(w.up) > 0):
		case o.body.kind == DynamicKind && !w.walkable(normal): // the step pushes that out instead
		default:
			deepest, least = touch{obstacle: o, normal: normal}, gap
		}
	}
	return deepest, least
}

// clear takes the character out of what it is in, but never into anything else. It reports whether
// that worked.
func (w *walker) clear() bool {
	const mostPushes = 8
	for range mostPushes {
		hit, gap := w.deepest()
		if !hit.found() {
			return true
		}
		by := hit.normal.Times(skin - gap)
		if w.walkable(hit.normal) { // straight up, or it would creep downhill
			by = w.up.Times((skin - gap) * geom.One / hit.normal.Along(w.up))
		}
		from := w.at
		hit.ignored = true
		w.slide(by, nil)
		hit.ignored = false
		if w.at == from {
			break
		}
	}
	_, gap := w.deepest()
	return gap > -geom.Slop
}

// escape frees a character that starts inside things. Where they push it to and fro, as the tiles of
// a floor do, it takes the shortest straight way out.
func (w *walker) escape() {
	if w.clear() {
		return
	}
	start, best, shortest := w.at, w.at, int64(1)<<62
	for _, direction := range [...]geom.Vec{{Y: geom.One}, {X: geom.One}, {X: -geom.One}, {Y: -geom.One}} {
		w.at = start
		w.advance(direction.Times(w.size))
		if _, gap := w.deepest(); gap <= 0 {
			continue
		}
		if w.advance(start.Sub(w.at)); w.at.Sub(start).Span() < shortest {
			best, shortest = w.at, w.at.Sub(start).Span()
		}
	}
	w.at = best
}
