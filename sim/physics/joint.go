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
// when the joint is made, and grows as B moves along the axis or turns anticlockwise. An angle
// counts whole turns.
//
// A joint gives a little under load: about 0.06 mm for each time the weight of its lighter body,
// or twice that between two alike. So a chain with 100 times a link's weight on it stretches by
// 12 mm a link. Make the links heavier, add a Rope from end to end, or raise Options.Substeps.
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
	cut              bool    // one of its bodies has been removed
	spare            [4]byte //nolint:unused // State without padding is hashed faster.
	a, b             sim.Entity
	anchorA, anchorB fixed.Vec // once joined, each in its body's frame
	axis             fixed.Vec // and this in A's
	ratio            fixed.Num // of a gear; the tooth of a ratchet
	zero             fixed.Num // the angle between the bodies when they were joined

	impulses solver.JointImpulses
	load     solver.Load
	position fixed.Num
}

// A Spring pulls a joint toward its Rest. It is given by how the two bodies would swing on it
// with nothing else to hold them, so it suits any mass. Under a heavier load it is slower.
type Spring struct {
	// Hertz is its frequency: 1 is loose, 5 a car's suspension, 0 no spring. It acts as no more
	// than an eighth of the substeps in a second, which is 30.
	Hertz fixed.Num
	// Damping is its damping ratio: at 0 it swings on, and at 1 it just does not overshoot.
	Damping fixed.Num
}

// A Motor drives a joint's position, as far as its limit. With no speed it is friction. While it
// has its speed, however slow, it keeps its bodies awake.
type Motor struct {
	Speed fixed.Num // in metres or radians a second
	Force fixed.Num // the most that it gives, in newtons or newton metres; 0 is no motor
}

// A Limit bounds a joint's position.
type Limit struct {
	Min, Max fixed.Num
	On       bool

	spare [7]byte //nolint:unused // State without padding is hashed faster.
}

// Between returns a limit that is on.
func Between(least, most fixed.Num) Limit { return Limit{Min: least, Max: most, On: true} }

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
	return Joint{kind: distance, a: a, b: b, anchorA: anchorA, anchorB: anchorB, Rest: positions.clampVec(anchorA).Dist(positions.clampVec(anchorB))}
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

// Gear turns B by ratio times as much as A, both as the world sees them. For wheels that mesh,
// it is negative.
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
func (j Joint) Force() fixed.Num { return j.load.Force() }

// Torque returns the torque that the joint bore in the last step, in newton metres: that on B,
// about its anchor.
func (j Joint) Torque() fixed.Num { return j.load.Torque() }

// A layout is what a kind of joint does with each coordinate.
type layout struct {
	name         string
	pinned       bool
	locked       []solver.Coordinate
	free, driven solver.Coordinate // what the spring and the limit act on, and the motor
}

var layouts = [...]layout{
	distance:  {name: "distance", free: solver.Length, driven: solver.Length},
	revolute:  {name: "revolute", pinned: true, free: solver.Angle, driven: solver.Angle},
	prismatic: {name: "prismatic", locked: []solver.Coordinate{solver.Angle, solver.Across}, free: solver.Along, driven: solver.Along},
	weld:      {name: "weld", pinned: true, locked: []solver.Coordinate{solver.Angle}},
	wheel:     {name: "wheel", locked: []solver.Coordinate{solver.Across}, free: solver.Along, driven: solver.Angle},
	rotary:    {name: "rotary", free: solver.Angle, driven: solver.Angle},
	gear:      {name: "gear", locked: []solver.Coordinate{solver.Angle}},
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
