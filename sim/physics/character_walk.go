package physics

import (
	"cmp"

	"github.com/retick/retick/sim/physics/internal/geom"
)

// land puts the character on the ground if there is some within a depth, and reports whether there is.
func (w *walker) land(depth int64) bool {
	down := w.up.Times(-depth)
	hit := w.probe(down)
	from := w.at
	w.at, w.ground = w.at.Add(down.Times(hit.t)), touch{}
	if hit.found() && (w.footing(&hit) || w.wedged(&hit)) {
		w.ground = hit
		return true
	}
	w.at = from
	return false
}

// wedged reports whether a character that has come down on a steep slope can slide no further:
// it is at the foot of that, or between two. If so it makes the touch one that it can stand on.
func (w *walker) wedged(hit *touch) bool {
	downhill, _ := along(w.up.Neg(), hit.normal).Unit()
	other := w.probe(downhill.Times(skin / 8))
	switch {
	case !other.found():
		return false
	case w.footing(&other):
		*hit = other
	case hit.normal.Along(w.right)*other.normal.Along(w.right) < 0:
		hit.normal = w.up
	default:
		return false
	}
	return true
}

// walk takes a character some way to the right along the ground, and keeps it on that unless it ends.
func (w *walker) walk(whole int64) {
	const mostTurns = 16
	w.velocity = w.right.Times(w.velocity.Along(w.right))
	left, normal := whole, w.ground.normal
	for turn := 0; turn < mostTurns && geom.Abs(left) > hair; turn++ {
		climb := -left * normal.Along(w.right) / normal.Along(w.up)
		hit, rest := w.advance(w.right.Times(left).Add(w.up.Times(climb)))
		if !hit.found() {
			break
		}
		switch left = rest.Along(w.right); {
		case w.walkable(hit.normal):
			w.ground, normal = hit, hit.normal
			w.encounter(hit)
		case climb != 0 && hit.normal.Along(w.right)*left >= 0:
			normal = w.up // the slope has ended, under a roof
		case left != 0:
			var climbed bool
			if left, climbed = w.stepUp(left); !climbed {
				w.bump(hit, geom.Vec{})
				left = 0
			}
			normal = w.ground.normal
		}
	}
	// It may have run on upward past a crest, and the far side may fall away as steeply.
	w.settle(w.stepHeight + 2*w.rise(geom.Abs(whole)) + 2*skin)
}

// settle lands a character that has walked, unless the ground is a long way down from where it last
// touched: a round one rolls some way over an edge before it leaves.
func (w *walker) settle(depth int64) {
	from, before := w.at, w.ground
	if w.land(depth) && w.ground.normal == before.normal &&
		before.at.Sub(w.ground.at).Along(before.normal) > w.stepHeight+skin && from.Sub(w.at).Along(w.up) > skin {
		w.at, w.ground = from, touch{}
	}
}

// stepUp tries to go over what is in the way, and returns how much of a distance is then left.
func (w *walker) stepUp(left int64) (stillLeft int64, climbed bool) {
	from, before := w.at, w.ground
	// Its feet may be below the ground that it touches, if that is an edge.
	height := w.stepHeight + max(before.at.Sub(from).Along(w.up)-w.hull.Lowest(geom.Vec{}, w.up)+skin, 0) + 2*graze
	w.advance(w.up.Times(height))
	risen := w.at.Sub(from).Along(w.up)
	// Its stride is short enough to end on this step, and long enough to get over the edge.
	side := int64(cmp.Compare(left, 0))
	stride := side * max(min(side*left, w.size/8), w.hull.Radius/1024, 2*graze)
	_, rest := w.advance(w.right.Times(stride))
	gone := side * (stride - rest.Along(w.right))
	if gone > graze && w.land(risen+skin) && w.ground.at.Sub(before.at).Along(w.up) <= w.stepHeight+graze {
		return side * max(side*left-gone, 0), true
	}
	w.at, w.ground = from, before
	return left, false
}

// fall moves a character that is in the air, or leaving the ground.
func (w *walker) fall() {
	w.ground = touch{}
	rising, start := w.velocity.Along(w.up) > 0, w.at
	by := w.stride()
	w.slide(by, func(hit touch) bool {
		if stand := hit; (!rising || w.walkable(hit.normal)) && w.footing(&stand) {
			w.ground = stand
			w.encounter(stand)
			return false
		}
		w.bump(hit, w.deflect(w.velocity, hit.normal))
		return true
	})
	if w.ground.found() {
		// It walks for the rest of the step, so that landing costs it no ground.
		across := w.stride().Along(w.right)
		if left := across - w.at.Sub(start).Along(w.right); left*across > 0 && across == by.Along(w.right) {
			w.walk(left)
		}
	} else if !rising {
		w.land(skin / 4)
	}
}

// deflect returns what a surface leaves of a move through the air. A slope that is too steep to
// stand on takes only from its level part, so that no push against it can climb it or cling to it.
func (w *walker) deflect(v, normal geom.Vec) geom.Vec {
	into, upward, outward := -v.Along(normal), normal.Along(w.up), normal.Along(w.right)
	switch {
	case into <= 0 || upward <= 0:
	case geom.Abs(outward) >= geom.One/2:
		return v.Add(w.right.Times(into * geom.One / outward))
	case v.Along(w.right)*outward < 0: // so gentle a slope would fling it aside
		v = w.up.Times(v.Along(w.up))
	}
	return along(v, normal)
}

// bump notes a wall or a ceiling, which leaves the character a velocity unless it gives way.
func (w *walker) bump(hit touch, left geom.Vec) {
	if w.walkable(hit.normal.Neg()) {
		w.Ceiling = hit.body.entity
	} else {
		w.Wall, w.WallNormal = hit.body.entity, hit.normal.Normal()
	}
	w.encounter(hit)
	direction, lost := w.velocity.Sub(left).Unit()
	w.velocity = left.Add(direction.Times(w.push(hit, direction, min(w.velocity.Along(direction), lost))))
}
