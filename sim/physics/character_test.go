package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func TestACharacterLandsStandsAndJumps(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		ground := h.ground()
		h.alight(0, 3)
		assert.InDelta(t, skin, imag(h.feet()), 1e-5)
		assert.Equal(t, ground, h.Ground)
		assert.Equal(t, vec(0, 1), h.Normal)
		h.stays()
		h.run(20)
		assert.False(t, h.Awake(h.world, h.entity), "at rest it costs the step nothing")

		h.Velocity.Y = num(5)
		h.run(30)
		assert.False(t, h.OnGround)
		assert.InDelta(t, skin+2.5-10*30*31/2/3600.0, imag(h.feet()), 1e-3)
		h.run(31)
		assert.True(t, h.OnGround)
	})
}

func TestACharacterCrossesSeams(t *testing.T) {
	eachFigure(t, func(_ *testing.T, fresh func() *hero) {
		for _, floor := range floors() {
			h := fresh()
			h.spawn(physics.Static(vec(9000.1, -9000.3)).Turned(num(0.2)), floor...)
			h.alight(9000.1, -9000)
			h.march(0.37, 120)
			h.march(7, 30)
			h.march(-5, 30)
			h.march(90, 20)
		}
	})
}

func TestACharacterKeepsItsPaceOverHills(t *testing.T) {
	eachFigure(t, func(_ *testing.T, fresh func() *hero) {
		for seed := range 6 * *breadth {
			h, d := fresh(), luckOf(seed)
			line := []complex128{-3, 1}
			for last := line[1]; real(last) < 16; line = append(line, last) {
				last += scaled(complex(1, slopeOf(d.within(-49, 49))), d.within(0.1, 1.5))
			}
			h.terrain(seed%2 == 0, line...)
			h.alight(0, 0.1)
			pace := d.within(4, 14)
			h.march(pace, int(800/pace))
			h.march(0, 1)
			h.stays()
			h.march(-pace, int(800/pace))
		}
	})
}

func TestACharacterSlidesOffWhatIsTooSteep(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, c := range []struct{ limit, degrees, pace float64 }{{50, 52, 0}, {50, 60, 5}, {50, 85, 5}, {20, 35, 5}} {
			for _, chain := range []bool{false, true} {
				h, rate := fresh(), slopeOf(c.degrees)
				h.MaxSlope, h.pace = num(c.limit*math.Pi/180), num(c.pace)
				h.terrain(chain, -30, 0, complex(1/rate, 1), complex(8/rate, 8))
				h.enter(2/rate-0.3, 2.1)
				for step := 0; !h.OnGround; step++ {
					from := h.feet()
					h.run(1)
					require.Less(t, imag(h.feet()), imag(from), "%v", c)
					require.Less(t, step, 60, "%v", c)
				}
				h.pace = num(5)
				h.run(30)
				assert.InDelta(t, skin, imag(h.feet()), 1e-4, "it cannot walk up: %v", c)
				assert.True(t, h.OnGround && h.OnWall)
				h.stays()
			}
		}
	})
}

func TestACharacterStandsInARavineAndJumpsOut(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.terrain(true, -2+5i, 0, 2+4i)
		h.alight(0.3, 3)
		h.run(2)
		h.stays()
		from := h.feet()
		h.Velocity.Y = num(5)
		h.run(20)
		assert.Greater(t, imag(h.feet()-from), 1.0)
	})
}

func TestACharacterSlidesAlongWallsAndCeilings(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.ground()
		for y := 0.0; y < 6; y += 0.5 {
			h.block(1, y, 2, y+0.5)
		}
		h.alight(0.5, 0.02)
		h.pace = num(5)
		h.run(10)
		h.Velocity.Y = num(8)
		for step := 1.0; step < 94; step++ {
			h.run(1)
			require.True(t, h.OnWall && !h.OnGround && !h.OnCeiling, "step %v", step)
			require.InDelta(t, 0, norm(h.feet()-complex(1-halfGirth-skin, skin+8*step/60-5*step*(step+1)/3600)), 1e-3)
		}

		h = fresh()
		h.ground()
		for x := -1.0; x < 8; x += 0.5 {
			h.block(x, 2, x+0.5, 3)
		}
		h.alight(0, 0.02)
		h.coasts, h.Velocity = true, vec(6, 12)
		for step := 0; !h.OnCeiling; step++ {
			h.run(1)
			require.Less(t, step, 15)
		}
		assert.InDelta(t, 2-skin, imag(h.feet())+h.height(), 1e-4)
		assert.Equal(t, vec(6, 0), h.Velocity)
		assert.False(t, h.OnWall)
	})
}

func TestACharacterComesToRestUnderASlopingRoof(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.terrain(true, -5-1i, 10+2i)
		h.spawn(physics.Static(vec(0, 0)), physics.Segment(vec(0, 3), vec(10, 0)))
		h.alight(0, 0.2)
		h.pace = num(6)
		h.run(90)
		h.stays()
		assert.True(t, h.OnGround && !h.Crushed)
		h.march(-6, 10)
	})
}

func TestWithoutGravityEverythingIsAWall(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.gravity(0, 0).terrain(true, -20+2i, 0, 20+2i)
		h.enter(-2, 0.5)
		move := h.before
		h.before = func(f *sim.Frame) { h.pace, h.Velocity.Y = num(0), num(-30); move(f) }
		h.run(90)
		assert.True(t, h.OnWall && !h.OnGround)
		assert.InDelta(t, 0, real(h.feet()), halfGirth+0.01)
		h.stays()
	})
}

func TestUpIsAgainstGravity(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.gravity(0, 10).block(-10, 3, 10, 4)
		h.block(1, 2.8, 10, 3)
		h.alight(0, 0)
		assert.Equal(t, vec(0, -1), h.Normal)
		h.march(4, 40)
		assert.InDelta(t, 2.8-skin, imag(h.feet())+h.height(), 1e-4)
	})
}

func TestACharacterJumpsAndDropsThroughOneWayShapes(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, ledge := range []physics.Shape{box(4, 0.2).Moved(vec(0, -0.1)), physics.Segment(vec(-2, 0), vec(2, 0))} {
			h := fresh()
			ground := h.ground()
			ledge.OneWay = true
			upper := h.spawn(physics.Static(vec(0, 0.45)), ledge)
			h.alight(-3, 0.02)
			h.march(6, 30)

			h.pace, h.Velocity.Y = num(0), num(2.8) // not quite high enough
			h.run(40)
			assert.Equal(t, ground, h.Ground)
			h.Velocity.Y = num(5)
			h.run(70)
			assert.Equal(t, upper, h.Ground)
			assert.InDelta(t, 0.45+skin, imag(h.feet()), 1e-4)

			h.Drop = true
			h.run(1)
			h.Drop = false
			h.run(30)
			assert.Equal(t, ground, h.Ground)
			h.Drop = true
			h.stays()
		}
	})
}

func TestMoveRefusesWhatCannotBeACharacter(t *testing.T) {
	r := newRig(t)
	for e, cause := range map[sim.Entity]string{
		{}: "is not a body",
		r.spawn(physics.Dynamic(vec(0, 0)), circle(1)):              "it is dynamic, and must be kinematic",
		r.spawn(physics.Kinematic(vec(0, 0))):                       "it has 0 solid shapes",
		r.spawn(physics.Kinematic(vec(0, 0)), circle(1), circle(2)): "it has 2 solid shapes",
	} {
		r.do(func(f *sim.Frame) {
			c := physics.NewCharacter()
			require.ErrorContains(t, r.Move(f, e, &c), cause)
			assert.Equal(t, physics.NewCharacter(), c)
		})
	}
}
