package solver

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// outcome solves a random tangle of contacts. Its numbers are of every size, so that each
// bound is met and many sums wrap.
func outcome(s *Solver, seed uint64) (found []int64, impulses []Impulses) {
	random := fixed.NewRand(seed, 0)
	wild := func(bits int) int64 { return int64(random.Uint64()) >> (63 - random.IntN(bits)) }
	point := func() geom.Vec { return geom.Vec{X: wild(30), Y: wild(30)} }

	s.Begin(1+random.IntN(5), 240)
	bodies := make([]Body, 2+random.IntN(40))
	for i := range bodies {
		b := &bodies[i]
		if b.Center = point(); i == 1 {
			continue // it rests
		}
		if i%7 != 6 {
			b.Mass = 1 + geom.Abs(wild(61))
		}
		b.SetTurning(fixed.FromRaw(geom.Abs(wild(41)) % (500 << 32)))
		motion, push := s.AddBody(b, int32(geom.Abs(wild(28))))
		motion.X, motion.Y, motion.Turn, push.Y, push.Turn = int32(wild(29)), int32(wild(29)), int32(wild(29)), int32(wild(24)), int32(wild(24))
	}
	impulses = make([]Impulses, random.IntN(300))
	for i := range impulses {
		// The first body is in so many that it runs out of colours.
		a, b := &bodies[random.IntN(len(bodies))*random.IntN(2)], &bodies[random.IntN(len(bodies))]
		if a == b || a.Mass|b.Mass == 0 {
			continue
		}
		m := geom.Manifold{Count: 1 + random.IntN(2)}
		m.Normal, _ = point().Unit()
		for k := range m.Points {
			m.Points[k] = geom.Touch{At: a.Center.Add(point()), Gap: min(wild(24), geom.Margin)}
		}
		impulses[i] = Impulses{Normal: [2]int32{int32(wild(32)), int32(wild(32))}, Friction: int32(wild(32))}
		s.AddContact(a, b, &m, Surface{Coefficient(geom.Abs(wild(27))), Coefficient(wild(25)), int32(wild(27))}, &impulses[i])
	}
	s.Solve()
	for i := range bodies {
		m := s.Motion(&bodies[i])
		linear, turn := s.Travel(&bodies[i])
		found = append(found, int64(m.X), int64(m.Y), int64(m.Turn), linear.X, linear.Y, turn)
	}
	return found, impulses
}

func TestTheVectorKernelsGiveThePortableOnesBits(t *testing.T) {
	if vectorKernels() == nil {
		t.Skip("this processor or build has no vector kernels")
	}
	plain, vector := Solver{kernels: &portable}, Solver{kernels: vectorKernels()}
	for seed := range uint64(1000) {
		motions, impulses := outcome(&plain, seed)
		vectorMotions, vectorImpulses := outcome(&vector, seed)
		require.Equal(t, motions, vectorMotions, "seed %d", seed)
		require.Equal(t, impulses, vectorImpulses, "seed %d", seed)
	}
}

func TestAStepDependsOnNoEarlierOne(t *testing.T) {
	var used Solver
	for seed := range uint64(50) {
		motions, impulses := outcome(new(Solver), seed)
		usedMotions, usedImpulses := outcome(&used, seed)
		require.Equal(t, motions, usedMotions, "seed %d", seed)
		require.Equal(t, impulses, usedImpulses, "seed %d", seed)
	}
}
