package solver

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A Coordinate is one way in which two bodies can be placed relative to each other.
type Coordinate uint8

// The coordinates.
const (
	None   Coordinate = iota
	X                 // from the first anchor to the second
	Y                 //
	Length            // between the anchors
	Along             // from the first anchor to the second, along the first body's axis
	Across            // and across it
	Angle             // of the second body, less Ratio times that of the first
)

// A Joint holds some coordinates at 0, and may spring, limit and drive others. Its
// numbers are in ordinary units.
type Joint struct {
	A, B           *Body
	AngleA, AngleB fixed.Num
	ArmA, ArmB     fixed.Vec // from the centres to the anchors, with the bodies at angle 0
	Axis           fixed.Vec
	Ratio          fixed.Num
	Angle          fixed.Num // the coordinate, as the step begins
	Length         fixed.Num // what to take from that coordinate

	Locked [3]Coordinate // any that are None come last

	Free                 Coordinate // what the spring and the limit act on
	Hertz, Damping, Rest fixed.Num
	HasMin, HasMax       bool
	Min, Max             fixed.Num

	Driven       Coordinate // what the motor acts on
	Speed, Force fixed.Num

	Impulses JointImpulses
}

// JointImpulses are what a joint did in its last substep.
type JointImpulses struct {
	Locks                       [3]fixed.Num
	Spring, Motor, Lower, Upper fixed.Num
}

// A joint is a Joint while it is solved. A joint's arms can be far longer than a
// contact's, so it works in Nums.
type joint struct {
	Joint
	a, b   end
	offset fixed.Vec // from the first centre to the second
	lever  fixed.Num // the length that makes an angle a distance
	rate   fixed.Num // substeps a second

	locks        block
	free, driven line
	spring       spring
	drive        fixed.Num // the motor's speed
	strength     fixed.Num // and its greatest impulse

	pulled  fixed.Vec // the impulses of all substeps
	twisted fixed.Num
}

// An end is one body of a joint.
type end struct {
	share, turning fixed.Num
	turned         fixed.Num // since the step began
	velocity       fixed.Vec
	turn           fixed.Num
}

// AddJoint brings a joint into the step. One of its bodies must have mass.
func (s *Solver) AddJoint(def *Joint) {
	s.joints = append(s.joints, joint{Joint: *def, offset: def.B.Center.Sub(def.A.Center).Metres(), rate: fixed.Int(s.rate)})
	j := &s.joints[len(s.joints)-1]
	j.a.share = fixed.FromRaw(shareOf(j.A, j.B, 32))
	j.b.share = fixed.One().Sub(j.a.share)
	j.a.turning, j.b.turning = fixed.FromRaw(j.A.turning<<(32-coefficientBits)), fixed.FromRaw(j.B.turning<<(32-coefficientBits))

	// This lever gives an angle's line a mass of 1.
	ease := fixed.Vec{X: j.a.share.Sqrt().Mul(j.a.turning).Mul(j.Ratio), Y: j.b.share.Sqrt().Mul(j.b.turning)}.Len()
	j.lever = fixed.One().Div(ease.Max(fixed.Ratio(1, 1000)))

	if j.Hertz.Sign() > 0 {
		j.spring = newSpring(j.Hertz.Div(j.rate), j.Damping)
	}
	if j.Driven != None {
		j.drive = bounded(Product(j.Speed, j.unit(j.Driven)))
		j.strength = Quotient(Quotient(j.Force, j.unit(j.Driven)).Div(j.rate), ReducedMass(j.A, j.B)).Min(maxJointImpulse)
	}
	j.aim()
}

// unit returns the metres that stand for one of a coordinate.
func (j *joint) unit(c Coordinate) fixed.Num {
	if c == Angle {
		return j.lever
	}
	return fixed.One()
}

// aim finds the joint's lines for where its bodies are now.
func (j *joint) aim() {
	var armA, armB, axis fixed.Vec
	if !j.ArmA.IsZero() || !j.Axis.IsZero() {
		rotation := fixed.RotOf(j.AngleA.Add(j.a.turned))
		armA, axis = rotation.Apply(j.ArmA), rotation.Apply(j.Axis)
	}
	if !j.ArmB.IsZero() {
		armB = fixed.RotOf(j.AngleB.Add(j.b.turned)).Apply(j.ArmB)
	}
	apart := j.offset.Add(armB).Sub(armA)

	// toward sets the line that measures from a point of the first body to the second anchor.
	toward := func(l *line, direction, from fixed.Vec, value fixed.Num) {
		l.set(j, direction, from.Cross(direction), armB.Cross(direction), value)
	}
	aim := func(l *line, c Coordinate) {
		switch c {
		case X:
			l.set(j, fixed.V(1, 0), armA.Y.Neg(), armB.Y.Neg(), apart.X)
		case Y:
			l.set(j, fixed.V(0, 1), armA.X, armB.X, apart.Y)
		case Length:
			direction, length := geom.Point(apart).Unit()
			toward(l, direction.Normal(), armA, geom.Metres(length).Sub(j.Length))
		case Along:
			toward(l, axis, armA.Add(apart), apart.Dot(axis))
		case Across:
			toward(l, axis.Perp(), armA.Add(apart), apart.Dot(axis.Perp()))
		case Angle:
			l.set(j, fixed.Vec{}, j.lever.Mul(j.Ratio), j.lever, j.Angle.Add(j.b.turned).Sub(j.a.turned.Mul(j.Ratio)))
		}
	}
	j.locks.count = 0
	for i := 0; i < len(j.Locked) && j.Locked[i] != None; i++ {
		aim(&j.locks.lines[i], j.Locked[i])
		j.locks.count++
	}
	j.locks.factor()
	if j.Free != None {
		aim(&j.free, j.Free)
		j.free.weigh()
	}
	if j.Driven != None {
		aim(&j.driven, j.Driven)
		j.driven.weigh()
	}
}

// advance moves the joint's bodies by a substep.
func (j *joint) advance(moved []Motion) {
	a, b := moved[j.A.slot], moved[j.B.slot]
	step := func(speed int32) fixed.Num {
		return fixed.FromRaw(geom.Metres(int64(speed)).Raw() / int64(j.rate.Int()))
	}
	j.offset = j.offset.Add(fixed.Vec{X: step(b.X - a.X), Y: step(b.Y - a.Y)})
	j.a.turned, j.b.turned = j.a.turned.Add(step(a.Turn).Mul(j.a.turning)), j.b.turned.Add(step(b.Turn).Mul(j.b.turning))
	j.aim()
}

// A Load is what a joint bore in a step.
type Load struct {
	Impulses      JointImpulses
	Force, Torque fixed.Num // their sizes, as means over the step
	Position      fixed.Num // its free coordinate at the end
}

// Load returns what the joints bore, counted in the order in which they were added.
func (s *Solver) Load(i int) Load {
	j := &s.joints[i]
	mass, perSecond := ReducedMass(j.A, j.B), j.rate.DivInt(s.substeps)
	return Load{
		j.Impulses,
		Product(Product(j.pulled.Len(), perSecond), mass),
		Product(Product(Product(j.twisted.Abs(), perSecond), j.lever), mass),
		j.free.value,
	}
}
