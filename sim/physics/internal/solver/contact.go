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

// Impulses are what a contact did in its last substep. Starting the next step from
// them is what keeps a stack up.
type Impulses struct {
	Normal   [2]int32
	Friction int32
}

// AddContact brings a contact into the step. One of its bodies must have mass.
func (s *Solver) AddContact(a, b *Body, m *geom.Manifold, surface Surface, warm *Impulses, id int32) {
	g, index, l := s.place(a, b, m.Count)
	c := &g.batches[index]
	l &= lanes - 1

	resting := int32(uint(index) % restingSlots)
	c.slots[l] = ends{max(a.slot, resting), max(b.slot, resting)}
	const toCoefficient = 1 << (geom.UnitBits - coefficientBits)
	c.normal[l].x, c.normal[l].y = int32(m.Normal.X/toCoefficient), int32(m.Normal.Y/toCoefficient)
	share := int32(shareOf(a, b, coefficientBits))
	c.mix[l].share, c.mix[l].friction = share, int32(surface.Friction)
	c.extra[l].firmness, c.extra[l].id = movingFirmness, id
	if a.Mass == 0 || b.Mass == 0 {
		c.extra[l].firmness = groundFirmness
	}

	p := &m.Points[0]
	armA, armB := p.At.Sub(a.Center), p.At.Sub(b.Center)
	c.first.set(l, share, a.lever(geom.Round(armA.Cross(m.Normal))), b.lever(geom.Round(armB.Cross(m.Normal))))
	c.first.start(l, s.gap(p), warm.Normal[0])
	if m.Count == 2 {
		q, second := &m.Points[1], &g.seconds[index]
		nextA, nextB := q.At.Sub(a.Center), q.At.Sub(b.Center)
		second.set(l, share, a.lever(geom.Round(nextA.Cross(m.Normal))), b.lever(geom.Round(nextB.Cross(m.Normal))))
		second.start(l, s.gap(q), warm.Normal[1])
		second.couple(l, &c.first)
		armA, armB = midway(armA, nextA), midway(armB, nextB)
	}
	c.rub.set(l, share, a.lever(armA.Along(m.Normal)), b.lever(armB.Along(m.Normal)))
	c.rub.start(l, surface.Speed, warm.Friction)

	if surface.Restitution > 0 {
		s.expectBounce(bounce{group: g, batch: index, lane: l}, surface.Restitution)
	}
}

func midway(a, b geom.Vec) geom.Vec { return geom.Vec{X: (a.X + b.X) / 2, Y: (a.Y + b.Y) / 2} }

func (s *Solver) gap(p *geom.Touch) int32 { return int32(max(p.Gap*s.rate, -maxGap)) }

func (r *row) set(l int, share, leverA, leverB int32) {
	l &= lanes - 1
	yieldA, yieldB := scale(times(share, leverA)), scale(times(one-share, leverB))
	r.lever[l], r.yield[l] = ends{leverA, leverB}, ends{yieldA, yieldB}
	r.state[l].mass = int32(one * one / (one + uint64(times(yieldA, leverA)+times(yieldB, leverB))>>coefficientBits))
}

func (s *second) couple(l int, first *row) {
	l &= lanes - 1
	both := one + (times(first.yield[l].a, s.lever[l].a)+times(first.yield[l].b, s.lever[l].b))>>coefficientBits
	pull := ends{scale(both * int64(first.state[l].mass)), scale(both * int64(s.state[l].mass))}
	s.pull[l] = pull
	s.gain[l].a = int32(one * one / uint64(max(one-int64(scale(times(pull.a, pull.b))), one/maxGain)))
}

func (r *row) start(l int, gap, impulse int32) {
	l &= lanes - 1
	r.state[l].gap, r.load[l].impulse = gap, impulse
}

// Contacts gives what each contact did: its impulses, and the total along its normal
// over the step, as a speed. ReducedMass turns that into ordinary units.
func (s *Solver) Contacts(yield func(id int32, last Impulses, total int32)) {
	for _, g := range s.busy {
		for i := range g.batches {
			c := &g.batches[i]
			for l := 0; l < lanes && c.extra[l].firmness != 0; l++ {
				last := Impulses{[2]int32{c.first.load[l].impulse}, c.rub.load[l].impulse}
				total := c.first.load[l].total
				if i < len(g.seconds) {
					load := g.seconds[i].load[l]
					last.Normal[1], total = load.impulse, total+load.total
				}
				yield(c.extra[l].id, last, total)
			}
		}
	}
}
