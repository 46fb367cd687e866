package physics_test

import (
	"math/cmplx"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics"
)

func TestEachPassageThroughASensorIsToldOnce(t *testing.T) {
	for seed := range 160 * *breadth {
		r, d := newRig(t).gravity(0, 0), luckOf(seed)
		gate, speed := []physics.Shape{box(0.02, 40), box(1, 40), physics.Segment(vec(0, -20), vec(0, 20))}[d.IntN(3)], []float64{6, 20, 60, 200}[d.IntN(4)]
		shape, _ := d.missile(seed % 3)
		runner := []func(fixed.Vec) physics.Body{physics.Dynamic, physics.Kinematic}[d.IntN(2)](vec(d.within(-3, -1.6), 0))
		runner = runner.Weighing(physics.Mass{Amount: num(1), Gyration: num(1)}).Turned(num(d.angle()))
		runner.Velocity, runner.Bullet = vecOf(cmplx.Rect(speed, d.within(-0.5, 0.5))), d.IntN(2) == 0
		gate.Sensor = d.IntN(2) == 0
		shape.Sensor = !gate.Sensor
		post := physics.Kinematic(vec(0, 0))
		post.Velocity = vec(-30*float64(d.IntN(2)), 0)
		r.spawn(post, gate)
		r.spawn(runner, shape)
		r.run(int(400/speed) + 2)
		require.Len(t, r.began, 1, "seed %d", seed)
		require.Len(t, r.ended, 1, "seed %d", seed)
		require.True(t, r.began[0].Sensor && r.ended[0].ShapeA == r.began[0].ShapeA)
	}
}

func TestASensorBehindAWallIsNotCrossed(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	gate := box(0.1, 4)
	gate.Sensor = true
	before := r.spawn(physics.Static(vec(1, 0)), gate)
	r.spawn(physics.Static(vec(2, 0)), box(0.1, 4))
	r.spawn(physics.Static(vec(2.5, 0)), gate)
	r.fire(0, 200, 0, 0, false, circle(0.025))
	r.run(1)
	require.Len(t, r.began, 1)
	assert.Equal(t, before, r.began[0].A)
	assert.InDelta(t, 200, r.began[0].Speed.Float64(), 0.01)
}
