package physics_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func sensing(shape physics.Shape) physics.Shape {
	shape.Sensor = true
	return shape
}

func (r *rig) contactsOf(e sim.Entity) []physics.Contact {
	return slices.Collect(r.Contacts(r.world, e))
}

func TestALandingBeginsOnceAndALeapEndsIt(t *testing.T) {
	r := newRig(t)
	ground, crate := r.ground(), r.spawn(physics.Dynamic(vec(3, 1.75)), box(2, 1))
	r.run(200)
	require.Len(t, r.began, 1)
	require.Empty(t, r.ended)
	require.False(t, r.Awake(r.world, crate), "falling asleep ends nothing")
	c := r.began[0]
	assert.Equal(t, [4]sim.Entity{ground, crate, ground, crate}, [4]sim.Entity{c.A, c.B, c.ShapeA, c.ShapeB})
	assert.InDelta(t, 0, c.Point.Dist(vec(3, 0)).Float64(), 0.05)
	assert.InDelta(t, 1, c.Normal.Y.Float64(), 1e-6)
	assert.InDelta(t, 5, c.Speed.Float64(), 0.2)
	assert.InDelta(t, 2*5, c.Impulse.Float64(), 0.7)

	resting := r.contactsOf(crate)
	require.Len(t, resting, 1)
	assert.Equal(t, crate, resting[0].A)
	assert.InDelta(t, -1, resting[0].Normal.Y.Float64(), 1e-6)
	assert.InEpsilon(t, 2*10/60.0, resting[0].Impulse.Float64(), 0.001, "its weight for a step")

	r.do(func(f *sim.Frame) { r.Mut(f, crate).Velocity = vec(0, 5) })
	r.run(3)
	assert.Equal(t, []physics.Contact{{A: ground, B: crate, ShapeA: ground, ShapeB: crate}}, r.ended)
	assert.Len(t, r.began, 1)
	assert.Empty(t, r.contactsOf(sim.Entity{}))
}

func TestANearMissIsNoContact(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	r.ground()
	e := r.spawn(thrown(0, 0.51, 1, 0), box(1, 1))
	r.run(60)
	assert.Empty(t, r.began)
	assert.Empty(t, r.contactsOf(e))
}

func TestEventsComeInOrderOfIndex(t *testing.T) {
	r := newRig(t)
	for _, x := range []float64{4, -2, 0} {
		r.spawn(physics.Dynamic(vec(x, 1)), box(1, 1), box(1, 1).Moved(vec(0.5, 0)))
	}
	r.ground()
	r.spawn(physics.Dynamic(vec(9, 1)), box(1, 1))
	r.run(60)
	require.Len(t, r.began, 7)
	assert.True(t, slices.IsSortedFunc(r.began, func(a, b physics.Contact) int {
		return cmp.Or(a.ShapeA.Index()-b.ShapeA.Index(), a.ShapeB.Index()-b.ShapeB.Index())
	}))
	for _, c := range r.began {
		assert.Less(t, c.ShapeA.Index(), c.ShapeB.Index())
		assert.Equal(t, c.A, first(r.Shape(r.world, c.ShapeA)).Body())
	}
}

func TestAContactEndsWhenItsShapeGoes(t *testing.T) {
	for name, remove := range map[string]func(*rig, *sim.Frame, sim.Entity){
		"despawned": func(_ *rig, f *sim.Frame, e sim.Entity) { f.Despawn(e) },
		"removed":   func(r *rig, f *sim.Frame, e sim.Entity) { r.Remove(f, e) },
	} {
		for _, steps := range []int{10, 100} { // awake, and asleep
			r := newRig(t)
			ground, crate := r.ground(), r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
			r.run(steps)
			r.do(func(f *sim.Frame) { remove(r, f, crate) })
			// One that takes its place is not mistaken for it.
			next := r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
			r.run(1)
			assert.Equal(t, []physics.Contact{{A: ground, B: crate, ShapeA: ground, ShapeB: crate}}, r.ended, name)
			require.Len(t, r.began, 2, name)
			assert.Equal(t, next, r.began[1].B, name)
		}
	}
}

func TestASensorReportsAndStopsNothing(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	gate := r.spawn(physics.Static(vec(0, 0)), sensing(box(2, 20)))
	r.spawn(physics.Static(vec(0, 9)), box(4, 1))
	walker := physics.Kinematic(vec(-3, -5))
	walker.Velocity = vec(2, 0)
	ball, person := r.spawn(thrown(-3, 0, 3, 0), circle(0.5)), r.spawn(walker, circle(0.5), sensing(circle(1)))

	r.run(29)
	assert.Empty(t, r.began)
	r.run(31)
	require.Len(t, r.began, 2, "no wall, and no other sensor")
	assert.Equal(t, [2]sim.Entity{ball, person}, [2]sim.Entity{r.began[0].B, r.began[1].ShapeB})
	assert.True(t, r.began[0].Sensor)
	assert.Len(t, r.contactsOf(gate), 2)
	r.run(120)
	assert.Len(t, r.ended, 2)
	assert.Equal(t, vec(3, 0), r.body(ball).Velocity)
}

