// Package solver finds the velocities that satisfy a step's contacts and joints.
//
// A step is cut into substeps. Each applies gravity and the impulses found so far,
// solves with a soft push against overlap, moves the bodies, and solves again
// without the push, so that the push leaves no speed behind.
//
// Masses span 14 powers of ten and inertias more, yet everything here fits 32 bits,
// which is what vector units multiply. Three changes of unit do that:
//
//   - A spin is held as the speed at the body's radius of gyration. Then a body
//     resists all three of its motions with the same mass.
//   - An impulse is held as the change of relative speed that it would make between
//     the two bodies' centres. Then their masses matter only as shares of one.
//   - A gap is held as the speed that would close it in one substep.
//
// Speeds count 2^-20 m/s, and coefficients 2^-24.
package solver

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

const (
	coefficientBits = 24
	one             = 1 << coefficientBits

	// MaxSpeed bounds each coordinate of a velocity, in metres a second. With the
	// bounds on impulses and gaps it keeps a contact's sums below the 2,048 that fit.
	MaxSpeed = 250
	maxSpeed = MaxSpeed * geom.Metre
)

// scale takes the scale of a coefficient out of a product.
func scale(product int64) int32 { return int32((product + one/2) >> coefficientBits) }

func times(a, b int32) int64 { return int64(a) * int64(b) }

// A Motion is a velocity, with the spin as a speed.
type Motion struct {
	X, Y, Turn int32
	_          int32 // the vector path may write anything here
}

// A Body is what constraints need to know of one.
type Body struct {
	Center geom.Vec
	Mass   int64 // in any unit; 0 if nothing can push it

	turning int64 // a coefficient
	slot    int32 // in the solver's arrays, or 0 if it is at rest
	colours uint32
}

// SetTurning takes one over the radius of gyration, or 0 if the body cannot turn.
func (b *Body) SetTurning(turning fixed.Num) { b.turning = turning.Raw() >> (32 - coefficientBits) }

// Rest marks a body that is not in the step. A new one is not.
func (b *Body) Rest() { b.slot, b.turning, b.colours = 0, 0, 0 }

// shareOf returns how much of a change in relative velocity falls to a, with some
// bits after the point. The rest falls to b.
func shareOf(a, b *Body, pointBits uint) int64 {
	switch {
	case a.Mass == 0:
		return 0
	case b.Mass == 0:
		return 1 << pointBits
	case a.Mass == b.Mass:
		return 1 << pointBits / 2
	}
	sum := uint64(a.Mass + b.Mass)
	drop := uint(max(bits.Len64(sum)-31, 0))
	return int64(uint64(b.Mass) >> drop << pointBits / (sum >> drop))
}

// ReducedMass returns what turns an impulse between a and b into ordinary units.
func ReducedMass(a, b *Body) fixed.Num {
	light, heavy := fixed.FromRaw(min(a.Mass, b.Mass)), fixed.FromRaw(max(a.Mass, b.Mass))
	if light.IsZero() {
		return heavy
	}
	return light.Mul(heavy.Div(light.Add(heavy)))
}

// restingSlots is how many motions stand for the bodies at rest. With only one, each
// batch that touches the ground would wait for the last to write it back.
const restingSlots = 8

// A Solver takes one step at a time: Begin, add bodies, then contacts and joints, and
// Solve. It keeps nothing from step to step but its memory.
type Solver struct {
	kernels  *kernels
	substeps int
	rate     int64 // substeps a second

	motions []Motion
	pushes  []Motion // what gravity and forces add in a substep
	limits  []Motion
	moves   []Motion // those with which the bodies moved, substep after substep

	groups  [groupCount]group
	busy    []*group // in the order of solving
	bounces []bounce
	joints  jointSet
}

