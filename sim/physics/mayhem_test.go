package physics_test

import (
	"flag"
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

var moreSeeds = flag.Int("seeds", 0, "how many random scenes to play, in place of a few")

func seeds(few int) int { return max(*moreSeeds, few) }

// Mayhem is a game that does all that the package allows, at random. All that physics tells it
// goes into its state, so that any difference shows in the hash.
var (
	mayhemRules = sim.NewRules("mayhem", 1)
	orders      = sim.Input[mayhemInput](mayhemRules)
	tallies     = sim.Resource[tally](mayhemRules)
	walkers     = sim.Component[physics.Character](mayhemRules)
	chaos       = physics.Declare(mayhemRules, physics.Options{})

	mayhem = &sim.Game{
		Rules: mayhemRules, Start: furnish,
		Systems:    []sim.System{populate, meddle(0), wander, chaos.StepWith(mostlyAllow), listen, meddle(1), look},
		Invariants: []func(sim.View) error{eventsBalance},
	}
)

type mayhemInput struct{ Seed uint32 }

type tally struct {
	Began, Ended, Sensed, Broken, Asleep, Found, Refused, Open int32
	Digest                                                     uint64
}

func (t *tally) add(u tally) {
	t.Began, t.Ended, t.Sensed, t.Broken = t.Began+u.Began, t.Ended+u.Ended, t.Sensed+u.Sensed, t.Broken+u.Broken
	t.Asleep, t.Found, t.Refused = t.Asleep+u.Asleep, t.Found+u.Found, t.Refused+u.Refused
}

func (t *tally) note(e sim.Entity, values ...fixed.Num) {
	t.Digest = t.Digest*1099511628211 + uint64(e.Index())
	for _, n := range values {
		t.Digest = t.Digest*1099511628211 + uint64(n.Raw())
	}
}

// dice draw no floats, since mayhem must play alike on every platform.
type dice struct{ *fixed.Rand }

func (d dice) tenths(least, most int) fixed.Num { return fixed.Ratio(least+d.IntN(most-least+1), 10) }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d dice) place() fixed.Vec { return fixed.Vec{X: d.tenths(-110, 110), Y: d.tenths(5, 60)} }

func (d dice) offset(tenths int) fixed.Vec {
	return fixed.Vec{X: d.tenths(-tenths, tenths), Y: d.tenths(-tenths, tenths)}
}

func (d dice) shape() physics.Shape {
	shape := [...]physics.Shape{
		physics.Circle(d.tenths(1, 6)), physics.Box(d.tenths(2, 15), d.tenths(2, 9)), physics.Box(d.tenths(5, 9), d.tenths(5, 9)).Rounded(d.tenths(1, 2)),
		physics.Capsule(d.offset(6), d.offset(6), d.tenths(0, 3)), physics.Polygon(d.offset(9), d.offset(9), d.offset(9)),
	}[d.IntN(5)]
	if d.oneIn(3) {
		shape = shape.Turned(d.tenths(0, 30)).Moved(d.offset(5))
	}
	shape.Density, shape.Friction, shape.Restitution = d.tenths(5, 30), d.tenths(3, 12), d.tenths(-20, 7).Max(fixed.Num{})
	shape.Sensor, shape.OneWay = d.oneIn(10), d.oneIn(20)
	if d.oneIn(6) {
		shape.Layers, shape.Ignores, shape.Group = 2, uint32(2*d.IntN(2)), uint32(d.IntN(3))
	}
	return shape
}

func (d dice) spawn(f *sim.Frame) error {
	b := [...]func(fixed.Vec) physics.Body{physics.Static, physics.Kinematic, physics.Dynamic}[min(d.IntN(10), 2)](d.place()).Turned(d.tenths(0, 60))
	b.Damping, b.SpinDamping, b.FixedRotation, b.Bullet = d.tenths(0, 20), d.tenths(20, 60), d.oneIn(10), d.oneIn(8)
	shapes := []physics.Shape{d.shape(), d.shape(), d.shape()}
	_, err := chaos.Spawn(f, b, shapes[:1+d.IntN(3)/2*d.IntN(3)]...)
	return err
}

