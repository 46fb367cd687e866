package physics_test

import (
	"cmp"
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func (r *rig) shapesOf(body sim.Entity) (entities []sim.Entity) {
	for e := range r.Shapes(r.world, body) {
		entities = append(entities, e)
	}
	return entities
}

func (r *rig) hash() uint64 {
	require.NoError(r.t, r.world.Save(0))
	return r.world.Hash(0)
}

func TestShapesComeAndGoAndTheMassFollows(t *testing.T) {
	r := newRig(t)
	e := r.spawn(physics.Dynamic(vec(0, 0)), box(1, 1), box(1, 1).Moved(vec(2, 0)))
	weighs := func(mass, x float64) {
		t.Helper()
		m := r.body(e).Mass()
		assert.InDelta(t, mass, m.Amount.Float64(), 1e-6)
		assert.InDelta(t, x, m.Center.X.Float64(), 1e-5)
	}
	weighs(2, 1)

	var third sim.Entity
	r.do(func(f *sim.Frame) { third = physics.Must(r.Attach(f, e, box(2, 1).Moved(vec(5, 0)))) })
	weighs(4, 3)
	shapes := r.shapesOf(e)
	require.Len(t, shapes, 3)
	assert.Equal(t, [2]sim.Entity{e, third}, [2]sim.Entity{shapes[0], shapes[2]})

	r.do(func(f *sim.Frame) { require.NoError(t, r.Detach(f, e)) })
	weighs(3, 4)
	r.do(func(f *sim.Frame) { f.Despawn(third) })
	r.run(1)
	weighs(1, 2)

	r.do(func(f *sim.Frame) {
		require.ErrorContains(t, r.Detach(f, shapes[1]), "needs mass")
		require.NoError(t, r.SetMass(f, e, physics.Mass{Amount: num(7), Gyration: num(1)}))
		assert.Equal(t, e, physics.Must(r.Attach(f, e, circle(1))), "the body's own entity is free again")
	})
	weighs(7, 0)
	r.do(func(f *sim.Frame) {
		require.NoError(t, r.SetShape(f, e, box(1, 1)))
		require.NoError(t, r.SetMass(f, e, physics.Mass{}))
	})
	weighs(2, 1)
}

func TestAMassAloneIsSpreadAsTheShapesAre(t *testing.T) {
	r := newRig(t)
	m := r.body(r.spawn(physics.Dynamic(vec(0, 0)).Weighing(physics.Mass{Amount: num(70)}), circle(2).Moved(vec(1, 0)))).Mass()
	assert.Equal(t, num(70), m.Amount)
	assert.Equal(t, vec(1, 0), m.Center)
	assert.InDelta(t, math.Sqrt2, m.Gyration.Float64(), 1e-6)
}

func TestAssigningAWholeBodyPanicsWithTheRemedy(t *testing.T) {
	r := newRig(t)
	e := r.spawn(physics.Dynamic(vec(0, 0)), circle(1))
	r.before = func(f *sim.Frame) { *r.Mut(f, e) = physics.Dynamic(vec(0, 9)) }
	assert.PanicsWithError(t, "system physics_test.newRigWith.func1 panicked in the step from frame 0: physics: body 0#1 has been assigned as a whole: set its fields, or use Teleport, SetKind or SetMass", func() { r.run(1) })
}

func TestABodyTakesItsShapesWithIt(t *testing.T) {
	r := newRig(t)
	a, b := r.spawn(physics.Dynamic(vec(0, 0)), circle(1), circle(2)), r.spawn(physics.Static(vec(9, 0)), circle(1), circle(2))
	r.do(func(f *sim.Frame) {
		assert.True(t, r.Remove(f, a))
		assert.False(t, r.Remove(f, a))
		f.Despawn(b)
	})
	assert.Empty(t, r.shapesOf(sim.Entity{}))
	r.run(1)
	assert.Equal(t, 1, r.world.Population())
	assert.Empty(t, maps.Collect(r.Bodies(r.world)))

	r.do(func(f *sim.Frame) {
		require.NoError(t, r.Add(f, a, physics.Dynamic(vec(0, 0)), circle(1)))
		require.ErrorContains(t, r.Add(f, a, physics.Dynamic(vec(0, 0)), circle(1)), "already")
		require.ErrorContains(t, r.Add(f, b, physics.Dynamic(vec(0, 0)), circle(1)), "not alive")
		assert.Nil(t, r.Mut(f, b))
		require.ErrorContains(t, r.Teleport(f, b, vec(0, 0), num(0)), "not a body")
		require.ErrorContains(t, r.Detach(f, b), "not a shape")
	})
}

func TestAKindCanChange(t *testing.T) {
	r := newRig(t)
	r.ground()
	e := r.spawn(thrown(0, 5, 1, 0), box(1, 1))
	become := func(kind physics.Kind, x, y float64) {
		t.Helper()
		r.do(func(f *sim.Frame) { require.NoError(t, r.SetKind(f, e, kind)) })
		r.run(120)
		assert.InDelta(t, 0, r.body(e).Position().Dist(vec(x, y)).Float64(), 0.001, kind)
	}
	become(physics.KinematicKind, 2, 5)
	become(physics.StaticKind, 2, 5)
	become(physics.DynamicKind, 2, 0.5)
}

func TestWhatCannotBeUsedIsRefusedWithItsCause(t *testing.T) {
	at := physics.Dynamic(vec(0, 0))
	with := func(change func(*physics.Shape)) physics.Shape {
		shape := box(1, 1)
		change(&shape)
		return shape
	}
	weightless := box(20, 0.1)
	weightless.Density = fixed.Num{}
	for cause, c := range map[string]struct {
		body   physics.Body
		shapes []physics.Shape
	}{
		"shape 1: it has no points":                       {at, []physics.Shape{box(1, 1), {}}},
		"at most 8 corners":                               {at, []physics.Shape{physics.Polygon(make([]fixed.Vec, 300)...)}},
		"less than 1 mm apart, at (1, 0)":                 {at, []physics.Shape{physics.Polygon(vec(0, 0), vec(1, 0), vec(1, 0), vec(0, 1))}},
		"points are less than 1 mm":                       {at, []physics.Shape{box(-1, 1)}},
		"in a line":                                       {at, []physics.Shape{physics.Polygon(vec(0, 0), vec(1, 1), vec(2, 2))}},
		"not convex":                                      {at, []physics.Shape{physics.Polygon(vec(0, 0), vec(2, 0), vec(0.5, 0.5), vec(0, 2))}},
		"out of order":                                    {at, []physics.Shape{physics.Polygon(vec(0, 0), vec(1, 1), vec(1, 0), vec(0, 1))}},
		"0.005 m thick":                                   {at, []physics.Shape{box(3, 0.005)}},
		"it is 0 m thick":                                 {at, []physics.Shape{circle(0)}},
		"its radius is -1 m":                              {at, []physics.Shape{circle(-1)}},
		"more than 1000 m":                                {at, []physics.Shape{box(1, 1).Moved(vec(800, 800))}},
		"reaches more":                                    {at, []physics.Shape{physics.Segment(vec(0, 0), fixed.Vec{X: fixed.MinNum(), Y: fixed.MaxNum()})}},
		"at least 2 points":                               {physics.Static(vec(0, 0)), physics.Chain(vec(0, 0))},
		"shape 1: the link's ends":                        {physics.Static(vec(0, 0)), physics.Chain(vec(0, 0), vec(1, 0), vec(1, 0))},
		"its density is -1":                               {at, []physics.Shape{with(func(s *physics.Shape) { s.Density = num(-1) })}},
		"its friction is 5":                               {at, []physics.Shape{made(box(1, 1), 5, 0)}},
		"its restitution is -0.5":                         {at, []physics.Shape{made(box(1, 1), 0, -0.5)}},
		"its surface speed":                               {at, []physics.Shape{with(func(s *physics.Shape) { s.SurfaceSpeed = num(101) })}},
		"needs mass":                                      {at, []physics.Shape{physics.Segment(vec(0, 0), vec(1, 0)), sensing(circle(1))}},
		"its mass is 0.000001":                            {at.Weighing(physics.Mass{Amount: fixed.Must("0.000001"), Gyration: num(1)}), nil},
		"kg, and must be from 0.00001 to 1000000000":      {at, []physics.Shape{with(func(s *physics.Shape) { *s = box(900, 900); s.Density = num(1e6) })}},
		"its radius of gyration is 0 m":                   {at.Weighing(physics.Mass{Amount: num(1)}), nil},
		"its inertia is too small":                        {at, []physics.Shape{circle(0.1), weightless}},
		"position is 2000000 m, and must be from -100000": {physics.Static(vec(0, 2e6)), nil},
	} {
		require.ErrorContains(t, physics.Check(c.body, c.shapes...), cause)
		r := newRig(t)
		before := r.hash()
		r.do(func(f *sim.Frame) {
			_, err := r.Spawn(f, c.body, c.shapes...)
			require.ErrorContains(t, err, cause)
		})
		assert.Equal(t, before, r.hash(), "%s: something changed", cause)
	}
}

func TestARefusedChangeChangesNothing(t *testing.T) {
	r := newRig(t)
	wall, e := r.spawn(physics.Static(vec(9, 9))), r.spawn(physics.Dynamic(vec(0, 0)), box(1, 1))
	before := r.hash()
	r.do(func(f *sim.Frame) {
		_, err := r.Attach(f, e, circle(1), circle(0))
		require.ErrorContains(t, err, "body 1#2: shape 1")
		require.Error(t, r.SetShape(f, e, sensing(circle(1))))
		require.Error(t, r.SetMass(f, e, physics.Mass{Amount: num(-1)}))
		require.Error(t, r.Teleport(f, e, vec(2e6, 0), num(0)))
		require.Error(t, r.SetKind(f, wall, physics.DynamicKind))
		require.Error(t, r.SetKind(f, wall, 7))
	})
	assert.Equal(t, before, r.hash())
}

func TestMistakesInADeclarationPanic(t *testing.T) {
	rules := sim.NewRules("twice", 1)
	assert.Nil(t, physics.Of(&sim.Game{Rules: rules}))
	assert.Panics(t, func() { physics.Declare(rules, physics.Options{Substeps: 65}) })
	space := physics.Declare(rules, physics.Options{})
	assert.Same(t, space, physics.Of(&sim.Game{Rules: rules}))
	assert.PanicsWithError(t, "sim: game twice: *physics.Space is declared twice: keep one, and share its handle", func() {
		physics.Declare(rules, physics.Options{})
	})
}

func TestChangesAllocateNothingOnceTheyHaveBeenMade(t *testing.T) {
	r := newRig(t)
	r.ground()
	var e sim.Entity
	r.before = func(f *sim.Frame) {
		if f.Frame()%2 == 0 {
			r.Remove(f, e)
		}
		f.Despawn(e)
		e = physics.Must(r.Spawn(f, physics.Dynamic(vec(0, 9)), box(1, 1), circle(1)))
		extra := physics.Must(r.Attach(f, e, circle(2)))
		if cmp.Or(r.SetShape(f, extra, box(2, 2)), r.Detach(f, extra), r.Teleport(f, e, vec(0, 20), num(1)), r.SetKind(f, e, physics.DynamicKind)) != nil {
			t.Fail()
		}
	}
	r.run(10)
	assert.Zero(t, allocs.PerRun(1, func() { r.run(50) }))
}
