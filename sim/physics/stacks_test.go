package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func TestAHundredToOneStacks(t *testing.T) {
	dense := box(1, 1)
	dense.Density = num(100)
	for name, c := range map[string]struct {
		heavy  physics.Shape
		height float64
		under  []float64
	}{
		"denser": {dense, 1, []float64{0}},
		"larger": {box(10, 10), 10, []float64{-4, 4}},
	} {
		r := newRig(t)
		r.ground()
		for _, x := range c.under {
			r.spawn(physics.Dynamic(vec(x, 0.5)), box(1, 1))
		}
		top := r.spawn(physics.Dynamic(vec(0.1, 1.1+c.height/2)), c.heavy)
		r.run(600)
		x, y := r.position(top)
		// A contact is a stiff spring, which a hundred times its weight squeezes by 2 cm.
		assert.InDelta(t, 0.1, x, 0.06, name)
		assert.InDelta(t, 1+c.height/2, y, 0.04, name)
		assert.False(t, r.Awake(r.world, top), name)
	}
}

func TestWithoutRestitutionABoxStaysOnTheOneThatItFallsOn(t *testing.T) {
	r := newRig(t)
	r.ground()
	r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	e := r.spawn(physics.Dynamic(vec(0, 6.5)), box(1, 1))
	for range 120 {
		r.run(1)
		assert.Less(t, r.body(e).Velocity.Y.Float64(), 0.2, "of the 10 m/s at which it lands")
	}
}

func TestATowerStands(t *testing.T) {
	for _, shape := range []physics.Shape{box(1, 1), box(0.8, 0.8).Rounded(num(0.1)), physics.Capsule(vec(-1, 0), vec(1, 0), num(0.5))} {
		r := newRig(t)
		r.ground()
		var top sim.Entity
		for i := range 15 {
			top = r.spawn(physics.Dynamic(vec(0.01*float64(i%2), 0.5+float64(i))), shape)
		}
		r.run(900)
		x, y := r.position(top)
		assert.InDelta(t, 0, x, 0.05)
		assert.InDelta(t, 14.5, y, 0.05)
		assert.False(t, r.Awake(r.world, top))
	}
}

func TestAMirroredSceneStaysMirrored(t *testing.T) {
	build := func(way float64) *rig {
		r := newRig(t)
		r.ground()
		r.spawn(physics.Static(vec(-6*way, 2)).Turned(num(-0.4*way)), box(8, 0.5))
		r.spawn(physics.Dynamic(vec(-8*way, 4)), circle(0.5))
		r.spawn(thrown(12*way, 3, -2*way, 1).Turned(num(0.5*way)), physics.Capsule(vec(-0.5, 0), vec(0.5, 0), num(0.25)))
		r.spawn(thrown(20*way, 2, 3*way, 0).Turned(num(0.2*way)), physics.Polygon(vec(0, 0), vec(2*way, 0), vec(0.5*way, 1)))
		for i := range 4 {
			r.spawn(physics.Dynamic(vec((3+0.1*float64(i))*way, 0.5+1.05*float64(i))), box(1, 1))
		}
		return r
	}
	left, right := build(1), build(-1)
	left.run(300)
	right.run(300)
	assert.Len(t, right.began, len(left.began))
	for e, a := range left.Bodies(left.world) {
		b := right.body(e)
		assert.InDelta(t, 0, a.Position().Dist(fixed.Vec{X: b.Position().X.Neg(), Y: b.Position().Y}).Float64(), 0.001, "body %v", e)
		assert.InDelta(t, 0, a.Angle().Add(b.Angle()).Float64(), 0.001, "body %v", e)
	}
}

