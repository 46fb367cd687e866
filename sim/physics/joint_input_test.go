package physics_test

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func (r *rig) stateHash() uint64 {
	require.NoError(r.t, r.world.Save(0))
	return r.world.Hash(0)
}

func TestJoinRefusesWithTheCauseAndChangesNothing(t *testing.T) {
	r := newRig(t)
	a, b, here, there := r.lump(0, 0, 1, 0.02), r.lump(1, 0, 1, 1), vec(0, 0), vec(1, 0)
	hinge, rod := physics.Revolute(a, b, here), physics.Distance(a, b, here, there)
	made := r.join(hinge)
	dead := r.lump(0, 0, 1, 1)
	r.do(func(f *sim.Frame) { r.Remove(f, dead); f.Despawn(dead) })
	with := func(j physics.Joint, edit func(*physics.Joint)) physics.Joint { edit(&j); return j }
	lowest, highest := fixed.Vec{X: fixed.MinNum(), Y: fixed.MinNum()}, fixed.Vec{X: fixed.MaxNum(), Y: fixed.MaxNum()}

	for _, c := range []struct {
		joint physics.Joint
		cause string
	}{
		{physics.Joint{}, "must come from Revolute"},
		{r.joint(made), "not from the state"},
		{physics.Weld(a, dead, here), "weld joint: entity " + dead.String() + " is not a body"},
		{physics.Weld(made, b, here), made.String() + " is not a body"},
		{physics.Weld(a, a, here), "two different bodies"},
		{physics.Rotary(theWorld, theWorld), "two different bodies"},
		{physics.Weld(a, b, vec(2e6, 0)), "an anchor is 2000000 m"},
		{physics.Distance(a, b, lowest, highest), "a coordinate of an anchor"},
		{physics.Weld(a, b, vec(11, 0)), "11 m from the centre of body " + a.String() + ", which is over 500 times"},
		{physics.Prismatic(a, b, here, here), "its axis is zero"},
		{physics.Wheel(a, b, here, here), "its axis is zero"},
		{physics.Gear(a, b, num(0)), "ratio or tooth is zero"},
		{physics.Ratchet(a, b, num(0)), "ratio or tooth is zero"},
		{physics.Gear(a, b, num(-101)), "ratio or tooth is -101"},
		{sprung(physics.Weld(a, b, here), 1, 1), "nothing free"},
		{motored(physics.Gear(a, b, num(1)), 1, 1), "nothing free"},
		{limited(physics.Ratchet(a, b, num(1)), 0, 1), "its own limit"},
		{limited(hinge, 1, -1), "from 1 down to -1"},
		{limited(hinge, 0, 2e9), "rest or limit is 2000000000"},
		{physics.Distance(a, b, here, here), "less than 1 mm long: use Revolute"},
		{physics.Rope(a, b, here, there, num(0)), "at most 0 m long"},
		{physics.Rope(a, b, here, there, num(-1)), "from 0 down to -1"},
		{with(sprung(rod, 1, 1), func(j *physics.Joint) { j.Rest = num(-1) }), "a length cannot be negative"},
		{sprung(hinge, -1, 0), "frequency or damping is -1"},
		{sprung(hinge, 1, 20_000), "frequency or damping is 20000"},
		{motored(hinge, 1, -2), "force or torque of its own is -2"},
		{with(hinge, func(j *physics.Joint) { j.BreakTorque = num(-3) }), "force or torque of its own is -3"},
	} {
		before := r.stateHash()
		r.do(func(f *sim.Frame) {
			e, err := r.Join(f, c.joint)
			require.ErrorContains(t, err, c.cause)
			assert.True(t, e.IsNull())
		})
		assert.Equal(t, before, r.stateHash(), c.cause)
	}
}

// everyJoint ties a row of bodies of all sizes with one joint of each kind.
func (r *rig) everyJoint() (joints []sim.Entity) {
	busy := func(j physics.Joint) physics.Joint { return motored(limited(sprung(j, 2, 0.5), -1, 2), 1, 10) }
	last, axis := r.spawn(physics.Kinematic(vec(0, 0))), vec(1, 2)
	r.fling(last, 1, 0, 1)
	for i := range 9 {
		size := []float64{1, 0.05, 100, 0.3}[i%4]
		a, b, at := last, r.lump(float64(i+1), 0, size*size, size*0.4), vec(float64(i)+0.5, 0.1)
		joints, last = append(joints, r.join([]physics.Joint{
			busy(physics.Revolute(a, b, at)), physics.Weld(a, b, at), busy(physics.Prismatic(a, b, at, axis)),
			busy(physics.Wheel(a, b, at, axis)), physics.Distance(a, b, at, at.Add(axis)), busy(physics.Rotary(a, b)),
			physics.Gear(a, b, num(-100)), physics.Ratchet(a, b, num(0.1)), physics.Rope(a, b, at, at, num(1)),
		}[i])), b
	}
	return joints
}

