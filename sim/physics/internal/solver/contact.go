package solver

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

const (
	// MaxFriction is the greatest coefficient of friction.
	MaxFriction = 4

	maxImpulse = 511 * geom.Metre
	maxGrip    = 127 * geom.Metre // the most impulse that friction takes account of
	maxGap     = 511 * geom.Metre
	maxTotal   = 1023 * geom.Metre

	// A substep starts from at most half as much again as the last did, and this. More than
	// that was a blow and not a load, and to repeat it would make a stack of boxes bounce.
	freshLoad = geom.Metre / 50

	// Two points that are close together act as one, and no gain could tell them apart.
	maxGain  = 4
	maxGuess = 3 * maxImpulse / maxGain

	// An overlap is pushed apart by 2^-pushShift of it in a substep, and no faster
	// than maxPush. An impulse meanwhile loses 2^-firmness of itself, which is what
	// makes the contact a spring, and a heavily damped one.
	pushShift      = 5
	maxPush        = 3 * geom.Metre
	movingFirmness = 5
	groundFirmness = 6
)

// A Coefficient is a plain number below 128.
type Coefficient int32

// CoefficientOf returns n as a coefficient.
func CoefficientOf(n fixed.Num) Coefficient { return Coefficient(n.Raw() >> (32 - coefficientBits)) }

// Times returns c * d.
func (c Coefficient) Times(d Coefficient) Coefficient { return Coefficient(scale(int64(c) * int64(d))) }

// A Surface is how two shapes meet.
type Surface struct {
	Friction, Restitution Coefficient
	Speed                 int32 // of both surfaces together, each clockwise round its shape
}

// Impulses are what a contact did in a step. ReducedMass turns them into ordinary units.
type Impulses struct {
	// The next step starts from these, which is what keeps a stack up.
	Normal   [2]int32
	Friction int32

	Total int32 // along the normal, in all the substeps
}

// AddContact brings a contact into the step. One of its bodies must have mass. It starts from
// some impulses, and Solve puts what it finds in their place.
func (s *Solver) AddContact(a, b *Body, m *geom.Manifold, surface Surface, impulses *Impulses) {
	g := &s.groups[2*colour(a, b)+m.Count-1]
	index, l := g.add(impulses, m.Count == 2)
	c := &g.batches[index]

	resting := int32(index % restingSlots)
	c.slots[l] = ends{max(a.slot, resting), max(b.slot, resting)}
	c.turning[l] = ends{a.narrowTurning(), b.narrowTurning()}
	normal := m.Normal
	c.normal[l].x, c.normal[l].y = narrow(normal.X), narrow(normal.Y)
	c.mix[l].share, c.mix[l].friction = int32(shareOf(a, b, coefficientBits)), int32(surface.Friction)
	c.firmness[l].a = movingFirmness
	if a.Mass == 0 || b.Mass == 0 {
		c.firmness[l].a = groundFirmness
	}

	p := &m.Points[0]
	armA, armB := p.At.Sub(a.Center), p.At.Sub(b.Center).Sub(m.Ahead)
	c.first.lever[l] = ends{int32(geom.Round(armA.Cross(normal))), int32(geom.Round(armB.Cross(normal)))}
	c.first.state[l].gap, c.first.load[l].impulse = s.gap(p), impulses.Normal[0]
	c.rub.lever[l] = ends{int32(armA.Along(normal)), int32(armB.Along(normal))}
	c.rub.state[l].gap, c.rub.load[l].impulse = surface.Speed, impulses.Friction
	if m.Count == 2 {
		q, next := &m.Points[1], &g.seconds[index]
		apart := q.At.Sub(p.At)
		across, along := int32(geom.Round(apart.Cross(normal))), int32(apart.Along(normal)/2)
		next.lever[l] = ends{c.first.lever[l].a + across, c.first.lever[l].b + across}
		next.state[l].gap, next.load[l].impulse = s.gap(q), impulses.Normal[1]
		c.rub.lever[l].a += along
		c.rub.lever[l].b += along
	}
	if surface.Restitution > 0 {
		s.bounces = append(s.bounces, bounce{group: g, index: int(index), lane: int(l), restitution: surface.Restitution})
	}
}

// narrow makes a coordinate of a direction a coefficient.
func narrow(n int64) int32 {
	const drop = geom.UnitBits - coefficientBits
	return int32((n + 1<<drop/2) >> drop)
}

func (s *Solver) gap(p *geom.Touch) int32 { return int32(max(p.Gap*s.rate, -maxGap)) }

// MaxGap returns the widest gap that a contact can have.
func (s *Solver) MaxGap() int64 { return maxGap / s.rate }

// report gives each contact its impulses.
func (g *group) report() {
	for i, out := range g.impulses {
		if out == nil {
			continue
		}
		c, l := &g.batches[uint(i)/lanes], uint(i)%lanes
		out.Normal[0], out.Friction, out.Total = c.first.load[l].impulse, c.rub.load[l].impulse, c.totals[l].a+c.totals[l].b
		if g.seconds != nil {
			out.Normal[1] = g.seconds[uint(i)/lanes].load[l].impulse
		}
	}
}