func TestNothingCatchesOnSeams(t *testing.T) {
	grounds := map[string]func(*rig){
		"tiles": func(r *rig) {
			for x := range 70 {
				r.spawn(physics.Static(vec(float64(x-5), -0.5)), made(box(1, 1), 0, 0))
			}
		},
		"a chain": func(r *rig) {
			var points []fixed.Vec
			for x := range 70 {
				points = append(points, fixed.V(x-5, 0))
			}
			links := physics.Chain(points...)
			for i := range links {
				links[i].Friction = fixed.Num{}
			}
			r.spawn(physics.Static(vec(0, 0)), links...)
		},
	}
	sliders := map[string]physics.Shape{
		"a box": box(1, 1), "a plank": box(3.3, 1), "a rounded box": box(0.9, 0.9).Rounded(num(0.05)),
		"a disc": circle(0.5), "a capsule": physics.Capsule(vec(-0.4, 0), vec(0.4, 0), num(0.5)),
	}
	for groundName, lay := range grounds {
		for name, shape := range sliders {
			for _, speed := range []float64{0.3, 2, 7.7, 31} {
				r := newRig(t)
				lay(r)
				e, hop := r.spawn(thrown(0.13, 0.5, speed, 0), shape), 0.0
				for range int(min(240, 60*60/speed)) {
					r.run(1)
					hop = max(hop, math.Abs(r.body(e).Position().Y.Float64()-0.5))
				}
				what := fmt.Sprintf("%s on %s at %v m/s", name, groundName, speed)
				tolerance := 0.001
				if name == "a disc" && groundName == "tiles" && speed < 1 {
					tolerance = 0.005 // it has time to dip between two corners
				}
				assert.InEpsilon(t, speed, r.body(e).Velocity.X.Float64(), tolerance, what)
				assert.Less(t, hop, 0.001, what)
			}
		}
	}
}

func TestABoxSlidesAsFarOverTilesAsOverOneSlab(t *testing.T) {
	slide := func(width float64) float64 {
		r := newRig(t)
		for x := -5.0; x < 40; x += width {
			r.spawn(physics.Static(vec(x+width/2, -0.5)), box(width, 1))
		}
		e := r.spawn(thrown(0, 0.5, 15, 0), box(1, 1))
		r.run(180)
		return r.body(e).Position().X.Float64()
	}
	for _, width := range []float64{45, 1, 0.25} {
		assert.InEpsilon(t, 15*15/(2*0.6*10), slide(width), 0.005, "tiles of %v m", width)
	}
}

func TestAChainIsSolidOnItsLeftOnly(t *testing.T) {
	r := newRig(t)
	r.spawn(physics.Static(vec(0, 0)), physics.Chain(vec(-9, 4), vec(-3, 0), vec(0, 1), vec(3, 0), vec(9, 4))...)
	above, below := r.spawn(physics.Dynamic(vec(0.3, 3)), circle(0.5)), r.spawn(thrown(-3, -2, 0, 10), box(0.5, 0.5))
	r.do(func(f *sim.Frame) { r.Mut(f, above).Damping = num(0.5) })
	r.run(900)
	for _, e := range []sim.Entity{above, below} {
		x, y := r.position(e)
		assert.InDelta(t, 3, math.Abs(x), 0.6)
		assert.InDelta(t, 0.5, y, 0.3)
	}
}

func TestALoopHoldsWhatIsShakenInIt(t *testing.T) {
	r := newRig(t)
	var star []fixed.Vec
	for i := range 10 {
		star = append(star, fixed.RotOf(fixed.TwoPi().MulInt(i).DivInt(10)).Dir().MulInt(6-3*(i%2)))
	}
	drum := physics.Kinematic(vec(0, 0))
	drum.Spin = num(1)
	r.spawn(drum, physics.Loop(star...)...)
	for i := range 16 {
		shape := []physics.Shape{circle(0.3), box(0.7, 0.4), physics.Capsule(vec(-0.2, 0), vec(0.2, 0), num(0.15))}[i%3]
		r.spawn(physics.Dynamic(vec(float64(i%4)-1.5, float64(i/4)-1.5)), shape)
	}
	r.run(900)
	for e, b := range r.Bodies(r.world) {
		assert.Less(t, b.Position().Len().Float64(), 6.0, "body %v", e)
	}
}