// pick returns one of some entities, or null, but never the arena.
func pick[T any](d dice, all func(func(sim.Entity, T) bool)) (picked sim.Entity) {
	seen := 0
	for e := range all {
		if e.Index() > 4 {
			if seen++; d.oneIn(seen) {
				picked = e
			}
		}
	}
	return picked
}

func (d dice) join(f *sim.Frame, a sim.Entity) error {
	at := first(chaos.Body(f, a)).Position()
	near, _ := chaos.Nearest(f, at.Add(d.offset(5)), fixed.Int(2), physics.Filter{Except: a})
	b, there := near.Body, at.Add(d.offset(15))
	j := [...]physics.Joint{
		physics.Distance(a, b, at, there), physics.Rope(a, b, at, there, fixed.Int(2)), physics.Revolute(b, a, there),
		physics.Prismatic(a, b, at, d.offset(9)), physics.Wheel(b, a, at, d.offset(9)), physics.Rotary(a, b),
		physics.Weld(a, b, there), physics.Gear(a, b, d.tenths(-30, 30)), physics.Ratchet(a, b, d.tenths(-5, 5)),
	}[d.IntN(9)]
	if d.oneIn(2) {
		j.Spring, j.Motor = physics.Spring{Hertz: d.tenths(0, 50), Damping: fixed.One()}, physics.Motor{Force: d.tenths(0, 50)}
	}
	j.BreakForce = d.tenths(0, 600)
	_, err := chaos.Join(f, j)
	return err
}

func furnish(f *sim.Frame) {
	chaos.SetGravity(f, fixed.V(0, -10))
	physics.Must(chaos.Spawn(f, physics.Static(fixed.Vec{}), physics.Loop(fixed.V(-13, 0), fixed.V(0, 0), fixed.V(13, 0), fixed.V(13, 12), fixed.V(-13, 12))...))
	// Gaps among other entities spread what comes next over several pages.
	var gaps []sim.Entity
	for e := f.Spawn(); e.Index() < 3*packed.PageRows; e = f.Spawn() {
		if e.Index()%packed.PageRows < 24 {
			gaps = append(gaps, e)
		}
	}
	for _, e := range gaps {
		f.Despawn(e)
	}
}

func populate(f *sim.Frame) {
	if f.Frame() > 0 {
		return
	}
	for i, shape := range []physics.Shape{physics.Box(fixed.One(), fixed.One()), physics.Capsule(fixed.Vec{}, fixed.V(0, 1), fixed.Half())} {
		walkers.Set(f, physics.Must(chaos.Spawn(f, physics.Kinematic(fixed.V(20*i-10, 8)), shape)), physics.NewCharacter())
	}
	d := dice{f.Rand()}
	for range 40 {
		_ = d.spawn(f)
	}
	for range 8 {
		_ = d.join(f, pick(d, chaos.Bodies(f)))
	}
}

func meddle(stream uint64) sim.System {
	return func(f *sim.Frame) {
		if seed := orders.Of(f, 0).Seed; seed != 0 {
			random := fixed.NewRand(uint64(seed), stream)
			for range 1 + random.IntN(2) {
				if (dice{&random}).meddle(f) != nil {
					tallies.Mut(f).Refused++
				}
			}
		}
	}
}

