package physics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

func num(x float64) fixed.Num { return fixed.FromRaw(int64(math.Round(x * (1 << 32)))) }

func vec(x, y float64) fixed.Vec { return fixed.Vec{X: num(x), Y: num(y)} }

func box(width, height float64) physics.Shape { return physics.Box(num(width), num(height)) }

func circle(radius float64) physics.Shape { return physics.Circle(num(radius)) }

// made returns a shape with a friction and a restitution.
func made(shape physics.Shape, friction, restitution float64) physics.Shape {
	shape.Friction, shape.Restitution = num(friction), num(restitution)
	return shape
}

// thrown returns a dynamic body that is under way.
func thrown(x, y, vx, vy float64) physics.Body {
	b := physics.Dynamic(vec(x, y))
	b.Velocity = vec(vx, vy)
	return b
}

// A rig is a world of nothing but physics, which keeps the events of all its steps.
type rig struct {
	*physics.Space
	t     testing.TB
	game  *sim.Game
	world *sim.World
	seats []input.Seat

	allow         func(sim.View, physics.Contact) bool // if set, the veto
	before, after sim.System                           // if set, these run around each step
	began, ended  []physics.Contact
	broken        []physics.Breakage
}

// newRig returns a rig at 60 Hz, with a gravity of 10 and sleeping on.
func newRig(t testing.TB) *rig { return newRigWith(t, 60, physics.Options{}) }

func newRigWith(t testing.TB, tickRate int, options physics.Options) *rig {
	rules := sim.NewRules("rig", 1)
	sim.Input[struct{ Unused uint8 }](rules)
	r := &rig{Space: physics.Declare(rules, options), t: t}
	step := func(f *sim.Frame) {
		if r.before != nil {
			r.before(f)
		}
		if r.allow != nil {
			r.StepWith(r.allow)(f)
		} else {
			r.Step(f)
		}
		r.began, r.ended = slices.AppendSeq(r.began, r.Began(f)), slices.AppendSeq(r.ended, r.Ended(f))
		r.broken = slices.AppendSeq(r.broken, r.Broken(f))
		if r.after != nil {
			r.after(f)
		}
	}
	var err error
	r.game = &sim.Game{Rules: rules, TickRate: tickRate, Systems: []sim.System{step}}
	r.world, err = sim.NewWorld(r.game, sim.Config{Players: 1})
	require.NoError(t, err)
	r.seats = r.world.Input().NewSeats(1)
	return r.gravity(0, -10)
}

func (r *rig) do(system sim.System) { r.world.Run(system) }

func (r *rig) gravity(x, y float64) *rig {
	r.do(func(f *sim.Frame) { r.SetGravity(f, vec(x, y)) })
	return r
}

func (r *rig) spawn(body physics.Body, shapes ...physics.Shape) (e sim.Entity) {
	r.t.Helper()
	var err error
	r.do(func(f *sim.Frame) { e, err = r.Spawn(f, body, shapes...) })
	require.NoError(r.t, err)
	return e
}

// ground adds a floor 200 m wide, with its top at height 0.
func (r *rig) ground() sim.Entity { return r.spawn(physics.Static(vec(0, -1)), box(200, 2)) }

func (r *rig) join(joint physics.Joint) (e sim.Entity) {
	r.t.Helper()
	var err error
	r.do(func(f *sim.Frame) { e, err = r.Join(f, joint) })
	require.NoError(r.t, err)
	return e
}

func (r *rig) run(steps int) {
	for range steps {
		r.world.Advance(r.seats)
	}
}

func (r *rig) body(e sim.Entity) physics.Body {
	r.t.Helper()
	b, ok := r.Body(r.world, e)
	require.True(r.t, ok, "entity %v is not a body", e)
	return b
}

func (r *rig) position(e sim.Entity) (x, y float64) { return floats(r.body(e).Position()) }

func (r *rig) velocity(e sim.Entity) (x, y float64) { return floats(r.body(e).Velocity) }

func first[T any](value T, _ bool) T { return value }

func floats(v fixed.Vec) (x, y float64) { return v.X.Float64(), v.Y.Float64() }
