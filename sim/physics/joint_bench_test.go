package physics_test

import (
	"testing"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// A linker makes the joint between two bodies whose centres are at from and to.
type linker func(a, b sim.Entity, from, to fixed.Vec) physics.Joint

func hingeBetween(a, b sim.Entity, from, to fixed.Vec) physics.Joint {
	return physics.Revolute(a, b, from.Lerp(to, fixed.Half()))
}

var linkers = []struct {
	name string
	link linker
}{
	{"revolute", hingeBetween},
	{"limb", func(a, b sim.Entity, from, to fixed.Vec) physics.Joint {
		j := hingeBetween(a, b, from, to)
		j.Limit, j.Motor.Force = physics.Between(num(-0.5), num(0.5)), num(0.1)
		return j
	}},
	{"weld", func(a, b sim.Entity, from, to fixed.Vec) physics.Joint {
		return physics.Weld(a, b, from.Lerp(to, fixed.Half()))
	}},
	{"distance", physics.Distance},
	{"spring", func(a, b sim.Entity, from, to fixed.Vec) physics.Joint {
		return physics.Elastic(a, b, from, to, physics.Spring{Hertz: num(10), Damping: num(0.5)})
	}},
	{"prismatic", func(a, b sim.Entity, from, to fixed.Vec) physics.Joint {
		j := physics.Prismatic(a, b, to, to.Sub(from))
		j.Limit = physics.Between(num(-0.1), num(0.1))
		return j
	}},
}

// hangNet hangs a square net by its top row, and returns its knots and how many joints it has.
// The knots have no shapes, so a step does little but solve joints.
func hangNet(r *rig, side int, link linker) (knots []sim.Entity, joints int) {
	for i := range side * side {
		x, y := float64(i%side), -float64(i/side)
		knots = append(knots, r.spawn(thrown(x, y, -y/10, 0).Weighing(physics.Mass{Amount: num(1 + x/10), Gyration: num(0.3)})))
		var above sim.Entity
		if i >= side {
			above = knots[i-side]
		}
		r.join(link(above, knots[i], vec(x, y+1), vec(x, y)))
		if joints++; i%side > 0 {
			r.join(link(knots[i-1], knots[i], vec(x-1, y), vec(x, y)))
			joints++
		}
	}
	return knots, joints
}

// BenchmarkJoints steps a net of 1,035 joints. The time includes that of its 529 bodies.
func BenchmarkJoints(b *testing.B) {
	for _, kind := range linkers {
		b.Run(kind.name, func(b *testing.B) {
			r := newRigWith(b, 60, physics.Options{NoSleep: true})
			_, joints := hangNet(r, 23, kind.link)
			r.run(10)
			for b.Loop() {
				r.run(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*joints), "ns/joint")
		})
	}
}
