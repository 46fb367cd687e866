package solver

import (
	"slices"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
)

// A joint's arms can be far longer than a contact's, so it works in 64 bits, and has two scales
// of its own. Its levers are coarse, and so are the directions of its lines. Its impulses,
// masses and shares are fine: a long arm makes much speed out of a small impulse.
const (
	coarseBits = 20
	fineBits   = geom.UnitBits

	maxJointImpulse = 1000 << fineBits

	// MaxArm is the farthest, in radii of gyration, that a joint acts from a body's centre.
	MaxArm = 500
	// The far end of a track, and the heavier body of an angle, can go past MaxArm.
	maxJointLever = 4 * MaxArm << coarseBits
)

// coarse and fine take those scales out of a product.
func coarse(product int64) int64 { return (product + 1<<coarseBits/2) >> coarseBits }
func fine(product int64) int64   { return geom.Round(product) }

func bound(n, most int64) int64 { return max(min(n, most), -most) }

// A Joint is what ties two bodies together: a pin, some lines, or both.
type Joint struct {
	A, B       *Body
	ArmA, ArmB geom.Vec // from the centres to the anchors, as the bodies lie
	Axis       geom.Vec // a direction, which turns with A

	Angle, Ratio fixed.Num // that coordinate as the step begins, and what counts of A's part

	Pinned   bool // the anchors stay together
	Impulses *JointImpulses
}

// JointImpulses are what a joint did in its last substep.
type JointImpulses struct {
	Pin                  geom.Vec
	Locks                [2]int64
	Spring, Motor, Limit int64
}

// A jointSet is the joints of a step.
type jointSet struct {
	all   []joint
	lines []line
	poses []pose
	posed []int32 // for each slot the number of its pose, or 0

	rate    int64     // substeps a second
	substep fixed.Num // in seconds
	steps   int64     // a second
}

// A joint is a Joint while it is solved.
type joint struct {
	a, b       end
	share      int64    // A's
	offset     geom.Vec // from the first anchor to the second, but for the arms
	first, end int32    // its lines
	pinned     bool
	pin        pin
	pulled     geom.Vec // the impulses of all substeps

	axis         geom.Vec
	angle, ratio fixed.Num
	mass         fixed.Num // the reduced mass, which turns its impulses into ordinary units
}

// An end is one body of a joint.
type end struct {
	slot, pose int32
	arm        geom.Vec // as the step begins
	turning    int64
	give       int64 // the share of an impulse that turns it
}

func (js *jointSet) reset(substeps, rate int) {
	js.all, js.lines = js.all[:0], js.lines[:0]
	js.poses = append(js.poses[:0], pose{rotation: unturned})
	js.rate, js.substep, js.steps = int64(rate), fixed.Ratio(1, rate), int64(rate/substeps)
}

// AddJoint brings a joint into the step. One of its bodies must have mass.
func (s *Solver) AddJoint(def *Joint) {
	js := &s.joints
	if len(js.all) == 0 {
		js.posed = zeroed(js.posed, len(s.motions))
	}
	js.all = extended(js.all)
	j := &js.all[len(js.all)-1]
	js.attach(&j.a, def.A, def.ArmA)
	js.attach(&j.b, def.B, def.ArmB)
	j.offset = def.B.Center.Add(def.ArmB).Sub(j.b.arm).Sub(def.A.Center.Add(def.ArmA).Sub(j.a.arm))
	// Either mass times its own share is the reduced mass. The greater share has more digits.
	if j.share = shareOf(def.A, def.B, fineBits); j.share > geom.One/2 {
		j.mass = fixed.FromRaw(def.A.Mass).Mul(geom.Fraction(j.share))
	} else {
		j.mass = fixed.FromRaw(def.B.Mass).Mul(geom.Fraction(geom.One - j.share))
	}
	j.first, j.end = int32(len(js.lines)), int32(len(js.lines))
	j.axis, j.angle, j.ratio, j.pulled = def.Axis, def.Angle, def.Ratio, geom.Vec{}
	if j.pinned = def.Pinned; j.pinned {
		j.pin.impulse = boundVec(def.Impulses.Pin, maxJointImpulse)
		pull := geom.Vec{X: speedOf(j.pin.impulse.X), Y: speedOf(j.pin.impulse.Y)}
		js.poses[j.a.pose].tension -= pull.Times(j.share).Dot(j.a.arm) >> geom.LengthBits
		js.poses[j.b.pose].tension += pull.Times(geom.One-j.share).Dot(j.b.arm) >> geom.LengthBits
	}
}

// extended adds an item that holds whatever was last there. Joints are too large to clear.
func extended[T any](items []T) []T { return slices.Grow(items, 1)[:len(items)+1] }

func zeroed(items []int32, count int) []int32 {
	items = slices.Grow(items[:0], count)[:count]
	clear(items)
	return items
}

// beyond is a quicker test than boundVec, for what is nearly always within bounds.
func beyond(v geom.Vec, most int64) bool {
	return uint64(v.X+most) > uint64(2*most) || uint64(v.Y+most) > uint64(2*most)
}

func boundVec(v geom.Vec, most int64) geom.Vec {
	return geom.Vec{X: bound(v.X, most), Y: bound(v.Y, most)}
}

// attach keeps as much of an arm as can turn. More is there only if the body's mass has changed,
// or it is kinematic and its anchor is far from all its shapes.
func (js *jointSet) attach(e *end, b *Body, arm geom.Vec) {
	if b.turning == 0 {
		*e = end{slot: b.slot, pose: js.poseOf(b)}
		return
	}
	const longest, mostLever = 1 << 32, 2 * MaxArm << (geom.LengthBits + coefficientBits - 8)
	for span := uint64(arm.Span()); span > longest || int64(span>>8)*b.turning > mostLever; span /= 2 {
		arm = geom.Vec{X: arm.X / 2, Y: arm.Y / 2}
	}
	*e = end{slot: b.slot, pose: js.poseOf(b), arm: arm, turning: b.turning}
}

// lever returns a length in radii of gyration. It must be no longer than the arm.
func (e *end) lever(length int64) int64 { return (length*e.turning + one/2) >> coefficientBits }

// farLever is lever for any length.
func (e *end) farLever(length int64) int64 {
	if geom.Abs(length) < 256*geom.Metre {
		return bound(e.lever(length), maxJointLever)
	}
	return bound(bound(length>>14, 1<<28)*e.turning>>(coefficientBits-14), maxJointLever)
}

// A stance is where a joint's anchors are.
type stance struct{ armA, armB, apart geom.Vec }

func (j *joint) stand(at *stance, a, b *pose) {
	armA, armB := j.a.arm.Turned(a.rotation), j.b.arm.Turned(b.rotation)
	at.armA, at.armB, at.apart = armA, armB, j.offset.Add(b.shift).Sub(a.shift).Add(armB).Sub(armA)
}

// along is geom.Vec.Along for an offset of any length.
func along(v, direction geom.Vec) int64 {
	const lowBits = 16
	high := geom.Vec{X: v.X >> lowBits, Y: v.Y >> lowBits}.Dot(direction)
	low := geom.Vec{X: v.X & (1<<lowBits - 1), Y: v.Y & (1<<lowBits - 1)}.Dot(direction)
	return (high + (low+geom.One/2)>>lowBits) >> (geom.UnitBits - lowBits)
}
