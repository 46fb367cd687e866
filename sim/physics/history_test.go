package physics_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/snapshot"
)

// These are the ways in which a cache's history could show, and that random scenes seldom find.

// sameOnward requires a world to go on as a new one does from its state.
func (r *rig) sameOnward(steps int) {
	r.t.Helper()
	require.NoError(r.t, r.world.Save(0))
	lived := r.world
	fresh, err := sim.NewWorld(r.game, sim.Config{Players: 1})
	require.NoError(r.t, err)
	require.NoError(r.t, fresh.Decode(0, lived.Encode(0)))
	fresh.Load(0)
	for step := range steps {
		var hashes [2]uint64
		for i, world := range []*sim.World{fresh, lived} {
			r.world = world
			r.run(1)
			hashes[i] = r.hash()
		}
		require.Equal(r.t, hashes[0], hashes[1], "step %d", step)
	}
}

// shuffle leaves the shapes as they are, but in another order in every list and tree.
func (r *rig) shuffle(f *sim.Frame, random *fixed.Rand) {
	var all []sim.Entity
	for e := range r.Shapes(f, sim.Entity{}) {
		all = slices.Insert(all, random.IntN(len(all)+1), e)
	}
	for _, e := range all {
		require.NoError(r.t, r.SetShape(f, e, first(r.Shape(f, e))))
	}
}

func TestExactTiesAreBrokenAlikeWhateverTheHistory(t *testing.T) {
	for seed := range uint64(6) {
		r, random := newRig(t), fixed.NewRand(seed, 0)
		for _, x := range []float64{0, 10} { // valleys, whose two sides are hit at once
			r.spawn(physics.Static(vec(x, 0)), physics.Segment(vec(-3, 1), vec(0, 0)), physics.Segment(vec(0, 0), vec(3, 1)))
		}
		r.spawn(physics.Static(vec(30, 0)), physics.Polygon(vec(-2, 0), vec(2, 0), vec(0, 1)))
		r.spawn(physics.Static(vec(20, -0.5)), box(9, 1), box(9, 1), box(9, 1), box(9, 1))
		var hero sim.Entity
		r.do(func(f *sim.Frame) {
			physics.Must(r.Spawn(f, thrown(0, 6, 0, -100), circle(0.25)))
			physics.Must(r.Spawn(f, thrown(10, 6, 0, -100), circle(0.25).Moved(vec(-1, 0)), circle(0.25).Moved(vec(1, 0))))
			physics.Must(r.Spawn(f, thrown(30, 6, 0, -100), circle(0.25).Moved(vec(-1, 0)), circle(0.25).Moved(vec(1, 0))))
			hero = physics.Must(r.Spawn(f, physics.Kinematic(vec(20, 0.51)), circle(0.5)))
		})
		r.before = func(f *sim.Frame) {
			if f.Frame() == 0 {
				r.shuffle(f, &random)
				return
			}
			c := physics.NewCharacter()
			require.NoError(t, r.Move(f, hero, &c))
			require.True(t, c.OnGround)
			r.Mut(f, hero).Damping = fixed.Int(c.GroundShape.Index()) // to get it into the hash
		}
		r.run(1)
		r.sameOnward(20)
	}
}

func TestADespawnedShapeWeighsNothingAtOnce(t *testing.T) {
	r := newRig(t)
	e := r.spawn(physics.Dynamic(vec(0, 0)), box(1, 1), box(2, 2))
	second := r.shapesOf(e)[1]
	r.do(func(f *sim.Frame) {
		f.Despawn(second)
		physics.Must(r.Attach(f, e, box(1, 2)))
	})
	assert.InDelta(t, 3, r.body(e).Mass().Amount.Float64(), 1e-6)
}

func TestACharacterLooksNoFartherForAShapeThatIsDead(t *testing.T) {
	r := newRig(t)
	deck := physics.Kinematic(vec(0, -0.5))
	deck.Spin = num(0.5)
	ground := r.spawn(deck, box(4, 1), sensing(circle(1).Moved(vec(0, -200))))
	hero, far := r.spawn(physics.Kinematic(vec(0, 0.51)), box(1, 1)), r.shapesOf(ground)[1]
	r.before = func(f *sim.Frame) {
		c := physics.NewCharacter()
		c.OnGround, c.Ground, c.GroundShape = true, ground, ground
		require.NoError(t, r.Move(f, hero, &c))
	}
	r.after = func(f *sim.Frame) {
		if f.Frame() == 4 {
			wall := physics.Kinematic(vec(-2.6, 0.9))
			wall.Velocity = vec(150, 0)
			physics.Must(r.Spawn(f, wall, box(0.4, 0.4)))
			f.Despawn(far)
		}
	}
	r.run(5)
	r.sameOnward(2)
}

func TestQueriesMayEndInAnyOrder(t *testing.T) {
	r := newRig(t)
	r.spawn(physics.Static(vec(0, 0)), circle(1), circle(2))
	e := r.spawn(physics.Static(vec(9, 0)), circle(1), circle(2))
	early, stopEarly := iter.Pull(r.At(r.world, vec(0, 0), physics.Filter{}))
	late, stopLate := iter.Pull(r.At(r.world, vec(9, 0), physics.Filter{}))
	defer stopLate()
	early()
	late()
	stopEarly()
	assert.Equal(t, r.shapesOf(e)[1], first(late()).Shape)
}

func TestADamagedCensusCannotHideADespawn(t *testing.T) {
	r := newRig(t)
	r.ground()
	crate := r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	r.run(90)
	top := r.spawn(thrown(0, 1.5, 0, -1), box(1, 1))
	require.NoError(t, r.world.Save(0))
	image, err := snapshot.Parse(r.world.Encode(0))
	require.NoError(t, err)
	for row := range image.Rows("physics.Space") {
		require.NoError(t, row.Value.Set("census.bodies", "2"))
		require.NoError(t, row.Value.Set("census.shapes", "2"))
	}
	require.NoError(t, r.world.Decode(0, image.Encode()))
	r.world.Load(0)
	r.before = func(f *sim.Frame) { f.Despawn(crate) }
	r.run(60)
	assert.InDelta(t, 0.5, r.body(top).Position().Y.Float64(), 0.001)
}
