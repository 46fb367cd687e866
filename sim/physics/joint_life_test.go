package physics_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/snapshot"
)

// A mobile is two balls, one hung from the other and that from a hook at the origin.
type mobile struct{ hook, upper, lower, top, bottom sim.Entity }

func (r *rig) sleepingMobile(hook physics.Body) (m mobile) {
	m.hook = r.spawn(hook)
	m.upper, m.lower = r.spawn(physics.Dynamic(vec(0, -1)), circle(0.2)), r.spawn(physics.Dynamic(vec(0, -2)), circle(0.2))
	m.top, m.bottom = r.join(physics.Revolute(m.hook, m.upper, vec(0, 0))), r.join(physics.Distance(m.upper, m.lower, vec(0, -1), vec(0, -2)))
	r.run(40)
	require.False(r.t, r.Awake(r.world, m.upper) || r.Awake(r.world, m.lower))
	return m
}

func (r *rig) fellForASecond(e sim.Entity) {
	r.t.Helper()
	_, vy := r.velocity(e)
	agrees(r.t, "speed of fall", -10, vy, 0.01)
}

func TestAJointThatLosesABodyBreaks(t *testing.T) {
	for name, lose := range map[string]func(r *rig, f *sim.Frame, e sim.Entity){
		"despawned": func(_ *rig, f *sim.Frame, e sim.Entity) { f.Despawn(e) },
		"removed":   func(r *rig, f *sim.Frame, e sim.Entity) { r.Remove(f, e) },
	} {
		t.Run(name, func(t *testing.T) {
			for _, static := range []bool{true, false} {
				r := newRig(t)
				m := r.sleepingMobile(physics.Static(vec(0, 0)))
				gone, want := m.upper, []sim.Entity{m.top, m.bottom}
				if static {
					gone, want = m.hook, want[:1]
				}
				r.do(func(f *sim.Frame) { lose(r, f, gone) })
				heir := r.lump(50, 0, 1, 1) // it may take the lost body's index, but not its joints
				r.run(60)

				var got []sim.Entity
				for _, b := range r.broken {
					got = append(got, b.Entity)
					assert.False(t, r.world.Alive(b.Entity))
				}
				assert.Equal(t, want, got)
				r.fellForASecond(m.lower)
				r.fellForASecond(heir)
			}
		})
	}
}

func TestWhatHungFromAJointFallsWithoutIt(t *testing.T) {
	for _, plainly := range []bool{false, true} {
		r := newRig(t)
		m := r.sleepingMobile(physics.Static(vec(0, 0)))
		r.do(func(f *sim.Frame) {
			assert.False(t, r.Unjoin(f, m.upper))
			assert.Nil(t, r.MutJoint(f, m.upper))
			assert.True(t, plainly && f.Despawn(m.top) || r.Unjoin(f, m.top))
			assert.False(t, r.Unjoin(f, m.top))
		})
		r.join(physics.Rotary(theWorld, r.lump(9, 9, 1, 1))) // so there are as many joints as before
		r.run(60)
		r.fellForASecond(m.lower)
		assert.Empty(t, r.broken)
	}
}

func TestJoinedBodiesCollideOnlyIfAsked(t *testing.T) {
	r := newRig(t)
	floor, crate := r.ground(), r.spawn(physics.Dynamic(vec(0, 0.5)), box(1, 1))
	j := physics.Prismatic(floor, crate, vec(0, 0.5), vec(0, 1))
	j.Collide = true
	e := r.join(j)
	r.run(60)
	agrees(t, "on the floor", 0, r.jointAt(e), 0.005)
	require.False(t, r.Awake(r.world, crate))

	r.editJoint(e, func(j *physics.Joint) { j.Collide = false })
	r.run(60)
	r.fellForASecond(crate)
	assert.Len(t, r.ended, 1)
}

func TestEditingAJointWakesAllThatHangsTogether(t *testing.T) {
	r := newRig(t)
	m := r.sleepingMobile(physics.Static(vec(0, 0)))
	agreesTo(t, "force while asleep", 2*10*math.Pi*0.04, r.joint(m.top).Force().Float64(), 0.001)
	r.editJoint(m.bottom, func(j *physics.Joint) { j.Rest = num(3) })
	r.run(20)
	agrees(t, "lowered", 0, r.strayOf(m.lower, vec(0, 0), vec(0, -4)), 0.001)
	r.run(40)
	require.False(t, r.Awake(r.world, m.lower))

	r.editJoint(m.top, func(j *physics.Joint) { j.Motor = physics.Motor{Speed: num(1), Force: num(100)} })
	r.run(30)
	agreesTo(t, "turned", 0.5, r.jointAt(m.top), 0.01)
	assert.True(t, r.Awake(r.world, m.lower))
}

func TestASlowMotorStaysAwakeUntilItIsStopped(t *testing.T) {
	r := newRig(t)
	lift, stalled := r.lump(0, 0, 1, 1), r.spawn(physics.Dynamic(vec(5, 0.5)), box(1, 1))
	r.ground()
	e := r.join(motored(limited(physics.Prismatic(theWorld, lift, vec(0, 0), vec(0, 1)), 0, 0.03), 0.01, 100))
	r.join(motored(physics.Prismatic(theWorld, stalled, vec(5, 0.5), vec(0, 1)), 1, 5))
	r.run(240)
	agrees(t, "lifted", 0.03, r.jointAt(e), 1e-4)
	assert.False(t, r.Awake(r.world, lift))
	assert.False(t, r.Awake(r.world, stalled))
}

