package physics

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim/physics/internal/geom"
	"github.com/retick/retick/sim/physics/internal/solver"
)

// The limits that a game may need to know. docs/physics.md has the rest.
const (
	// MaxPosition is how far a body can be from the origin on each axis, in metres.
	MaxPosition = 1_000_000
	// MaxSpeed is the top speed of a body's centre, and of its rim about the centre, in
	// metres a second.
	MaxSpeed = solver.MaxSpeed
	// MaxReach is how far a shape can reach from its body's origin, in metres.
	MaxReach = 1000
	// MaxPoints is the most corners that a polygon can have.
	MaxPoints = geom.MaxCorners
)

const (
	maxSubsteps    = 64
	substepsSecond = 240
	maxContacts    = 1 << 20

	minEdge      = geom.Metre / 1000
	minThickness = geom.Metre / 100
)

// A span is the values that some quantity may have.
type span struct {
	least, most fixed.Num
	unit        string
}

func upTo(most int, unit string) span { return span{most: fixed.Int(most), unit: unit} }

func eitherWay(most int, unit string) span { return span{fixed.Int(-most), fixed.Int(most), unit} }

var (
	positions     = eitherWay(MaxPosition, " m")
	angles        = eitherWay(1_000_000_000, " radians")
	offsets       = eitherWay(MaxReach, " m")
	radii         = upTo(MaxReach, " m")
	speeds        = eitherWay(MaxSpeed, " m/s")
	spins         = eitherWay(MaxSpeed*500, " radians a second")
	masses        = span{fixed.Must("0.00001"), fixed.Int(1_000_000_000), " kg"}
	gyrations     = span{fixed.Must("0.002"), fixed.Int(2 * MaxReach), " m"}
	densities     = upTo(1_000_000, " kg/m²")
	frictions     = upTo(solver.MaxFriction, "")
	restitutions  = upTo(2, "")
	surfaceSpeeds = eitherWay(100, " m/s")
	dampings      = upTo(10_000, "")
	strengths     = span{most: fixed.MaxNum()}
	ratios        = eitherWay(100, "")
)

func (s *span) clamp(n fixed.Num) fixed.Num { return n.Max(s.least).Min(s.most) }

func (s *span) clampVec(v fixed.Vec) fixed.Vec { return fixed.Vec{X: s.clamp(v.X), Y: s.clamp(v.Y)} }

func (s *span) check(name string, values ...fixed.Num) error {
	for _, n := range values {
		if s.clamp(n) != n {
			return fmt.Errorf("%s is %v%s, and must be from %v to %v", name, n, s.unit, s.least, s.most)
		}
	}
	return nil
}

// brief rounds a number to four decimals, for a message.
func brief(n fixed.Num) fixed.Num {
	return n.Floor().Add(fixed.Ratio(n.Sub(n.Floor()).MulInt(10_000).Round().Int(), 10_000))
}

func briefPoint(p geom.Vec) fixed.Vec {
	return fixed.Vec{X: brief(geom.Metres(p.X)), Y: brief(geom.Metres(p.Y))}
}

// refusal marks an error as this package's.
func refusal(err error) error {
	if err != nil {
		return fmt.Errorf("physics: %w", err)
	}
	return nil
}
