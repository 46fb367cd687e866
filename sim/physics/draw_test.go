package physics_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// A drawing is all that Draw showed.
type drawing struct {
	shapes   []physics.DrawnShape
	joints   []physics.DrawnJoint
	contacts []physics.Contact
}

func (d *drawing) Shape(s physics.DrawnShape) { d.shapes = append(d.shapes, s) }
func (d *drawing) Joint(j physics.DrawnJoint) { d.joints = append(d.joints, j) }
func (d *drawing) Contact(c physics.Contact)  { d.contacts = append(d.contacts, c) }

func drawingOf(r *rig) *drawing {
	d := new(drawing)
	r.Draw(r.world, d)
	return d
}

func assertDrawnAt(t *testing.T, got []fixed.Vec, want ...fixed.Vec) {
	t.Helper()
	require.Len(t, got, len(want))
	for i := range want {
		assert.Less(t, got[i].Dist(want[i]).Float64(), 1e-4, "point %d is %v, not %v", i, got[i], want[i])
	}
}

func TestShapesAreDrawnInTheWorldsFrame(t *testing.T) {
	r := newRig(t)
	sensor, ledge := circle(2).Moved(vec(1, 0)), box(2, 1)
	sensor.Sensor, ledge.OneWay = true, true
	clockwise := physics.Polygon(vec(0, 0), vec(0, 1), vec(2, 0)).Rounded(num(0.25))
	body := r.spawn(physics.Dynamic(vec(10, 20)).Turned(fixed.HalfPi()), clockwise, sensor)
	r.spawn(physics.Static(vec(0, -5)), physics.Chain(vec(0, 0), vec(1, 0), vec(2, 1))...)
	r.spawn(physics.Kinematic(vec(-9, 0)), ledge)

	shapes := drawingOf(r).shapes
	require.Len(t, shapes, 5)
	assertDrawnAt(t, shapes[0].Points(), vec(10, 22), vec(9, 20), vec(10, 20))
	assertDrawnAt(t, shapes[1].Points(), vec(10, 21))
	assertDrawnAt(t, shapes[2].Points(), vec(0, -5), vec(1, -5))
	assertDrawnAt(t, shapes[3].Points(), vec(1, -5), vec(2, -4))
	assert.Equal(t, num(0.25), shapes[0].Radius)
	assert.Equal(t, fixed.HalfPi(), shapes[1].Angle)
	assert.Equal(t, body, shapes[1].Body)
	assert.NotEqual(t, body, shapes[1].Shape)
	for i, kind := range []physics.Kind{physics.DynamicKind, physics.DynamicKind, physics.StaticKind, physics.StaticKind, physics.KinematicKind} {
		s := shapes[i]
		assert.Equal(t, kind, s.Kind, i)
		assert.Equal(t, []bool{kind != physics.StaticKind, i == 1, i == 2 || i == 3, i == 4}, []bool{s.Awake, s.Sensor, s.Link, s.OneWay}, i)
	}
}

func TestJointsAreDrawnWhereTheirBodiesHaveGone(t *testing.T) {
	r, world := newRig(t), sim.Entity{}
	a, b := r.spawn(physics.Dynamic(vec(1, 0)), box(1, 1)), r.spawn(physics.Dynamic(vec(5, 0)), box(1, 1))
	hinge := r.join(physics.Revolute(world, a, vec(2, 0)))
	r.join(physics.Prismatic(a, b, vec(3, 0), vec(2, 0)))
	r.join(physics.Ratchet(world, b, num(0.5)))
	r.do(func(f *sim.Frame) { require.NoError(t, r.Teleport(f, a, vec(1, 10), fixed.HalfPi())) })

	joints := drawingOf(r).joints
	require.Len(t, joints, 3)
	places := func(j physics.DrawnJoint) []fixed.Vec {
		return []fixed.Vec{j.A.Center, j.A.Anchor, j.B.Anchor, j.B.Center, j.Axis}
	}
	assertDrawnAt(t, places(joints[0]), vec(2, 0), vec(2, 0), vec(1, 11), vec(1, 10), vec(0, 0))
	assertDrawnAt(t, places(joints[1]), vec(1, 10), vec(1, 12), vec(3, 0), vec(5, 0), vec(0, 1))
	assertDrawnAt(t, places(joints[2]), vec(5, 0), vec(5, 0), vec(5, 0), vec(5, 0), vec(0, 0))
	assert.Equal(t, []sim.Entity{hinge, world, a}, []sim.Entity{joints[0].Joint, joints[0].A.Body, joints[0].B.Body})
	assert.Equal(t, "prismatic", joints[1].Name)
}

func TestWhatHasLostItsBodyIsNotDrawn(t *testing.T) {
	r := newRig(t)
	body := r.spawn(physics.Dynamic(vec(0, 0)), box(1, 1), circle(1))
	r.join(physics.Revolute(sim.Entity{}, body, vec(0, 1)))
	r.do(func(f *sim.Frame) { f.Despawn(body) })
	assert.Zero(t, *drawingOf(r))
}

func TestDrawShowsContactsAndSleepAndCostsNothing(t *testing.T) {
	r := newRig(t)
	r.ground()
	r.join(physics.Rotary(sim.Entity{}, r.spawn(physics.Dynamic(vec(3, 0.5)), box(1, 1))))
	r.run(120)
	require.NoError(t, r.world.Save(0))

	d := drawingOf(r)
	assert.False(t, d.shapes[1].Awake)
	require.Len(t, d.contacts, 1)
	assert.Less(t, d.contacts[0].Point.Dist(vec(3, 0)).Float64(), 0.05)
	assert.Zero(t, allocs.PerRun(5, func() {
		d.shapes, d.joints, d.contacts = d.shapes[:0], d.joints[:0], d.contacts[:0]
		r.Draw(r.world, d)
	}))
	require.NoError(t, r.world.Save(1))
	assert.Equal(t, r.world.Hash(0), r.world.Hash(1))
}
