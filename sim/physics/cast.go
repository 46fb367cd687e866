package physics

import (
	"iter"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// Ray returns the first shape on the line from one point to another. A tie goes to the lower
// index. A ray passes over a shape that it starts in, and through the open side of a chain or
// a one-way shape.
func (s *Space) Ray(v sim.View, from, to fixed.Vec, filter Filter) (Hit, bool) {
	return s.first(v, &cast{hull: dot(geom.Vec{}), filter: filter, ray: true}, from, to)
}

// RayAll yields all the shapes that Ray could hit, the nearest first.
func (s *Space) RayAll(v sim.View, from, to fixed.Vec, filter Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { s.rayAll(v, from, to, filter, yield) }
}

func (s *Space) rayAll(v sim.View, from, to fixed.Vec, filter Filter, yield func(Hit) bool) {
	sc := s.scene.Get(v)
	mark := len(sc.hits)
	sc.cast(v, &cast{hull: dot(geom.Vec{}), filter: filter, ray: true, all: true}, from, to)
	sc.yieldHits(mark, byDistance, yield)
}

// Cast is like Ray, for a shape that moves without turning. One that it already touches is
// hit, at no distance, if the move goes further into it. It panics as Overlapping does.
func (s *Space) Cast(v sim.View, shape Shape, from, to fixed.Vec, filter Filter) (Hit, bool) {
	c := cast{filter: filter}
	probe(&c.hull, &shape, geom.Vec{})
	return s.first(v, &c, from, to)
}

func (s *Space) first(v sim.View, c *cast, from, to fixed.Vec) (hit Hit, found bool) {
	sc := s.scene.Get(v)
	mark := len(sc.hits)
	sc.cast(v, c, from, to)
	if found = len(sc.hits) > mark; found {
		hit = slices.MinFunc(sc.hits[mark:], byDistance)
	}
	sc.hits = sc.hits[:mark]
	return hit, found
}

// A cast is a hull, about the origin, that is to be moved through the scene.
type cast struct {
	hull   geom.Hull
	filter Filter
	ray    bool
	all    bool  // it goes on past the first hit
	gap    int64 // that counts as a hit
}

// legLength is the most of a cast that is swept at once, which keeps its numbers narrow.
const legLength = 512

// cast stacks hits, among which is the first.
func (sc *scene) cast(v sim.View, c *cast, from, to fixed.Vec) {
	from, to, skipped, inside := clipToWorld(from, to)
	length := from.Dist(to)
	if !inside || length.IsZero() {
		return
	}
	mark, legs := len(sc.hits), length.Int()/legLength+1
	start, whole := geom.Point(from), geom.Point(to).Sub(geom.Point(from))
	along := func(leg int) geom.Vec {
		return start.Add(geom.Vec{X: whole.X * int64(leg) / int64(legs), Y: whole.Y * int64(leg) / int64(legs)})
	}
	for leg := 0; leg < legs && (c.all || len(sc.hits) == mark); leg++ {
		earlier, behind := len(sc.hits), skipped.Add(length.DivInt(legs).MulInt(leg))
		sc.sweep(v, c, geom.Path{From: along(leg), By: along(leg + 1).Sub(along(leg))}, behind)
		// A shape at the very end of one leg is at the start of the next.
		kept := slices.DeleteFunc(sc.hits[earlier:], func(hit Hit) bool {
			return slices.ContainsFunc(sc.hits[mark:earlier], func(old Hit) bool { return old.Shape == hit.Shape })
		})
		sc.hits = sc.hits[:earlier+len(kept)]
	}
}

// sweep stacks the hits on one leg of a cast, which has a distance behind it.
func (sc *scene) sweep(v sim.View, c *cast, path geom.Path, behind fixed.Num) {
	s := &sc.sweeper
	sc.probe = c.hull
	s.Path, s.Local = path, &sc.probe
	s.Place(&s.Placed, s.Local, 0)
	beam := broad.NewBeam(boxAround(&s.Placed).Grown(max(c.gap, 0)), path.By)
	_, length := path.By.Unit()
	first := int64(geom.One)
	sc.index.Along(&beam, func(id int32) {
		obstacle := sc.shapes.at[id]
		if !beam.Meets(obstacle.box) || !c.filter.passes(v, obstacle) {
			return
		}
		s.Obstacle = &obstacle.world
		s.Start()
		if c.ray && s.Near.Gap < 0 || !s.Until(c.gap) || s.By.Dot(s.Near.Normal) >= 0 || !obstacle.stops(s) {
			return
		}
		sc.hits = append(sc.hits, hitOn(obstacle, s.Near, behind.Add(geom.Metres(geom.Round(length*s.T)))))
		if !c.all && s.T < first {
			first = s.T
			beam.Shorten(path.By.Times(first))
		}
	})
}

// stops reports whether a shape is solid where a sweep has met it.
func (c *collider) stops(s *geom.Sweep) bool {
	if c.shape.OneWay && s.Near.Gap < -2*geom.Slop {
		return false
	}
	front := c.world.Corners[0]
	return c.faces(s.Near.Normal) && (!c.world.Link || s.Near.Normal.Dot(front.Normal) >= 0)
}

// clipToWorld returns the part of a line that is where shapes can be, and how much of the line
// comes before that.
func clipToWorld(from, to fixed.Vec) (start, end fixed.Vec, skipped fixed.Num, inside bool) {
	const edge = MaxPosition + 2*MaxReach
	world := fixed.Box{Min: fixed.V(-edge, -edge), Max: fixed.V(edge, edge)}
	if world.Contains(from) && world.Contains(to) {
		return from, to, skipped, true
	}
	// Quarters, since the whole of such a line may not fit a Num.
	origin, whole := from.DivInt(4), to.DivInt(4).Sub(from.DivInt(4))
	direction := whole.Normalize()
	enter, leave := fixed.Num{}, whole.Len()
	for _, axis := range [2][2]fixed.Num{{origin.X, direction.X}, {origin.Y, direction.Y}} {
		at, rate := axis[0].MulInt(axis[1].Sign()), axis[1].Abs()
		if rate.IsZero() {
			if axis[0].Abs().Greater(fixed.Int(edge / 4)) {
				return start, end, skipped, false
			}
			continue
		}
		enter = enter.Max(solver.Quotient(fixed.Int(-edge/4).Sub(at), rate))
		leave = leave.Min(solver.Quotient(fixed.Int(edge/4).Sub(at), rate))
	}
	if enter.GreaterEq(leave) {
		return start, end, skipped, false
	}
	point := func(distance fixed.Num) fixed.Vec {
		return world.Clamp(product(origin.Add(direction.Scale(distance)), fixed.Int(4)))
	}
	if start = from; enter.Sign() > 0 {
		start = point(enter)
	}
	return start, point(leave), solver.Product(enter, fixed.Int(4)), true
}
