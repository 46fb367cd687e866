package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim/physics"
)

func stairs(rise, tread float64, count int) []complex128 {
	line := []complex128{-5}
	for i := range count {
		line = append(line, complex(1+float64(i)*tread, float64(i)*rise), complex(1+float64(i)*tread, float64(i+1)*rise))
	}
	return append(line, complex(30, float64(count)*rise))
}

func TestACharacterTakesStairs(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for seed := range 12 * *breadth {
			h, d := fresh(), luckOf(seed)
			rise, pace := []float64{0.02, 0.15, 0.3}[seed%3], d.within(1, 9)
			h.terrain(seed%2 == 0, stairs(rise, d.within(0.3, 0.6), 4)...)
			h.alight(0, 0.02)
			h.march(pace, int(240/pace))
			require.InDelta(t, 4*rise+skin, imag(h.feet()), 1e-4)
			h.march(-pace, int(240/pace))
			require.InDelta(t, skin, imag(h.feet()), 1e-4)
		}
	})
}

func TestAStepThatIsTooTallIsAWallAndACliff(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, pace := range []float64{1, 3, 12} {
			h := fresh()
			h.terrain(false, stairs(0.32, 1, 1)...)
			h.alight(0, 0.02)
			h.pace = num(pace)
			h.run(60)
			assert.InDelta(t, 0, norm(h.feet()-complex(1-halfGirth-skin, skin)), 1e-4)
			assert.True(t, h.OnWall && h.OnGround)
			assert.Equal(t, vec(-1, 0), h.WallNormal)
			assert.True(t, h.Velocity.IsZero())
			h.stays()

			h = fresh()
			h.terrain(false, stairs(0.6, 1, 1)...)
			h.alight(1.1, 0.62)
			h.pace = num(-pace)
			for step := 0; h.OnGround; step++ {
				h.run(1)
				require.Less(t, step, 30, "it never left the ground, at %v m/s", pace)
			}
		}
	})
}

func TestACharacterTakesStairsAtAnyTickRate(t *testing.T) {
	eachFigure(t, func(t *testing.T, fresh func() *hero) {
		for _, rate := range []int{10, 30, 240} {
			h := fresh()
			h.rig = newRigWith(t, rate, physics.Options{})
			h.terrain(true, stairs(0.3, 0.4, 3)...)
			h.alight(0, 0.02)
			h.pace = num(2)
			h.run(3 * rate / 2)
			assert.InDelta(t, 0, norm(h.feet()-complex(3, 0.9+skin)), 1e-3, "at %d Hz", rate)
		}
	})
}
