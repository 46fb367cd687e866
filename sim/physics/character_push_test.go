package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/sim/physics"
)

// wear sets a flat box of some mass on the character's head.
func (h *hero) wear(mass float64) {
	hat, shape := physics.Dynamic(vecOf(h.feet()+complex(0, h.height()+0.1))), box(0.5, 0.2)
	hat.FixedRotation, shape.Density = true, num(mass/0.1)
	h.spawn(hat, shape)
}

// leap jumps at 7 m/s, and returns how high that went and for how many steps.
func (h *hero) leap() (height float64, steps int) {
	from := imag(h.feet())
	h.Velocity.Y = num(7)
	for ; steps == 0 || !h.OnGround && steps < 1000; steps++ {
		h.run(1)
		height = max(height, imag(h.feet())-from)
	}
	return height, steps
}

func TestAJumpSharesItsMomentumWithWhatIsOverhead(t *testing.T) {
	eachFigureAndRate(t, func(t *testing.T, rate int, fresh func() *hero) {
		for _, mass := range []float64{0.01, 0.25, 1, 20, 500} {
			h := fresh()
			h.ground()
			h.alight(0, 0.02)
			h.wear(mass)
			h.run(rate)
			speed := 7 * 20 / (20 + mass)
			height, _ := h.leap()
			// Any jump falls short by half a step's travel.
			assert.InDelta(t, max(speed*speed/20-speed/2/float64(rate), 0), height, 0.03, "under %v kg", mass)
		}
	})
}

func TestALightBodyThatCannotYieldStopsAJump(t *testing.T) {
	eachFigureAndRate(t, func(t *testing.T, rate int, fresh func() *hero) {
		h := fresh()
		h.ground()
		h.alight(0, 0.02)
		h.wear(0.25)
		h.block(-2, h.height()+0.7, 2, 5)
		h.run(rate)
		height, steps := h.leap()
		assert.InDelta(t, 0.5-2*skin, height, 0.03)
		assert.Less(t, float64(steps)/float64(rate), 0.6, "it hangs in the air")
	})
}

func TestACharacterDoesNotPinACrateInAWall(t *testing.T) {
	eachFigureAndRate(t, func(t *testing.T, rate int, fresh func() *hero) {
		for phase := range 8 {
			h, wall := fresh(), 3+0.03*float64(phase)
			h.ground()
			h.block(wall, 0, wall+1, 2)
			crate := h.spawn(physics.Dynamic(vec(2, 0.25)), box(0.5, 0.5))
			h.alight(0, 0.02)
			h.pace = num(5)
			h.run(2 * rate)
			assert.Less(t, math.Abs(real(h.place(crate))+0.25-wall), 0.005, "with the wall at %v", wall)
			h.pace = num(0)
			h.run(rate)
			assert.False(t, h.Awake(h.world, crate))
		}
	})
}
