package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func TestTopSpeedUnderDampingIsAlikeAtEachTickRate(t *testing.T) {
	for _, rate := range []int{20, 60, 120} {
		r, body := newRigWith(t, rate, physics.Options{}), physics.Dynamic(vec(0, 0))
		body.Damping, body.SpinDamping = num(5), num(4)
		e := r.spawn(body.Weighing(physics.Mass{Amount: num(2), Gyration: num(1)}), circle(1))
		r.before = func(f *sim.Frame) { r.Mut(f, e).Torque = num(24) }
		falling := r.spawn(body, circle(0.5).Moved(vec(9, 0)))
		r.run(3 * rate)
		assert.InDelta(t, 24.0/2/4, r.body(e).Spin.Float64(), 0.005, rate)
		assert.InDelta(t, -10.0/5, r.body(falling).Velocity.Y.Float64(), 0.005, rate)
	}
}
