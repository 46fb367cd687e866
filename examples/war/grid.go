package war

import (
	"iter"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

const cellSide = 2 // in tiles

// A sighting is a unit as it stood when the step began.
type sighting struct {
	unit  sim.Entity
	owner sim.Seat
	pos   fixed.Vec
}

// A grid finds the units near a point.
type grid struct {
	side   int // in cells
	starts []int32
	seen   []sighting // by cell, and within a cell by entity
}

var nearby = sim.Cache(rules, func(sim.View, *grid) {})

func survey(f *sim.Frame) { nearby.Get(f).build(f) }

func (g *grid) build(v sim.View) {
	g.side = (int(Map.Get(v).Side) + cellSide - 1) / cellSide
	g.starts = append(g.starts[:0], make([]int32, g.side*g.side+2)...)
	g.seen = slices.Grow(g.seen[:0], Units.Count(v))[:Units.Count(v)]
	for _, u := range Units.All(v) {
		g.starts[g.cell(u.Pos)+2]++
	}
	for i := 1; i < len(g.starts); i++ {
		g.starts[i] += g.starts[i-1]
	}
	for e, u := range Units.All(v) {
		free := &g.starts[g.cell(u.Pos)+1]
		g.seen[*free] = sighting{e, u.Owner, u.Pos}
		*free++
	}
}

func (g *grid) line(n fixed.Num) int { return min(max(n.Int()/cellSide, 0), g.side-1) }

func (g *grid) cell(p fixed.Vec) int { return g.line(p.Y)*g.side + g.line(p.X) }

// within yields the units that are at most a radius from a point.
func (g *grid) within(p fixed.Vec, radius fixed.Num) iter.Seq[*sighting] {
	return func(yield func(*sighting) bool) {
		limit := radius.Mul(radius)
		left, right := g.line(p.X.Sub(radius)), g.line(p.X.Add(radius))
		for y, top := g.line(p.Y.Sub(radius)), g.line(p.Y.Add(radius)); y <= top; y++ {
			row := g.seen[g.starts[y*g.side+left]:g.starts[y*g.side+right+1]]
			for i := range row {
				if row[i].pos.Sub(p).LenSq().LessEq(limit) && !yield(&row[i]) {
					return
				}
			}
		}
	}
}
