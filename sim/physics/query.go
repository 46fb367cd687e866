package physics

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A Filter says which shapes a query passes over. The zero value finds every solid shape.
type Filter struct {
	Ignores uint32     // those in any of these layers
	Group   uint32     // those of this group, unless it is 0
	Except  sim.Entity // those of this body
	Sensors bool       // finds sensors too
}

func (f *Filter) passes(v sim.View, c *collider) bool {
	s := &c.shape
	return s.Layers&f.Ignores == 0 && (f.Group == 0 || f.Group != s.Group) && c.body.entity != f.Except &&
		(f.Sensors || !s.Sensor) && c.alive(v)
}

// A Hit is a shape that a query found.
type Hit struct {
	Body, Shape sim.Entity
	Point       fixed.Vec // on the shape's surface: where it was hit, or the nearest
	Normal      fixed.Vec // of length 1, out of the shape there
	// Distance is how far a ray or a cast went. In the other queries it is the gap to the
	// shape, or less than 0: how far along the normal it takes to get clear.
	Distance fixed.Num
}

func hitOn(c *collider, at, normal geom.Vec, distance int64) Hit {
	return Hit{c.body.entity, c.entity, at.Metres(), normal.Normal(), geom.Metres(distance)}
}

func byShape(a, b Hit) int { return byIndex(a.Shape, b.Shape) }

func byDistance(a, b Hit) int { return cmp.Or(a.Distance.Cmp(b.Distance), byShape(a, b)) }

// yieldHits sorts the hits and yields them. The loop may ask other queries, so it keeps them to itself.
func (sc *scene) yieldHits(order func(a, b Hit) int, yield func(Hit) bool) {
	hits := sc.hits
	if last := len(sc.spareHits) - 1; last >= 0 {
		sc.hits, sc.spareHits = sc.spareHits[last], sc.spareHits[:last]
	} else {
		sc.hits = make([]Hit, 0, room)
	}
	slices.SortFunc(hits, order)
	for _, hit := range hits {
		if !yield(hit) {
			break
		}
	}
	sc.spareHits = append(sc.spareHits, hits[:0])
}

// takeNearest clears the hits, and returns the nearest.
func (sc *scene) takeNearest() (nearest Hit, found bool) {
	if found = len(sc.hits) > 0; found {
		nearest = slices.MinFunc(sc.hits, byDistance)
	}
	sc.hits = sc.hits[:0]
	return nearest, found
}

// probe makes h the hull of a shape. One that Attach would refuse is the programmer's mistake.
func probe(h *geom.Hull, shape *Shape) {
	if err := shape.outline(h); err != nil {
		panic(refusal(fmt.Errorf("the shape of a query: %w", err)))
	}
}

// around adds a hit for each shape that is within a gap of a hull.
func (sc *scene) around(v sim.View, h *geom.Hull, gap int64, filter *Filter) {
	sc.found = sc.near(sc.found[:0], boxAround(h).Grown(gap))
	for _, id := range sc.found {
		if c := sc.shapes.at[id]; filter.passes(v, c) {
			if p := geom.Near(&c.world, h); p.Gap <= gap {
				sc.hits = append(sc.hits, hitOn(c, p.At, p.Normal, p.Gap))
			}
		}
	}
}

// At yields the shapes that hold a point, by ascending index. Like every query that yields, it
// finds them all first, so its loop may change anything.
func (s *Space) At(v sim.View, point fixed.Vec, filter Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { s.overlapping(v, nil, point, filter, yield) }
}

// Overlapping yields the shapes that overlap or touch a shape at a position, by ascending
// index. Only that shape's outline matters, and the query panics if Attach would refuse it.
func (s *Space) Overlapping(v sim.View, shape Shape, position fixed.Vec, filter Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { s.overlapping(v, &shape, position, filter, yield) }
}

func (s *Space) overlapping(v sim.View, shape *Shape, position fixed.Vec, filter Filter, yield func(Hit) bool) {
	sc, h := s.scene.Get(v), geom.Speck(worldPoint(position))
	if shape != nil {
		probe(&h, shape)
		h.Place(&h, worldPoint(position), geom.Vec{X: geom.One})
	}
	sc.around(v, &h, 0, &filter)
	sc.yieldHits(byShape, yield)
}

// Nearest returns the shape nearest to a point, or the one that it is deepest in, if there is
// one within a distance, which counts as MaxReach at most. A tie goes to the lower index.
func (s *Space) Nearest(v sim.View, point fixed.Vec, within fixed.Num, filter Filter) (nearest Hit, found bool) {
	sc, h := s.scene.Get(v), geom.Speck(worldPoint(point))
	sc.around(v, &h, geom.Length(radii.clamp(within)), &filter)
	return sc.takeNearest()
}

// InBox yields the shapes that overlap or touch a box of any size, by ascending index. Only
// Body and Shape are set.
func (s *Space) InBox(v sim.View, box fixed.Box, filter Filter) iter.Seq[Hit] {
	return func(yield func(Hit) bool) { s.inBox(v, box, filter, yield) }
}

func (s *Space) inBox(v sim.View, box fixed.Box, filter Filter, yield func(Hit) bool) {
	sc := s.scene.Get(v)
	low, high := worldPoint(box.Min), worldPoint(box.Max)
	sc.found = sc.near(sc.found[:0], broad.Around(low, high, 0))
	for _, id := range sc.found {
		if c := sc.shapes.at[id]; filter.passes(v, c) && c.world.MeetsBox(low, high) {
			sc.hits = append(sc.hits, Hit{Body: c.body.entity, Shape: c.entity})
		}
	}
	sc.yieldHits(byShape, yield)
}
