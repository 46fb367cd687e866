package physics_test

import (
	"math"
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func TestACharacterRidesAPlatformWithoutDriftOrLag(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, oneWay := range []bool{false, true} {
			h, d, deck := fresh(), luckOf(1), box(4, 0.2)
			deck.OneWay = oneWay
			lift := h.spawn(physics.Kinematic(vec(0, 0)), deck)
			h.alight(1, 0.2)
			seat := h.feet()
			for range 30 {
				h.drive(lift, d.point(40), 0)
				for range 5 {
					h.run(1)
					require.Equal(t, lift, h.Ground)
					require.InDelta(t, 0, norm(h.feet()-h.place(lift)-seat), 1e-4)
				}
			}
		}
	})
}

func TestACharacterRidesAPlatformThatTurns(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		plank := h.spawn(physics.Kinematic(vec(0, 0)), box(10, 0.2))
		h.alight(3, 0.2)
		seat := h.feet()
		for range 3 {
			for _, spin := range []float64{1, -1, -1, 1} {
				h.drive(plank, 2, spin)
				for range 30 {
					h.run(1)
					require.Equal(t, plank, h.Ground)
					require.InDelta(t, 3, h.body(plank).ToLocal(vecOf(h.feet()+halfGirth*1i)).X.Float64(), 0.16) // a box rocks onto its corner
				}
			}
		}
		assert.InDelta(t, 0, norm(h.feet()-h.place(plank)-seat), 0.002)
	})
}

func TestAConveyorCarriesACharacterAndAJumpKeepsItsSpeed(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h, belt := fresh(), box(40, 1)
		belt.SurfaceSpeed = num(3)
		h.spawn(physics.Static(vec(0, -0.5)), belt)
		h.alight(0, 0.02)
		from := h.feet()
		h.run(60)
		assert.InDelta(t, 0, norm(h.feet()-from-3), 1e-4)

		h.coasts, h.Velocity.Y = true, num(4)
		h.run(20)
		assert.InDelta(t, 3, h.Velocity.X.Float64(), 1e-3)
		h.run(40)
		assert.True(t, h.OnGround)
		assert.InDelta(t, 0, h.Velocity.X.Float64(), 1e-3)
		assert.InDelta(t, 0, norm(h.feet()-from-6), 1e-3)
	})
}

func TestALiftPicksUpACharacterAndSetsItDown(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, speed := range []float64{1, 30} {
			h := fresh()
			ground := h.ground()
			lift := h.spawn(physics.Kinematic(vec(0, -0.4)), box(3, 0.1))
			h.alight(0, 0.02)
			h.drive(lift, complex(0, speed), 0)
			h.run(40)
			assert.Equal(t, lift, h.Ground)
			assert.InDelta(t, 0.05+skin, imag(h.feet()-h.place(lift)), 1e-4)

			h.Velocity.Y = num(3)
			h.run(18)
			assert.InDelta(t, 0.5, imag(h.feet()-h.place(lift)), 0.03, "a jump is from the lift")
			h.run(22)
			h.drive(lift, complex(0, -speed), 0)
			h.run(90)
			assert.Equal(t, ground, h.Ground)
			assert.InDelta(t, skin, imag(h.feet()), 1e-4)
		}
	})
}

func TestAMovingWallPushesACharacterButNotThroughAnother(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, speed := range []float64{2, 45} {
			h := fresh()
			h.ground()
			h.block(4, 0, 4.1, 5)
			wall := h.spawn(physics.Kinematic(vec(-0.5, 2)), box(0.1, 4))
			h.alight(0, 0.02)
			h.pace = num(-1)
			h.drive(wall, complex(speed, 0), 0)
			crushed := false
			for real(h.place(wall)) < 5 {
				h.run(1)
				if x := real(h.place(wall)); x > 0 && x < 3.4 {
					require.InDelta(t, x+0.05+skin+halfGirth, real(h.feet()), 1e-4)
					require.True(t, h.OnGround && !h.Crushed)
				}
				crushed = crushed || h.Crushed
				require.Less(t, real(h.feet()), 4-halfGirth)
			}
			assert.True(t, crushed, "at %v m/s", speed)
		}
	})
}

func TestACharacterGetsOutOfOverlaps(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for name, floor := range floors() {
			for _, at := range []complex128{0, -0.2i, 0.5 - 0.1i, 0.45 - 0.24i, 0.5 - 0.4i} {
				if name == "a chain" && imag(at) < -halfGirth {
					continue // a circle would be behind it
				}
				h := fresh()
				h.spawn(physics.Static(vec(0, 0)), floor...)
				h.enter(real(at), imag(at))
				h.run(2)
				require.InDelta(t, skin, imag(h.feet()), 1e-4, "%s, from %v", name, at)
				require.InDelta(t, real(at), real(h.feet()), 0.3)
				require.True(t, h.OnGround && !h.Crushed && h.Velocity.IsZero())
			}
		}
	})
}