// Reserve makes room for a few contacts in every colour.
func (s *Solver) Reserve() {
	const batches = 4
	s.busy, s.bounces = make([]*group, 0, groupCount), make([]bounce, 0, 16*batches)
	for i := range s.groups {
		g := &s.groups[i]
		g.batches, g.impulses = make([]batch, 0, batches), make([]*Impulses, 0, batches*lanes)
		if i%2 == 1 {
			g.seconds = make([]second, 0, batches)
		}
	}
}

// Begin starts a step of some substeps, which come at a rate a second.
func (s *Solver) Begin(substeps, rate int) {
	if s.kernels == nil {
		s.kernels = cmp.Or(vectorKernels(), &portable)
	}
	s.groups[2*overflow].serial, s.groups[2*overflow+1].serial = true, true
	s.substeps, s.rate = substeps, int64(rate)
	s.motions = append(s.motions[:0], make([]Motion, restingSlots)...)
	s.pushes, s.limits = append(s.pushes[:0], s.motions...), append(s.limits[:0], s.motions...)
	for i := range s.groups {
		s.groups[i].reset()
	}
	s.bounces = s.bounces[:0]
	s.joints.reset(substeps, rate)
}

// AddBody brings a body into the step, with the most that it may turn. The caller must fill in
// its motion, and what each substep adds to that.
func (s *Solver) AddBody(b *Body, maxTurn int32) (motion, push *Motion) {
	slot := len(s.motions)
	b.slot, b.colours = int32(slot), 0
	s.motions, s.pushes = append(s.motions, Motion{}), append(s.pushes, Motion{})
	s.limits = append(s.limits, Motion{X: maxSpeed, Y: maxSpeed})
	s.limits[slot].Turn = maxTurn
	return &s.motions[slot], &s.pushes[slot]
}

// Solve runs the step.
func (s *Solver) Solve() {
	if len(s.motions)%2 != 0 { // the vector path takes two at a time
		s.AddBody(&Body{}, 0)
	}
	count := len(s.motions)
	s.moves = slices.Grow(s.moves[:0], s.substeps*count)[:s.substeps*count]
	s.listBusyGroups()
	k := s.kernels

	for _, g := range s.busy {
		k.weigh(g.batches, g.seconds)
	}
	s.expectBounces()
	s.joints.start()

	for substep := range s.substeps {
		s.bounce()
		k.accelerate(s.motions, s.pushes)
		for _, g := range s.busy {
			k.warm(g.batches, g.seconds, s.motions)
		}
		s.joints.warm(s.motions)

		s.joints.push(s.motions)
		for _, g := range s.busy {
			k.push(g.batches, g.seconds, s.motions)
		}

		moved := s.moves[substep*count:][:count]
		k.move(s.motions, s.limits, moved)

		s.joints.relax(s.motions, moved)
		for _, g := range s.busy {
			k.relax(g.batches, g.seconds, s.motions, moved)
		}
	}
	for _, g := range s.busy {
		g.report()
	}
}

// Motion returns how a body moves: before Solve as it began the step, and then as it ends it.
func (s *Solver) Motion(b *Body) *Motion { return &s.motions[b.slot] }

// Travel returns the sum of the motions with which a body moved in each substep.
func (s *Solver) Travel(b *Body) (linear geom.Vec, turn int64) {
	for i := int(b.slot); i < len(s.moves); i += len(s.motions) {
		m := &s.moves[i]
		linear.X, linear.Y, turn = linear.X+int64(m.X), linear.Y+int64(m.Y), turn+int64(m.Turn)
	}
	return linear, turn
}

// Velocity returns the velocity of the point of a body that is at a place.
func (s *Solver) Velocity(b *Body, at geom.Vec) geom.Vec {
	m, arm := s.motions[b.slot], at.Sub(b.Center)
	return geom.Vec{
		X: int64(m.X - scale(times(m.Turn, lever(int32(arm.Y), b.narrowTurning())))),
		Y: int64(m.Y + scale(times(m.Turn, lever(int32(arm.X), b.narrowTurning())))),
	}
}
