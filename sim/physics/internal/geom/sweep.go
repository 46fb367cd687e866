package geom

import "github.com/retick/retick/fixed"

// A Path is a move at steady speed and spin.
type Path struct {
	Pivot       Vec // the point of the hull that moves in a straight line
	From, By    Vec
	Angle, Turn fixed.Num
}

// Place puts a hull at a fraction of the way along the path.
func (p *Path) Place(h, local *Hull, t int64) {
	rotation := Rotation(p.Angle.Add(p.Turn.Mul(Fraction(t))))
	h.Place(local, p.From.Add(p.By.Times(t)).Sub(p.Pivot.Turned(rotation)), rotation)
}

// A Sweep follows one hull along a path toward another, which stands still.
type Sweep struct {
	Path
	Local, Obstacle *Hull

	T      int64     // the fraction of the path behind it
	Placed Hull      // the moving hull there
	Near   Proximity // from the obstacle to it
}

// Start puts the hull at the beginning of its path.
func (s *Sweep) Start() { s.moveTo(0) }

func (s *Sweep) moveTo(t int64) {
	s.T = t
	s.Place(&s.Placed, s.Local, t)
	s.Near = Near(s.Obstacle, &s.Placed)
}

// Until moves on until the gap has closed to a given one, which may be negative, and
// reports whether that happens on the path.
//
// No point of the hull nears the plane that parts the two faster than a known rate,
// so each move is as long as is certain to be safe.
func (s *Sweep) Until(gap int64) bool {
	const turningMoves, allMoves = 24, 64
	var swing int64
	if !s.Turn.IsZero() {
		swing = Length(s.Turn.Abs().Min(fixed.TwoPi()).Mul(Metres(s.Local.Reach(s.Pivot))))
	}
	for move := range allMoves {
		if move == turningMoves {
			swing = 0 // a hull that spins beside the obstacle would creep on for ever
		}
		room, rate := s.Near.Gap-gap, swing-s.By.Along(s.Near.Normal)
		if room <= roundingError {
			return true
		}
		if rate <= 0 || room-roundingError > Round(rate*(One-s.T)) {
			return false
		}
		// Stopping just short keeps a point on its own side of a segment.
		s.moveTo(min(s.T+max((room-roundingError/2)<<UnitBits/rate, 1), One))
	}
	return true
}
