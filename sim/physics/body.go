package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A Kind says what moves a body.
type Kind uint16

// The kinds of body.
const (
	// StaticKind does not move: ground and walls.
	StaticKind Kind = iota
	// KinematicKind moves at the velocity that the game gives it, whatever is in the way:
	// lifts and characters.
	KinematicKind
	// DynamicKind is moved by gravity, forces, contacts and joints.
	DynamicKind
)

// String returns "static", "kinematic" or "dynamic".
func (k Kind) String() string {
	if k > DynamicKind {
		return "unknown"
	}
	return [...]string{"static", "kinematic", "dynamic"}[k]
}

// A Body is a rigid body. Start from Static, Kinematic or Dynamic, and give it to
// Space.Spawn. After that, change its fields through Space.Mut, and the rest with
// Space.Teleport, SetKind and SetMass.
type Body struct {
	position fixed.Vec
	angle    fixed.Num

	// Velocity is that of the centre of mass, in metres a second.
	Velocity fixed.Vec
	// Spin is in radians a second, anticlockwise.
	Spin fixed.Num

	// Force, in newtons, and Torque, in newton metres, act on a dynamic body for the next
	// step, which clears them.
	Force  fixed.Vec
	Torque fixed.Num

	// GravityScale multiplies gravity: 1 by default.
	GravityScale fixed.Num
	// Damping and SpinDamping slow a dynamic body by e^-damping a second, or a little
	// less: 0 by default, 0.1 for air, 2 for a puck on a table.
	Damping, SpinDamping fixed.Num

	mass   Mass
	reach  fixed.Num  // of its solid shapes, from the centre of mass
	island sim.Entity // the same for all that fell asleep together
	shapes uint32     // when it was last weighed
	idle   uint32     // steps for which it has hardly moved
	ties   uint16     // joints that it has been given, some of which may be gone
	kind   Kind

	// A Bullet is kept from passing through dynamic bodies that are not bullets. Every
	// dynamic body is kept from passing through static and kinematic ones.
	Bullet bool
	// FixedRotation keeps a dynamic body from turning.
	FixedRotation bool
	// NeverSleeps keeps the body awake. A dynamic one keeps awake all that touches it.
	NeverSleeps bool

	ownMass bool
}

// Static returns a body that does not move.
func Static(position fixed.Vec) Body { return Body{position: position, GravityScale: fixed.One()} }

// Kinematic returns a body that moves as the game says.
func Kinematic(position fixed.Vec) Body {
	return Body{position: position, GravityScale: fixed.One(), kind: KinematicKind}
}

// Dynamic returns a body that falls, and can be pushed.
func Dynamic(position fixed.Vec) Body {
	return Body{position: position, GravityScale: fixed.One(), kind: DynamicKind}
}

// Turned returns a body, yet to be spawned, that is turned anticlockwise about its origin.
func (b Body) Turned(radians fixed.Num) Body {
	b.angle = b.angle.Add(radians)
	return b
}

// Weighing returns a body, yet to be spawned, whose mass does not come from its shapes.
func (b Body) Weighing(mass Mass) Body {
	b.mass, b.ownMass = mass, true
	return b
}

// Kind returns what moves the body.
func (b Body) Kind() Kind { return b.kind }

// Position returns where the body's origin is.
func (b Body) Position() fixed.Vec { return b.position }

// Angle returns how far the body has turned anticlockwise, in radians. It counts whole turns.
func (b Body) Angle() fixed.Num { return b.angle }

// Mass returns a dynamic body's mass. It is zero for the other kinds.
func (b Body) Mass() Mass {
	if b.kind != DynamicKind {
		return Mass{}
	}
	return b.mass
}

// Center returns where the body's centre of mass is. For one that is not dynamic, that is its origin.
func (b Body) Center() fixed.Vec { return b.ToWorld(b.Mass().Center) }

// ToWorld returns where a point of the body's own frame is.
func (b Body) ToWorld(local fixed.Vec) fixed.Vec {
	return b.position.Add(fixed.RotOf(b.angle).Apply(local))
}

// ToLocal undoes ToWorld.
func (b Body) ToLocal(world fixed.Vec) fixed.Vec {
	return fixed.RotOf(b.angle).Unapply(world.Sub(b.position))
}

// VelocityAt returns the velocity of the point of the body that is at a place in the world.
func (b Body) VelocityAt(world fixed.Vec) fixed.Vec {
	return b.Velocity.Add(product(world.Sub(b.Center()).Perp(), b.Spin))
}

// ApplyForce adds a force that acts at a place in the world, and the torque that it makes.
func (b *Body) ApplyForce(force, at fixed.Vec) {
	b.Force = fixed.Vec{X: sum(b.Force.X, force.X), Y: sum(b.Force.Y, force.Y)}
	b.Torque = sum(b.Torque, cross(at.Sub(b.Center()), force))
}

// ApplyImpulse strikes a dynamic body at a place in the world. The impulse is in newton
// seconds: the mass times the change in velocity. Before it is spawned a body has no mass, so set its
// Velocity instead.
func (b *Body) ApplyImpulse(impulse, at fixed.Vec) {
	if b.kind != DynamicKind {
		return
	}
	change := quotient(impulse, b.mass.Amount)
	b.Velocity = fixed.Vec{X: sum(b.Velocity.X, change.X), Y: sum(b.Velocity.Y, change.Y)}
	b.spinBy(cross(at.Sub(b.Center()), change))
}

// ApplySpinImpulse twists a dynamic body. The impulse is its moment of inertia times the
// change in spin.
func (b *Body) ApplySpinImpulse(impulse fixed.Num) {
	if b.kind == DynamicKind {
		b.spinBy(solver.Quotient(impulse, b.mass.Amount))
	}
}

// spinBy takes an angular impulse for each kilogram.
func (b *Body) spinBy(impulse fixed.Num) {
	if !b.FixedRotation {
		b.Spin = sum(b.Spin, solver.Quotient(solver.Quotient(impulse, b.mass.Gyration), b.mass.Gyration))
	}
}