// What is dragged to a far hook arrives whirling, so the balls have damping to settle by.
func TestWhatHangsFollowsATeleportedHook(t *testing.T) {
	for _, far := range []float64{0.5, 30} {
		r := newRig(t)
		m := r.sleepingMobile(physics.Static(vec(0, 0)))
		r.do(func(f *sim.Frame) { r.Mut(f, m.upper).Damping, r.Mut(f, m.lower).Damping = num(3), num(3) })
		r.run(40)
		require.False(t, r.Awake(r.world, m.lower))

		r.do(func(f *sim.Frame) { require.NoError(t, r.Teleport(f, m.hook, vec(far, 0), num(1))) })
		// A joint mends at 20 m/s when it drags nothing else, and here it drags a second ball.
		for range int(60 * (far/15 + 0.5)) {
			r.run(1)
			require.Less(t, r.body(m.lower).Velocity.Len().Float64(), 2*20.0, "a whip doubles the speed of the mend at most")
		}
		agrees(t, "from the hook", 0, r.strayOf(m.upper, vec(0, 1), vec(far, 0)), 0.01)
		r.runSeconds(6)
		agrees(t, "from plumb", 0, r.strayOf(m.lower, vec(0, 0), vec(far, -2)), 0.05)
	}
}

func TestAKinematicBodyCarriesWhatIsJoinedToIt(t *testing.T) {
	r := newRig(t)
	arm, load, slider := r.spawn(physics.Kinematic(vec(0, 0))), r.lump(4, 0, 50, 0.3), r.lump(1, 0, 1, 0.3)
	r.join(physics.Weld(arm, load, vec(3.5, 0)))
	track := r.join(physics.Prismatic(arm, slider, vec(1, 0), vec(1, 0)))
	r.run(40)
	require.False(t, r.Awake(r.world, load))

	r.gravity(0, 0).run(40)
	r.fling(arm, 0, 3, 1)
	r.run(120)
	agrees(t, "load", 0, r.strayOf(load, vec(0, 0), r.body(arm).ToWorld(vec(4, 0))), 0.001)
	agrees(t, "its angle", 2, r.turnOf(load), 0.001)
	agreesTo(t, "a bead on a turning wire", math.Cosh(2), 1+r.jointAt(track), 0.005)
	assert.Equal(t, vec(0, 3), r.body(arm).Velocity)
}

// Each saved state keeps a copy of the pages that were written since the last.
func TestSleepingJointsAreNotSavedAgain(t *testing.T) {
	for _, noSleep := range []bool{false, true} {
		rules := sim.NewRules("hooks", 1)
		sim.Input[struct{ Unused uint8 }](rules)
		space := physics.Declare(rules, physics.Options{NoSleep: noSleep})
		world, err := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{space.Step}}, sim.Config{Players: 1, Retention: 2 << 20})
		require.NoError(t, err)
		r := &rig{Space: space, t: t, world: world, seats: world.Input().NewSeats(1)}
		weight := r.gravity(0, -10).lump(0, 0, 1, 1)
		for range 500 { // some 100 kB of joints on one small body
			r.join(physics.Rope(theWorld, weight, vec(0, 1), vec(0, 0), fixed.One()))
		}
		r.run(40)
		for slot := 0; slot < 40 && err == nil; slot++ {
			r.run(1)
			err = world.Save(slot)
		}
		if noSleep {
			assert.ErrorIs(t, err, snapshot.ErrLimit)
		} else {
			assert.NoError(t, err)
		}
	}
}

func TestAJointDoesNotPassToTheNextBodyOfItsEntity(t *testing.T) {
	r := newRig(t)
	hook := r.spawn(physics.Static(vec(0, 5)), circle(0.1))
	bob := r.spawn(physics.Dynamic(vec(0, 3)), circle(0.2))
	r.join(physics.Distance(hook, bob, vec(0, 5), vec(0, 3)))
	r.run(90)
	r.do(func(f *sim.Frame) {
		r.Remove(f, hook)
		require.NoError(t, r.Add(f, hook, physics.Static(vec(50, 5)), circle(0.1)))
	})
	r.run(30)
	assert.Len(t, r.broken, 1)
}

func TestACharacterPassesWhatItIsJoinedTo(t *testing.T) {
	walk := func(carry bool) float64 {
		r := newRig(t)
		r.ground()
		hero, c := r.spawn(physics.Kinematic(vec(0, 0.51)), box(1, 1)), physics.NewCharacter()
		if carry {
			heavy := box(0.5, 0.5)
			heavy.Density = num(80)
			r.join(physics.Weld(hero, r.spawn(physics.Dynamic(vec(0.6, 0.7)), heavy), vec(0.6, 0.7)))
		}
		r.before = func(f *sim.Frame) { c.Velocity.X = num(4); require.NoError(t, r.Move(f, hero, &c)) }
		r.run(60)
		x, _ := r.position(hero)
		return x
	}
	assert.InDelta(t, walk(false), walk(true), 0.1)
}
