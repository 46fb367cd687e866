package physics

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics/internal/broad"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A record is a body in the scene. It bounds all that it takes from the state, which may
// have come from a file or a peer.
type record struct {
	solver.Body
	entity sim.Entity
	mover  int32 // its number in the step, while it is awake

	awake     bool
	moving    bool // it is awake, and dynamic or under way
	jointed   bool // some joint may keep it from colliding
	oriented  bool // its angle has come to matter; until then rotation is not kept
	displaced bool // by the last setBody

	first            *collider
	origin, rotation geom.Vec
	travel           geom.Vec // of its centre, in the last step

	pivot    geom.Vec  // the centre of mass, in its own frame
	gyration fixed.Num // what makes its spin a speed
	turning  fixed.Num // and one over that
	rim      fixed.Num // its reach
	maxTurn  int32
	surveyed uint32

	// It was made from these.
	position fixed.Vec
	angle    fixed.Num
	build
}

// A build is what changes in a body only when the game asks.
type build struct {
	kind  Kind
	mass  Mass
	reach fixed.Num
}

func buildOf(b *Body) build { return build{min(b.kind, DynamicKind), b.mass, b.reach} }

func (r *record) setBuild(b build) {
	r.build, r.Mass, r.pivot = b, 0, geom.Vec{}
	r.rim = gyrations.clamp(b.reach)
	r.gyration = r.rim.Max(fixed.One())
	if b.kind == DynamicKind {
		r.Mass = masses.clamp(b.mass.Amount).Raw()
		r.pivot, r.gyration = geom.Point(offsets.clampVec(b.mass.Center)), gyrations.clamp(b.mass.Gyration)
	}
	r.oriented = r.oriented || r.pivot != geom.Vec{}
	r.turning = fixed.One().Div(r.gyration)
	r.maxTurn = int32(geom.Length(r.gyration.Div(r.rim).Min(fixed.One()).MulInt(MaxSpeed)))
}

func (r *record) setPose(position fixed.Vec, angle fixed.Num) {
	r.position, r.angle = position, angle
	r.origin = geom.Point(positions.clampVec(position))
	if r.Center = r.origin; r.oriented {
		r.rotation = geom.Rotation(angle)
		r.Center = r.origin.Add(r.pivot.Turned(r.rotation))
	}
}

// A collider is a shape in the scene. What every step reads comes first.
type collider struct {
	outlook broad.Box // its box, or for a hasty ball all that this will cover in the step
	body    *record
	next    *collider // of the same body, in no order
	entity  sim.Entity

	grip         solver.Coefficient // the root of its friction
	restitution  solver.Coefficient
	surfaceSpeed int32
	round, hasty bool
	sensor       bool
	special      bool // it is a sensor, or one-way

	box   broad.Box
	inner int64 // half its thickness
	world geom.Hull

	part
	previous *collider
	surveyed uint32
}

func (c *collider) set(e sim.Entity, r *record, p *part) {
	c.entity, c.body, c.part = e, r, *p
	s := &p.shape
	c.grip, c.restitution = solver.CoefficientOf(s.Friction.Sqrt()), solver.CoefficientOf(s.Restitution)
	c.surfaceSpeed, c.sensor, c.special = int32(geom.Length(s.SurfaceSpeed)), s.Sensor, s.Sensor || s.OneWay
	c.round = p.local.Round() && !c.special
	c.inner = max(p.local.Thickness(), minThickness) / 2
	if !r.oriented && (!p.local.Round() || s.OneWay) {
		r.oriented = true
		r.setPose(r.position, r.angle)
	}
}

func (c *collider) id() int32 { return int32(c.entity.Index()) }

func (c *collider) class() broad.Class {
	if c.sensor || c.body.kind != DynamicKind {
		return broad.Scenery
	}
	return broad.Debris
}

func (c *collider) alive(v sim.View) bool { return v.Alive(c.entity) && v.Alive(c.body.entity) }

// filtersOut reports whether two shapes pass through each other for their bodies, layers or groups.
func (c *collider) filtersOut(d *collider) bool {
	a, b := &c.shape, &d.shape
	return c.body == d.body || a.Layers&b.Ignores|b.Layers&a.Ignores != 0 || a.Group != 0 && a.Group == b.Group
}

// meets reports whether two shapes can be in contact, wherever they are.
func (c *collider) meets(d *collider) bool {
	if c.sensor || d.sensor {
		return c.sensor != d.sensor && !c.filtersOut(d)
	}
	return (c.body.kind == DynamicKind || d.body.kind == DynamicKind) && !c.filtersOut(d)
}

// minUpward is the cosine of the steepest slope on which a one-way shape is solid: 60°.
const minUpward = geom.One / 2

// faces reports whether a shape is solid on the side with some normal.
func (c *collider) faces(normal geom.Vec) bool {
	return !c.shape.OneWay || normal.Along(c.body.rotation.Perp()) >= minUpward
}
