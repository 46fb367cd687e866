package physics_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/snapshot"
)

// twoTowers returns a ground, and two towers of three boxes on it that sleep.
func twoTowers(t *testing.T) (r *rig, ground sim.Entity, left, right []sim.Entity) {
	r = newRig(t)
	ground = r.ground()
	for i := range 3 {
		left = append(left, r.spawn(physics.Dynamic(vec(-5, 0.5+float64(i))), box(1, 1)))
		right = append(right, r.spawn(physics.Dynamic(vec(5, 0.5+float64(i))), box(1, 1)))
	}
	r.run(60)
	require.Zero(t, r.countAwake(slices.Concat(left, right)))
	return r, ground, left, right
}

func (r *rig) countAwake(bodies []sim.Entity) (count int) {
	for _, e := range bodies {
		if r.Awake(r.world, e) {
			count++
		}
	}
	return count
}

func TestWhatDisturbsATowerWakesAllOfItAndNoOther(t *testing.T) {
	pusher := physics.Kinematic(vec(-6.1, 2.5))
	pusher.Velocity = vec(3, 0)
	for name, disturb := range map[string]func(r *rig, f *sim.Frame, left []sim.Entity){
		"an edit": func(r *rig, f *sim.Frame, left []sim.Entity) { r.Mut(f, left[0]) },
		"a ball": func(r *rig, f *sim.Frame, _ []sim.Entity) {
			physics.Must(r.Spawn(f, thrown(-5, 3.7, 0, -5), circle(0.5)))
		},
		"a kinematic body": func(r *rig, f *sim.Frame, _ []sim.Entity) { physics.Must(r.Spawn(f, pusher, circle(0.5))) },
		"a new wall": func(r *rig, f *sim.Frame, _ []sim.Entity) {
			physics.Must(r.Spawn(f, physics.Static(vec(-5, 3.4)), circle(0.5)))
		},
		"a despawn": func(_ *rig, f *sim.Frame, left []sim.Entity) { f.Despawn(left[0]) },
		"a removal": func(r *rig, f *sim.Frame, left []sim.Entity) { r.Remove(f, left[0]) },
		"a teleport": func(r *rig, f *sim.Frame, left []sim.Entity) {
			require.NoError(t, r.Teleport(f, left[0], vec(20, 9), num(0)))
		},
		"a new kind": func(r *rig, f *sim.Frame, left []sim.Entity) {
			require.NoError(t, r.SetKind(f, left[0], physics.StaticKind))
		},
		"a new shape": func(r *rig, f *sim.Frame, left []sim.Entity) { require.NoError(t, r.SetShape(f, left[0], box(1, 0.5))) },
	} {
		r, _, left, right := twoTowers(t)
		r.do(func(f *sim.Frame) { disturb(r, f, left) })
		r.run(5)
		assert.Equal(t, 2, r.countAwake(left[1:]), name)
		assert.Zero(t, r.countAwake(right), name)
	}
}

func TestWhatSleepsFallsWhenItsGroundGoes(t *testing.T) {
	for name, change := range map[string]func(r *rig, f *sim.Frame, ground sim.Entity){
		"despawned": func(_ *rig, f *sim.Frame, ground sim.Entity) { f.Despawn(ground) },
		"detached":  func(r *rig, f *sim.Frame, ground sim.Entity) { require.NoError(t, r.Detach(f, ground)) },
		"moved": func(r *rig, f *sim.Frame, ground sim.Entity) {
			require.NoError(t, r.Teleport(f, ground, vec(0, -99), num(0)))
		},
		"let go": func(r *rig, f *sim.Frame, ground sim.Entity) {
			require.NoError(t, r.SetKind(f, ground, physics.DynamicKind))
		},
		"left behind": func(r *rig, f *sim.Frame, _ sim.Entity) { r.SetGravity(f, vec(0, 10)) },
	} {
		r, ground, left, right := twoTowers(t)
		r.do(func(f *sim.Frame) { change(r, f, ground) })
		r.run(60)
		for _, e := range slices.Concat(left, right) {
			assert.InDelta(t, 10, r.body(e).Velocity.Len().Float64(), 0.1, name)
		}
	}
}

