package physics

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

const (
	// skin is the room that a character keeps around itself. Seams and rounding stay within it.
	skin = 2 * geom.Slop
	// graze is how far into the skin a corner may pass unnoticed.
	graze = skin / 256
	// hair is more than rounding adds to a move.
	hair = 4
	// lookout is the speed of the fastest wall that a character sees coming.
	lookout = 50 * geom.Metre
)

// An obstacle is a shape near a character.
type obstacle struct {
	*collider
	hull    geom.Hull
	bounds  broad.Box
	travel  geom.Vec // in this step, of its part nearest to the character
	ignored bool
}

// A touch is where a character meets an obstacle.
type touch struct {
	*obstacle
	t          int64 // the fraction of a move that it took
	at, normal geom.Vec
}

func (t touch) found() bool { return t.obstacle != nil }

// gather lists the shapes that the character can reach in this step, by index.
func (w *walker) gather() {
	stride := w.stride().Span()
	reach := stride + w.rise(stride) + w.stepHeight + max(w.size, lookout/int64(w.f.TickRate())) + 4*skin
	if r := w.sc.liveBody(w.f, w.Ground); r != nil && r.kind != StaticKind {
		by, turn := w.nextMove(r)
		reach += by.Span() + swing(turn, geom.Length(r.rim)) // its extent would count shapes that are dead
	}
	if c := w.sc.liveShape(w.f, w.GroundShape); c != nil {
		reach += geom.Abs(int64(c.surfaceSpeed)) / int64(w.f.TickRate())
	}
	w.sc.found = w.sc.near(w.sc.found[:0], w.self.box.Grown(min(reach, MaxReach*geom.Metre)))
	slices.Sort(w.sc.found)

	w.obstacles = w.obstacles[:0]
	for _, id := range w.sc.found {
		c := w.sc.shapes.at[id]
		if c.sensor || c.filtersOut(w.self) || !c.alive(w.f) || w.space.tied(w.f, w.self.body, c.body) {
			continue
		}
		w.obstacles = append(w.obstacles, obstacle{collider: c})
		w.obstacles[len(w.obstacles)-1].place(c.body.origin.Sub(w.self.body.origin), c.body.rotation)
	}
}

func (o *obstacle) place(origin, rotation geom.Vec) {
	o.hull.Place(&o.local, origin, rotation)
	o.bounds = boxAround(&o.hull)
}

// nextMove returns how far a body's centre will go in this step, and how far it will turn. For a
// dynamic one that is a guess.
func (w *walker) nextMove(r *record) (by geom.Vec, turn fixed.Num) {
	if r.kind == StaticKind || !r.awake {
		return by, turn
	}
	b, _ := w.space.bodies.Get(w.f, r.entity)
	most := geom.Metres(int64(r.maxTurn)).Mul(r.turning)
	from := positions.clampVec(b.position)
	to := positions.clampVec(from.Add(boundedVelocity(b.Velocity).Scale(w.f.Dt())))
	return geom.Point(to).Sub(geom.Point(from)), b.Spin.Clamp(most.Neg(), most).Mul(w.f.Dt())
}

// room returns a box that holds the character, and its skin, all along a move.
func (w *walker) room(by geom.Vec) broad.Box {
	low, high := w.hull.Bounds()
	return broad.Around(low.Add(w.at), high.Add(w.at), skin).Swept(by)
}

// aim starts a sweep toward an obstacle.
func (w *walker) aim(o *obstacle, from, by geom.Vec) *geom.Sweep {
	s := &w.sweep
	s.Path, s.Local, s.Obstacle = geom.Path{From: from, By: by}, &w.hull, &o.hull
	s.Start()
	return s
}

// meet returns where a move brings the character's skin up against an obstacle, if it does.
func (w *walker) meet(o *obstacle, from, by geom.Vec) touch {
	s := w.aim(o, from, by)
	if o.shape.OneWay && s.Near.Gap < -geom.Slop || !s.Until(skin) || s.Closing() <= hair {
		return touch{}
	}
	hit := touch{o, s.T, s.Near.At, s.Near.Normal}
	// The next tile of a floor comes as near as this one, but no nearer.
	if !o.faces(hit.normal) || !o.hull.Shows(hit.normal) || !s.Until(min(s.Near.Gap, skin)-graze) {
		return touch{}
	}
	return hit
}

// probe returns the first obstacle on a move, or none and the whole of the move.
func (w *walker) probe(by geom.Vec) touch {
	first, room := touch{t: geom.One}, w.room(by)
	if by == (geom.Vec{}) {
		return first
	}
	for i := range w.obstacles {
		if o := &w.obstacles[i]; !o.ignored && o.bounds.Overlaps(room) {
			// Of two at once, the one that is met more squarely says more.
			if hit := w.meet(o, w.at, by); hit.found() &&
				(!first.found() || hit.t < first.t || hit.t == first.t && by.Dot(hit.normal) < by.Dot(first.normal)) {
				first = hit
			}
		}
	}
	return first
}

// advance makes as much of a move as it can, and returns what stopped it and the rest of the move.
func (w *walker) advance(by geom.Vec) (hit touch, rest geom.Vec) {
	hit = w.probe(by)
	done := by.Times(hit.t)
	w.at = w.at.Add(done)
	return hit, by.Sub(done)
}

// slide makes a move, and turns it along whatever it meets. If met is set, the move is the
// character's own through the air, and met says whether it goes on.
func (w *walker) slide(by geom.Vec, met func(touch) (goOn bool)) {
	const mostTurns = 6
	deflect := along
	if met != nil {
		deflect = w.deflect
	}
	wish, last := by, geom.Vec{}
	for range mostTurns {
		hit, rest := w.advance(by)
		// In a corner, each side would send it back into the other.
		if !hit.found() || met != nil && !met(hit) || deflect(wish, hit.normal).Along(last) < -hair {
			return
		}
		by, last = deflect(rest, hit.normal), hit.normal
	}
}

// along returns v without the part that goes into a surface.
func along(v, normal geom.Vec) geom.Vec { return v.Sub(normal.Times(min(v.Along(normal), 0))) }

// rise returns how far the steepest ground climbs over a distance.
func (w *walker) rise(distance int64) int64 { return distance * geom.One / w.level }

func (w *walker) walkable(normal geom.Vec) bool { return normal.Along(w.up) >= w.level }

// footing reports whether the character can stand where it has touched, and if so gives the touch
// the normal of the ground. On the edge of a step, that is not the one that it touched.
func (w *walker) footing(hit *touch) bool {
	const inset, window = skin / 8, 4 * skin
	upward := hit.normal.Along(w.up)
	if upward < geom.One/32 {
		return false
	}
	if hit.at.Sub(w.at).Along(w.up)-w.hull.Lowest(geom.Vec{}, w.up) <= w.stepHeight {
		// Look down on the spot just past the touch. Any shape may cover it.
		inward := w.right.Times(inset)
		if hit.normal.Dot(w.right) > 0 {
			inward = inward.Neg()
		}
		line := geom.LineOf(hit.at.Add(inward), w.up.Times(-geom.Metre))
		top, spot := geom.Entry{Distance: window}, broad.Around(line.From, line.From, window)
		for i := range w.obstacles {
			if o := &w.obstacles[i]; !o.ignored && o.bounds.Overlaps(spot) {
				if entry, met := line.Enter(&o.hull); met && entry.Distance > -window && entry.Distance < top.Distance {
					top = entry
				}
			}
		}
		if top.Normal.Along(w.up) > upward && w.walkable(top.Normal) {
			hit.normal = top.Normal
		}
	}
	return w.walkable(hit.normal)
}