func TestACharacterRespectsLayersAndTripsSensors(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, pace := range []float64{4, 80} {
			h := fresh()
			h.ground()
			h.figure.Group, h.figure.Ignores = 7, 4
			ignored, ignoring, kin, sensor := box(0.1, 9), box(0.1, 9), box(0.1, 9), box(0.1, 9)
			ignored.Layers, ignoring.Ignores, kin.Group, sensor.Sensor = 4, 1, 7, true
			h.spawn(physics.Static(vec(2, 0)), ignored, ignoring, kin, sensor)
			h.demolish(h.block(1, 0, 1.1, 9))
			h.alight(0, 0.02)
			h.march(pace, int(240/pace))
			assert.Len(t, h.began, 1)
			assert.Len(t, h.ended, 1)
		}
	})
}

func (h *hero) demolish(e sim.Entity) { h.do(func(f *sim.Frame) { f.Despawn(e) }) }

func TestACharacterPushesOnlyWhatIsLight(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, density := range []float64{1, 100} {
			h, shape := fresh(), box(1, 1)
			shape.Density = num(density)
			h.ground()
			h.block(7, 0, 8, 3)
			crate := h.spawn(physics.Dynamic(vec(1, 0.5)), shape)
			h.alight(0, 0.02)
			h.run(40)
			h.pace = num(3)
			h.run(60)
			if density > 1 {
				assert.InDelta(t, 1, real(h.place(crate)), 0.005)
				assert.Equal(t, crate, h.Wall)
				continue
			}
			assert.InDelta(t, 3, real(h.feet()), 0.25)
			h.run(120)
			assert.InDelta(t, 0, norm(h.place(crate)-(6.5+0.5i)), 0.01, "it is not forced into the wall")
			assert.InDelta(t, 6-halfGirth-skin, real(h.feet()), 0.01)
		}
	})
}

func TestACharacterRidesADynamicBody(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.ground()
		sledge := h.spawn(physics.Dynamic(vec(0, 0.25)), made(box(2, 0.5), 0.05, 0))
		h.alight(0, 0.6)
		h.drive(sledge, 3, 0)
		h.run(150)
		assert.Equal(t, sledge, h.Ground)
		assert.Greater(t, real(h.place(sledge)), 2.0)
		assert.InDelta(t, 0, norm(h.feet()-h.place(sledge)-(0.25+skin)*1i), 3.0/60, "it learns of each change of speed a step late")
	})
}

func TestCharactersThatMeetStopEachOther(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		h := fresh()
		h.StepHeight = num(0.1)
		h.ground()
		h.alight(-1, 0.02)
		other, c, first := h.spawn(physics.Kinematic(vec(1, skin)), h.figure), h.Character, h.before
		h.before = func(f *sim.Frame) {
			first(f)
			c.Velocity.X = num(-4)
			require.NoError(t, h.Move(f, other, &c))
		}
		h.pace = num(4)
		h.run(30)
		h.stays()
		assert.InDelta(t, 2*halfGirth+skin, real(h.place(other)-h.feet()), 1e-4)
		assert.InDelta(t, -halfGirth, real(h.feet()), 0.07)
	})
}

func TestACharacterNeverEntersAnything(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for seed := range 4 * *breadth {
			h, d := fresh(), luckOf(seed)
			corners := []complex128{-6 - 6i, 6 - 6i, 6 + 6i, -6 + 6i}
			h.spawn(physics.Static(vec(0, 0)), pen(seed, corners...)...)
			var rooms []blob
			for range 16 {
				body, shape := physics.Static(vecOf(cmplx.Rect(d.within(3.5, 7), d.angle()))).Turned(num(d.angle())), d.shape(d.within(0.1, 0.8))
				h.spawn(body, shape)
				rooms = append(rooms, blobOf(shape, body).minus(blobOf(h.figure, physics.Body{})))
			}
			h.enter(0, -0.5)
			var covered float64
			for step := range 300 {
				if step%15 == 0 {
					h.pace, h.Velocity.Y = num(d.within(-1, 1)*[]float64{5, 10, 200}[d.IntN(3)]), num(float64(d.IntN(2))*d.within(-30, 15))
				}
				from, least := h.feet(), math.Inf(1)
				h.run(1)
				for _, room := range rooms {
					gap, _ := room.gap(h.feet())
					least = min(least, gap)
				}
				if covered += norm(h.feet() - from); least < 0.9*skin || h.Crushed || !penned(h.feet(), corners) {
					t.Fatalf("seed %d, step %d: from %v to %v, where the gap is %v", seed, step, from, h.feet(), least)
				}
			}
			require.Greater(t, covered, 2.0, "seed %d", seed)
		}
	})
}