func TestAnyValueCanBeWrittenToAJoint(t *testing.T) {
	wild := []fixed.Num{fixed.MinNum(), fixed.MaxNum(), {}, fixed.Epsilon(), fixed.Epsilon().Neg(), num(-1), num(1), num(9999), num(-1e6)}
	random := rand.New(rand.NewPCG(3, 4))
	for _, tickRate := range []int{1, 60, 240} {
		r := newRigWith(t, tickRate, physics.Options{})
		joints := r.everyJoint()
		for range 5*tickRate + 50 {
			for _, e := range joints {
				r.editJoint(e, func(j *physics.Joint) {
					fields := []*fixed.Num{&j.Rest, &j.Spring.Hertz, &j.Spring.Damping, &j.Motor.Speed, &j.Motor.Force, &j.Limit.Min, &j.Limit.Max}
					*fields[random.IntN(len(fields))], j.Limit.On = wild[random.IntN(len(wild))], random.IntN(2) == 0
				})
			}
			r.run(1)
			for _, j := range r.Joints(r.world) {
				require.GreaterOrEqual(t, min(j.Force().Sign(), j.Torque().Sign()), 0)
			}
		}
	}
}

func TestTheGreatestValuesStillActTheRightWay(t *testing.T) {
	for _, free := range freedoms {
		for _, far := range []fixed.Num{fixed.MaxNum(), fixed.MinNum()} {
			for name, edit := range map[string]func(*physics.Joint){
				"motor":  func(j *physics.Joint) { j.Motor = physics.Motor{Speed: far, Force: fixed.MaxNum()} },
				"spring": func(j *physics.Joint) { j.Rest, j.Spring = far, physics.Spring{Hertz: fixed.MaxNum()} },
				"limit":  func(j *physics.Joint) { j.Limit = physics.Between(far, far) },
			} {
				r := sleeplessRig(t, 60)
				e := r.join(free.make(r.freeBody()))
				r.editJoint(e, edit)
				for range 5 {
					require.Greater(t, r.jointSpeed(e)*float64(far.Sign()), 1.0, "%s of a %s", name, free.name)
				}
			}
		}
	}
}

// flipJointBit flips one of a joint's bits, unless that would make a bool neither true nor false.
func flipJointBit(v reflect.Value, bit int) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); bit >= 8*int(field.Offset) && bit < 8*int(field.Offset+field.Type.Size()) {
				flipJointBit(v.Field(i), bit-8*int(field.Offset))
			}
		}
	case reflect.Bool:
		*(*uint8)(v.Addr().UnsafePointer()) ^= 1
	default:
		*(*uint8)(unsafe.Add(v.Addr().UnsafePointer(), bit/8)) ^= 1 << (bit % 8)
	}
}

func TestADamagedJointCannotStopAStep(t *testing.T) {
	r := newRig(t)
	joints := r.everyJoint()
	r.run(5)
	require.NoError(t, r.world.Save(0))
	damage := func(bits ...int) {
		r.world.Load(0)
		for _, e := range joints {
			for _, bit := range bits {
				r.editJoint(e, func(j *physics.Joint) { flipJointBit(reflect.ValueOf(j).Elem(), bit) })
			}
		}
		require.NotPanics(t, func() { r.run(2) }, "bits %v", bits)
		for _, b := range r.Bodies(r.world) {
			require.Less(t, math.Abs(b.Position().X.Float64()), 50.0, "bits %v", bits) // top speed takes it less far
		}
	}
	const size = 8 * int(unsafe.Sizeof(physics.Joint{}))
	for bit := range size {
		damage(bit)
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		damage(random.Perm(size)[:12]...)
	}
}

// The solver reuses its memory without clearing it, so what ran before must not show.
func TestJointsReplayAlikeInAWorldWithAnotherPast(t *testing.T) {
	r, other := newRig(t), newRig(t)
	r.everyJoint()
	r.run(20)
	hangNet(other, 4, linkers[1].link)
	other.everyJoint()
	other.run(7)
	require.NoError(t, r.world.Save(1))
	require.NoError(t, other.world.Decode(1, r.world.Encode(1)))
	other.world.Load(1)
	r.run(60)
	other.run(60)
	assert.Equal(t, r.stateHash(), other.stateHash())
}

func TestAStepOfJointsAllocatesNothing(t *testing.T) {
	r := newRig(t)
	joints := r.everyJoint()
	r.before = func(f *sim.Frame) { r.MutJoint(f, joints[0]).Motor.Speed = fixed.One() }
	r.run(10)
	assert.Zero(t, allocs.PerRun(1, func() { r.run(50) }))
}

func TestAJointHasNoPaddingToSlowItsHash(t *testing.T) {
	assert.Equal(t, int(unsafe.Sizeof(physics.Joint{})), binary.Size(physics.Joint{}))
}
