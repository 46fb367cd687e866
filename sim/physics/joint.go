package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A Joint ties body B to body A. Either may be the null entity, which is the world.
//
// Start from Revolute, Distance or another function that returns one, and give it to
// Space.Join. Those take anchors and axes in the world's frame, as the bodies lie now.
//
// Most joints leave one thing free, which is their position: a length or a travel in metres,
// or an angle in radians. Spring, Limit and Motor act on that. A travel or an angle is 0
// when the joint is made, and grows as B moves along the axis or turns anticlockwise.
type Joint struct {
	// Rest is the position to which the spring pulls, and the length of a rigid Distance.
	Rest   fixed.Num
	Spring Spring
	Motor  Motor
	Limit  Limit

	// The joint breaks if it bears more than BreakForce, in newtons, or BreakTorque, in
	// newton metres, as a mean over one step. 0 means never.
	BreakForce, BreakTorque fixed.Num

	// Collide lets the two bodies collide with each other.
	Collide bool

	kind             jointKind
	joined           bool
	a, b             sim.Entity
	anchorA, anchorB fixed.Vec // once joined, each in its body's frame
	axis             fixed.Vec // and this in A's
	ratio            fixed.Num // of a gear; the tooth of a ratchet
	zero             fixed.Num // the angle between the bodies when they were joined

	impulses                solver.JointImpulses
	position, force, torque fixed.Num
}

// A Spring pulls a joint toward its Rest. It is given by how it swings, so it suits any mass.
type Spring struct {
	// Hertz is its frequency: 1 is loose, 5 a car's suspension, 0 no spring.
	Hertz fixed.Num
	// Damping is its damping ratio: at 0 it swings on, and at 1 it just does not overshoot.
	Damping fixed.Num
}

// A Motor drives a joint's position. With no speed it is friction.
type Motor struct {
	Speed fixed.Num // in metres or radians a second
	Force fixed.Num // the most that it gives, in newtons or newton metres; 0 is no motor
}

// A Limit bounds a joint's position.
type Limit struct {
	Min, Max fixed.Num
	On       bool
}

// Between returns a limit that is on.
func Between(least, most fixed.Num) Limit { return Limit{least, most, true} }

type jointKind uint8

const (
	noJoint jointKind = iota
	distance
	revolute
	prismatic
	weld
	wheel
	rotary
	gear
	ratchet
)

// Distance keeps a point of each body as far apart as they are now. It is a rigid rod unless
// it has a spring, a limit or a motor.
func Distance(a, b sim.Entity, anchorA, anchorB fixed.Vec) Joint {
	return Joint{kind: distance, a: a, b: b, anchorA: anchorA, anchorB: anchorB, Rest: anchorA.Dist(anchorB)}
}

// Rope keeps a point of each body within a length of each other. Its bodies collide.
func Rope(a, b sim.Entity, anchorA, anchorB fixed.Vec, length fixed.Num) Joint {
	j := Distance(a, b, anchorA, anchorB)
	j.Limit, j.Collide = Between(fixed.Num{}, length), true
	return j
}

// Elastic is a spring between a point of each body, at rest as they are now. Its bodies collide.
func Elastic(a, b sim.Entity, anchorA, anchorB fixed.Vec, spring Spring) Joint {
	j := Distance(a, b, anchorA, anchorB)
	j.Spring, j.Collide = spring, true
	return j
}

// Revolute is a hinge. Its position is the angle between the bodies.
func Revolute(a, b sim.Entity, pivot fixed.Vec) Joint {
	return Joint{kind: revolute, a: a, b: b, anchorA: pivot, anchorB: pivot}
}

// Prismatic lets B slide along an axis of A, without turning. Its position is the travel.
func Prismatic(a, b sim.Entity, anchor, axis fixed.Vec) Joint {
	return Joint{kind: prismatic, a: a, b: b, anchorA: anchor, anchorB: anchor, axis: axis}
}

// Weld holds two bodies together. Unless it must break, one body with both shapes is stiffer.
func Weld(a, b sim.Entity, anchor fixed.Vec) Joint {
	return Joint{kind: weld, a: a, b: b, anchorA: anchor, anchorB: anchor}
}

// Wheel lets B turn about its hub, and that slide along an axis of A. The spring and the
// limit act on the travel, and the motor turns the wheel.
func Wheel(a, b sim.Entity, hub, axis fixed.Vec) Joint {
	return Joint{kind: wheel, a: a, b: b, anchorA: hub, anchorB: hub, axis: axis}
}

// Rotary holds nothing by itself. Its spring, limit and motor act on the angle between the
// bodies, wherever they are. Its bodies collide.
func Rotary(a, b sim.Entity) Joint { return Joint{kind: rotary, a: a, b: b, Collide: true} }

// Gear turns B by ratio times as much as A. For wheels that mesh, it is negative.
func Gear(a, b sim.Entity, ratio fixed.Num) Joint {
	return Joint{kind: gear, a: a, b: b, ratio: ratio}
}

// Ratchet lets B turn relative to A only the way of tooth, an angle, and slip back by less
// than that. It keeps the last tooth that it passed in its Limit.
func Ratchet(a, b sim.Entity, tooth fixed.Num) Joint {
	return Joint{kind: ratchet, a: a, b: b, ratio: tooth}
}

// Bodies returns A and B.
func (j Joint) Bodies() (a, b sim.Entity) { return j.a, j.b }

// Position returns the joint's length, travel or angle after the last step.
func (j Joint) Position() fixed.Num { return j.position }

// Force returns the force that the joint bore in the last step, in newtons.
func (j Joint) Force() fixed.Num { return j.force }

// Torque returns the torque that the joint bore in the last step, in newton metres.
func (j Joint) Torque() fixed.Num { return j.torque }

// A layout is what a kind of joint does with each coordinate.
type layout struct {
	name         string
	locked       [3]solver.Coordinate
	free, driven solver.Coordinate
}

var layouts = [...]layout{
	distance:  {"distance", [3]solver.Coordinate{}, solver.Length, solver.Length},
	revolute:  {"revolute", [3]solver.Coordinate{solver.X, solver.Y}, solver.Angle, solver.Angle},
	prismatic: {"prismatic", [3]solver.Coordinate{solver.Angle, solver.Across}, solver.Along, solver.Along},
	weld:      {name: "weld", locked: [3]solver.Coordinate{solver.Angle, solver.X, solver.Y}},
	wheel:     {"wheel", [3]solver.Coordinate{solver.Across}, solver.Along, solver.Angle},
	rotary:    {name: "rotary", free: solver.Angle, driven: solver.Angle},
	gear:      {name: "gear", locked: [3]solver.Coordinate{solver.Angle}},
	ratchet:   {name: "ratchet", free: solver.Angle, driven: solver.Angle},
}

func (j *Joint) layout() *layout { return &layouts[min(j.kind, ratchet)] }

// gearing returns how much of A's angle counts against B's.
func (j *Joint) gearing() fixed.Num {
	if j.kind == gear {
		return ratios.clamp(j.ratio)
	}
	return fixed.One()
}
