package physics

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// A Mass is how hard a body is to push and to turn.
type Mass struct {
	// Amount is in kilograms.
	Amount fixed.Num
	// Center is the centre of mass, in the body's own frame.
	Center fixed.Vec
	// Gyration is the radius of gyration, in metres: the moment of inertia is Amount times
	// its square. It is 0.71 of a disc's radius, and 0.41 of a square's side.
	//
	// If it and Center are given as zero, both come from the shapes that the body has then.
	Gyration fixed.Num
}

// A part is a shape that has been checked, with its hull.
type part struct {
	shape Shape
	local geom.Hull

	// Only the parts of dynamic bodies come to be measured.
	measured bool
	area     geom.Area
	amount   fixed.Num
}

func (p *part) measure() {
	if !p.measured && !p.shape.Sensor && !p.shape.link {
		p.area = p.local.Area()
		p.measured, p.amount = true, solver.Product(p.area.Size, p.shape.Density)
	}
}

// weigh gives a body that moves the mass and the reach of its parts. If it returns an
// error, it has changed nothing.
func (b *Body) weigh(parts []*part) error {
	if b.kind == StaticKind {
		return nil
	}
	mass := b.mass
	var center geom.Vec
	if b.kind == DynamicKind {
		if !b.ownMass {
			mass = massOf(parts)
		} else if mass.Gyration.IsZero() && mass.Center.IsZero() {
			shaped := massOf(parts)
			mass.Center, mass.Gyration = shaped.Center, shaped.Gyration
		}
		if err := mass.check(); err != nil {
			return err
		}
		center = geom.Point(mass.Center)
	}

	var reach int64
	for _, p := range parts {
		if !p.shape.Sensor {
			reach = max(reach, p.local.Reach(center)+p.local.Radius)
		}
	}
	if b.kind == DynamicKind && geom.Metres(reach).Greater(mass.Gyration.MulInt(solver.MaxLever)) {
		return fmt.Errorf("its inertia is too small: it reaches %v m from its centre of mass, which is over %d times its radius of gyration, %v m",
			brief(geom.Metres(reach)), solver.MaxLever, brief(mass.Gyration))
	}
	b.mass, b.reach, b.shapes = mass, geom.Metres(reach), uint32(len(parts))
	return nil
}

func (m Mass) check() error {
	if m.Amount.IsZero() {
		return errors.New("a dynamic body needs mass: give it a solid shape with area and density, or use Weighing")
	}
	return cmp.Or(
		masses.check("its mass", m.Amount), gyrations.check("its radius of gyration", m.Gyration),
		offsets.check("a coordinate of its centre of mass", m.Center.X, m.Center.Y),
	)
}

// massOf adds parts up by their shares of the whole, since a mass times a squared length
// may not fit a Num. Its sums are exact, so the order of the parts does not matter.
func massOf(parts []*part) (m Mass) {
	for _, p := range parts {
		p.measure()
		m.Amount = sum(m.Amount, p.amount)
	}
	if masses.clamp(m.Amount) != m.Amount {
		return m
	}
	for _, p := range parts {
		m.Center = m.Center.Add(p.area.Center.Scale(p.amount.Div(m.Amount)))
	}
	m.Center = geom.Point(m.Center).Metres()
	var spread fixed.Num
	for _, p := range parts {
		spread = spread.Add(p.area.Spread.Add(p.area.Center.Sub(m.Center).LenSq()).Mul(p.amount.Div(m.Amount)))
	}
	m.Gyration = spread.Max(fixed.Num{}).Sqrt()
	return m
}