func TestATowerWakesWithoutSagging(t *testing.T) {
	r, _, left, _ := twoTowers(t)
	before := r.body(left[2]).Position()
	r.do(func(f *sim.Frame) { r.Mut(f, left[0]) })
	for range 10 {
		r.run(1)
		assert.Less(t, r.body(left[2]).Position().Dist(before).Float64(), 1e-4, "its contacts kept their impulses")
	}
	assert.Len(t, r.began, 6)
}

func TestASleeperIsStruckInTheStepThatWakesIt(t *testing.T) {
	r := newRig(t).gravity(0, 0)
	target := r.spawn(physics.Dynamic(vec(0, 0)), made(circle(0.5), 0, 1))
	r.run(60)
	require.False(t, r.Awake(r.world, target))
	cue := r.spawn(thrown(-3, 0, 4, 0), circle(0.5))
	r.run(60)
	assert.InDelta(t, 4, r.body(target).Velocity.X.Float64(), 0.001)
	assert.InDelta(t, 0, r.body(cue).Velocity.X.Float64(), 0.001)
}

func TestWhatRidesAMovingPlatformStaysAwake(t *testing.T) {
	r := newRig(t)
	platform := r.spawn(physics.Kinematic(vec(0, -0.5)), box(9, 1))
	crate := r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	both := []sim.Entity{platform, crate}
	for _, speed := range []float64{0, 0.01, 0, -0.01} {
		r.do(func(f *sim.Frame) { r.Mut(f, platform).Velocity = vec(0, speed) })
		r.run(120)
		assert.Equal(t, speed != 0, r.countAwake(both) > 0)
		assert.InDelta(t, 1, r.body(crate).Position().Dist(r.body(platform).Position()).Float64(), 0.001)
	}
	assert.Empty(t, r.ended)
}

func TestSleepCanBeTurnedOff(t *testing.T) {
	r := newRig(t)
	r.ground()
	restless := physics.Dynamic(vec(0, 0.5))
	restless.NeverSleeps = true
	tower := []sim.Entity{r.spawn(restless, box(1, 1)), r.spawn(physics.Dynamic(vec(0, 1.5)), box(1, 1))}
	r.run(120)
	assert.Equal(t, 2, r.countAwake(tower))

	r = newRigWith(t, 60, physics.Options{NoSleep: true}).gravity(0, 0)
	e := r.spawn(physics.Dynamic(vec(0, 0)), box(1, 1))
	r.run(120)
	assert.True(t, r.Awake(r.world, e))
}

// Slots share the pages that no step has written, so a tight retention holds only if those of
// the sleepers and their contacts are left alone.
func TestSleepersCostNothingToSave(t *testing.T) {
	const sleepers, slots = 4 * packed.PageRows, 200
	r := newRig(t)
	r.do(func(f *sim.Frame) {
		physics.Must(r.Spawn(f, physics.Static(vec(0, -1)), box(1900, 2)))
		for i := range sleepers - 1 {
			physics.Must(r.Spawn(f, physics.Dynamic(vec(1.5*float64(i/2)-900, 0.5+float64(i%2))), box(1, 1)))
		}
	})
	r.run(45)
	require.NoError(t, r.world.Save(0))

	whole := int64(r.world.Size())
	woken, err := sim.NewWorld(r.game, sim.Config{Players: 1, Retention: 2 * whole})
	require.NoError(t, err)
	require.NoError(t, woken.Decode(0, r.world.Encode(0)))
	woken.Load(0)
	r.world = woken
	for slot := range slots {
		r.run(1)
		require.NoError(t, r.world.Save(slot))
	}

	r.gravity(1, -9)
	for slot := 0; err == nil && slot < 10; slot++ {
		r.run(1)
		err = r.world.Save(slot)
	}
	assert.ErrorIs(t, err, snapshot.ErrLimit, "awake, they do cost")
}

func TestWhatSleepsOnAKinematicBodyThatIsAwakeFallsWithoutIt(t *testing.T) {
	r := newRig(t)
	lift := r.spawn(physics.Kinematic(vec(0, -0.5)), box(4, 1))
	crate := r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	r.before = func(f *sim.Frame) { r.Mut(f, lift).Velocity = vec(0, 0) }
	r.run(90)
	require.False(t, r.Awake(r.world, crate))
	r.before = func(f *sim.Frame) { f.Despawn(lift) }
	r.run(120)
	_, y := r.position(crate)
	assert.Less(t, y, -5.0)
}