func (d dice) meddle(f *sim.Frame) (err error) {
	body, shape, joint := pick(d, chaos.Bodies(f)), pick(d, chaos.Shapes(f, sim.Entity{})), pick(d, chaos.Joints(f))
	switch d.IntN(17) {
	case 0, 1, 2, 3:
		err = d.spawn(f)
	case 4:
		f.Despawn([...]sim.Entity{body, shape, joint}[d.IntN(3)])
	case 5:
		chaos.Remove(f, body)
	case 6:
		_, err = chaos.Attach(f, body, d.shape())
	case 7:
		err = chaos.Detach(f, shape)
	case 8:
		err = chaos.SetShape(f, shape, d.shape())
	case 9:
		err = chaos.Teleport(f, body, d.place(), d.tenths(0, 60))
	case 10:
		err = chaos.SetKind(f, body, physics.Kind(min(d.IntN(4), 2)))
	case 11:
		err = chaos.SetMass(f, body, physics.Mass{Amount: d.tenths(0, 50), Center: d.offset(2), Gyration: d.tenths(3, 9)})
	case 12, 13:
		err = d.join(f, body)
	case 14:
		chaos.Unjoin(f, joint)
	default:
		if b := chaos.Mut(f, body); b != nil && b.Kind() == physics.KinematicKind {
			b.Velocity, b.Spin = d.offset(5).MulInt(d.IntN(2)), fixed.Num{}
		} else if b != nil {
			b.ApplyImpulse(d.offset(60).MulInt(1+9*d.IntN(2)).Scale(b.Mass().Amount), b.Center().Add(d.offset(2)))
		}
	}
	return err
}

func wander(f *sim.Frame) {
	seed := orders.Of(f, 0).Seed
	for e, c := range walkers.Edit(f) {
		if seed != 0 {
			c.Velocity.X, c.Drop = fixed.Int(int(seed>>e.Index()%9)-4), seed%7 == 0
		} else {
			c.Velocity.X = c.Velocity.X.Toward(fixed.Num{}, fixed.Ratio(1, 10))
		}
		if c.OnGround && seed%11 == 1 {
			c.Velocity.Y = fixed.Int(8)
		}
		if chaos.Move(f, e, c) != nil {
			tallies.Mut(f).Refused++
		}
	}
}

func mostlyAllow(_ sim.View, c physics.Contact) bool {
	return c.A.Index() == 0 || (c.A.Index()+c.B.Index())%13 != 0
}

func listen(f *sim.Frame) {
	t := tallies.Mut(f)
	for c := range chaos.Began(f) {
		if t.Began++; c.Sensor {
			t.Sensed++
		}
		t.note(c.ShapeB, c.Point.X, c.Normal.Y, c.Speed, c.Impulse)
	}
	for c := range chaos.Ended(f) {
		t.Ended++
		t.note(c.ShapeA)
	}
	for b := range chaos.Broken(f) {
		t.Broken++
		t.note(b.Entity, b.Joint.Force())
	}
	t.Open = 0
	for c := range chaos.Contacts(f, sim.Entity{}) {
		t.Open++
		t.note(c.ShapeA, c.Depth, c.Impulse)
	}
	for e, b := range chaos.Bodies(f) {
		if b.Kind() == physics.DynamicKind && !chaos.Awake(f, e) {
			t.Asleep++
		}
	}
}

func look(f *sim.Frame) {
	t, d := tallies.Mut(f), dice{f.Rand()}
	all := physics.Filter{Sensors: true}
	found := func(hit physics.Hit) {
		t.Found++
		t.note(hit.Shape, hit.Distance, hit.Normal.X)
	}
	for hit := range chaos.Overlapping(f, physics.Circle(fixed.Int(2)), d.place(), all) {
		found(hit)
	}
	for hit := range chaos.RayAll(f, d.place(), d.place(), all) {
		found(hit)
	}
	if hit, ok := chaos.Cast(f, physics.Box(fixed.One(), fixed.Half()), d.place(), d.place(), all); ok {
		found(hit)
	}
}

func eventsBalance(v sim.View) error {
	if t := tallies.Get(v); t.Began-t.Ended != t.Open {
		return fmt.Errorf("%d contacts began and %d ended, but %d are open", t.Began, t.Ended, t.Open)
	}
	return nil
}
