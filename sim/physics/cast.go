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
	sc := s.scene.Get(v)
	sc.cast(v, &cast{filter: filter}, from, to)
	return sc.takeNearest()
}

// RayAll yields all the shapes that Ray could hit, the nearest first.
func (s *Space) RayAll(v sim.View, from, to fixed.Vec, filter Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { s.rayAll(v, from, to, filter, yield) }
}

func (s *Space) rayAll(v sim.View, from, to fixed.Vec, filter Filter, yield func(Hit) bool) {
	sc := s.scene.Get(v)
	sc.cast(v, &cast{filter: filter, all: true}, from, to)
	sc.yieldHits(byDistance, yield)
}

// Cast is like Ray, for a shape that moves without turning. One that it already touches is
// hit, at no distance, if the move goes further into it. It panics as Overlapping does.
func (s *Space) Cast(v sim.View, shape Shape, from, to fixed.Vec, filter Filter) (Hit, bool) {
	sc := s.scene.Get(v)
	probe(&sc.probe, &shape)
	sc.cast(v, &cast{filter: filter, solid: true}, from, to)
	return sc.takeNearest()
}

// A cast is a point, or the scene's probe, on its way through the scene. It goes in legs, which
// keeps its numbers narrow.
type cast struct {
	filter Filter
	solid  bool // it is the probe
	all    bool // it goes on past the first hit

	leg    geom.Line
	behind int64 // the length of the earlier legs
}

const legLength = 512 * geom.Metre

// cast adds hits, among which is the first.
func (sc *scene) cast(v sim.View, c *cast, from, to fixed.Vec) {
	from, to, skipped, inside := clipToWorld(from, to)
	start, whole := geom.Point(from), geom.Point(to).Sub(geom.Point(from))
	if !inside || whole == (geom.Vec{}) {
		return
	}
	legs, length := whole.Span()/legLength+1, int64(0)
	if legs > 1 {
		length = geom.Length(whole.Metres().Len())
	}
	for leg, at := int64(0), start; leg < legs && (c.all || len(sc.hits) == 0); leg++ {
		next := start.Add(geom.Vec{X: whole.X * (leg + 1) / legs, Y: whole.Y * (leg + 1) / legs})
		c.leg, c.behind, at = geom.LineOf(at, next.Sub(at)), length*leg/legs, next
		sc.followLeg(v, c)
	}
	if legs > 1 && c.all { // more than one leg may have met a shape
		slices.SortStableFunc(sc.hits, byShape)
		sc.hits = slices.CompactFunc(sc.hits, func(a, b Hit) bool { return a.Shape == b.Shape })
	}
	if !skipped.IsZero() {
		for i := range sc.hits {
			sc.hits[i].Distance = sc.hits[i].Distance.Min(fixed.MaxNum().Sub(skipped)).Add(skipped)
		}
	}
}

func (sc *scene) followLeg(v sim.View, c *cast) {
	var low, high geom.Vec
	if c.solid {
		low, high = sc.probe.Bounds()
		sc.sweeper.Path, sc.sweeper.Local = geom.Path{From: c.leg.From, By: c.leg.By}, &sc.probe
	}
	beam := broad.NewBeam(broad.Around(low.Add(c.leg.From), high.Add(c.leg.From), 0), c.leg.By)
	limit := c.leg.Length
	sc.index.Along(&beam, func(id int32) {
		obstacle := sc.shapes.at[id]
		if !beam.Meets(obstacle.box) {
			return
		}
		var entry geom.Entry
		var met bool
		if c.solid {
			entry, met = c.bump(&sc.sweeper, obstacle)
		} else {
			entry, met = c.pierce(obstacle)
		}
		if !met || entry.Distance > limit || !obstacle.faces(entry.Normal) || !c.filter.passes(v, obstacle) {
			return
		}
		sc.hits = append(sc.hits, hitOn(obstacle, entry.At, entry.Normal, max(c.behind+entry.Distance, 0)))
		if !c.all {
			limit = max(entry.Distance, -c.behind) // what is no farther may still win the tie
			beam.Shorten(c.leg.Direction.Times(max(limit, 0)))
		}
	})
}

// pierce returns where a ray goes into a shape.
func (c *cast) pierce(obstacle *collider) (geom.Entry, bool) {
	const hair = 2 // a ray that starts on a surface may be this far in, by rounding
	entry, met := c.leg.Enter(&obstacle.world)
	return entry, met && c.behind+entry.Distance >= -hair && (c.behind > 0 || !c.leg.StartsOn(&obstacle.world))
}

// bump returns where the probe runs into a shape.
func (c *cast) bump(s *geom.Sweep, obstacle *collider) (geom.Entry, bool) {
	s.Obstacle = &obstacle.world
	s.Start()
	// What it is well inside after an earlier leg, it came into by an open side.
	if (obstacle.shape.OneWay || c.behind > 0) && s.Near.Gap < -2*geom.Slop {
		return geom.Entry{}, false
	}
	if !s.Until(0) || s.Closing() <= 1 || !obstacle.world.Shows(s.Near.Normal) {
		return geom.Entry{}, false
	}
	return geom.Entry{At: s.Near.At, Normal: s.Near.Normal, Distance: geom.Round(c.leg.Length * s.T)}, true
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
	if end = to; !world.Contains(to) {
		end = point(leave)
	}
	return start, end, enter.Min(fixed.MaxNum().DivInt(4)).MulInt(4), true
}