func TestASensorKeepsWhatSleepsInItAndNoticesWhenItMoves(t *testing.T) {
	r := newRig(t)
	r.ground()
	crate := r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	r.run(100)
	zone := r.spawn(physics.Static(vec(0, 1)), sensing(circle(3)))
	r.run(100)
	require.False(t, r.Awake(r.world, crate))
	assert.Len(t, r.contactsOf(zone), 1)
	assert.Empty(t, r.ended)
	r.do(func(f *sim.Frame) { require.NoError(t, r.Teleport(f, zone, vec(50, 0), num(0))) })
	r.run(1)
	assert.Equal(t, []physics.Contact{{A: crate, B: zone, ShapeA: crate, ShapeB: zone, Sensor: true}}, r.ended)
}

func TestLayersAndGroups(t *testing.T) {
	type filter struct{ layers, ignores, group uint32 }
	for _, c := range []struct {
		floor, ball filter
		collide     bool
	}{
		{filter{1, 0, 0}, filter{1, 0, 0}, true},
		{filter{1, 2, 0}, filter{2, 0, 0}, false},
		{filter{5, 0, 0}, filter{2, 4, 0}, false},
		{filter{1, 1, 0}, filter{2, 2, 0}, true},
		{filter{1, 0, 7}, filter{1, 0, 7}, false},
		{filter{1, 0, 7}, filter{1, 0, 8}, true},
	} {
		r := newRig(t)
		floor, ball := box(9, 1), circle(0.5)
		floor.Layers, floor.Ignores, floor.Group = c.floor.layers, c.floor.ignores, c.floor.group
		ball.Layers, ball.Ignores, ball.Group = c.ball.layers, c.ball.ignores, c.ball.group
		slab, e := r.spawn(physics.Static(vec(0, -0.5)), floor), r.spawn(physics.Dynamic(vec(0, 1)), ball)
		r.run(100)
		assert.Equal(t, c.collide, r.body(e).Position().Y.Sign() > 0, "%v", c)

		floor.Ignores = ball.Layers
		r.do(func(f *sim.Frame) { require.NoError(t, r.SetShape(f, slab, floor)) })
		r.run(60)
		assert.Negative(t, r.body(e).Position().Y.Sign(), "a change of layers counts at once")
		assert.Len(t, r.ended, len(r.began))
	}
}

func TestAVetoLetsShapesPass(t *testing.T) {
	r := newRig(t)
	ground := r.ground()
	ghost, solid := r.spawn(physics.Dynamic(vec(-3, 0.5)), box(1, 1)), r.spawn(physics.Dynamic(vec(3, 0.5)), box(1, 1))
	r.allow = func(v sim.View, c physics.Contact) bool {
		assert.Equal(t, ground, c.A)
		_, involved := c.From(ghost)
		return !involved || v.Frame() < 10
	}
	r.run(90)
	assert.Less(t, r.body(ghost).Position().Y.Float64(), -3.0)
	assert.InDelta(t, 0.5, r.body(solid).Position().Y.Float64(), 0.001)
	assert.Len(t, r.began, 2)
	require.Len(t, r.ended, 1)
	assert.Equal(t, ghost, r.ended[0].B)
}

func TestAOneWayPlatform(t *testing.T) {
	for _, shape := range []physics.Shape{circle(0.5), box(1, 1), physics.Capsule(vec(0, -0.25), vec(0, 0.25), num(0.25))} {
		for name, c := range map[string]struct {
			body physics.Body
			y    float64
		}{
			"from below":           {thrown(0, 0.5, 0, 9), 3.6},
			"fast from below":      {thrown(0, 0.5, 0, 40), 3.6},
			"from above":           {thrown(0, 9, 0, -60), 3.6},
			"only part of the way": {thrown(0, 0.5, 0, 7.5), 0.5},
			"from the side":        {thrown(-3, 3, 12, 0), 0.5},
		} {
			r := newRig(t)
			r.ground()
			platform := box(4, 0.2)
			platform.OneWay, c.body.FixedRotation = true, true
			r.spawn(physics.Static(vec(0, 3)), platform)
			e := r.spawn(c.body, shape)
			r.run(600)
			assert.InDelta(t, c.y, r.body(e).Position().Y.Float64(), 0.002, name)
			assert.GreaterOrEqual(t, r.body(e).Position().X.Sign(), 0, name)
		}
	}
}

func TestASleeperThatIsStruckOutOfASensorEnteredItOnce(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	zone := box(0.6, 0.6)
	zone.Sensor = true
	r.spawn(physics.Static(vec(0.25, 0)), zone)
	ball := r.spawn(physics.Dynamic(vec(0, 0)), circle(0.1))
	r.run(60)
	require.False(t, r.Awake(r.world, ball))
	bat := physics.Kinematic(vec(-0.5, 0))
	bat.Velocity = vec(120, 0)
	blade := box(0.1, 1)
	blade.Group = 1
	r.spawn(bat, blade)
	r.run(3)
	count := 0
	for _, c := range r.began {
		if _, ok := c.From(ball); ok && c.Sensor {
			count++
		}
	}
	assert.Equal(t, 1, count, "the ball entered the sensor once")
}
