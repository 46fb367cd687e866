package geom

import "github.com/retick/retick/fixed"

// A Path is a move at steady speed and spin.
type Path struct {
	Pivot       Vec // the point of the hull that moves in a straight line
	From, By    Vec
	Angle, Turn fixed.Num
}

// Until returns the path up to a fraction of it.
func (p Path) Until(t int64) Path {
	p.By, p.Turn = p.By.Times(t), p.Turn.Mul(Fraction(t))
	return p
}

// Rest returns what Until leaves out.
func (p Path) Rest(t int64) Path {
	done := p.Until(t)
	return Path{p.Pivot, p.From.Add(done.By), p.By.Sub(done.By), p.Angle.Add(done.Turn), p.Turn.Sub(done.Turn)}
}

// A Sweep follows one hull along a path toward another. All is seen from the obstacle, which
// stands where it ends.
type Sweep struct {
	Path
	Local, Obstacle *Hull
	// The obstacle may have turned about a hub meanwhile, by Swivel.
	Hub    Vec
	Swivel fixed.Num

	T      int64     // the fraction of the path behind it
	Center Vec       // where the pivot is there
	Placed Hull      // and the moving hull
	Near   Proximity // from the obstacle to that

	rotation Vec
	heading  Vec // By, as the obstacle sees it now
}

// Start puts the hull at the beginning of its path.
func (s *Sweep) Start() {
	if s.rotation = (Vec{X: One}); !s.Angle.IsZero() && s.straight() {
		s.rotation = Rotation(s.Angle)
	}
	s.moveTo(0)
}

func (s *Sweep) straight() bool { return s.Turn.IsZero() && s.Swivel.IsZero() }

// Turned returns how far the hull has turned by now, with all of the obstacle's turn still to come.
func (s *Sweep) Turned() fixed.Num {
	return s.Turn.Mul(Fraction(s.T)).Add(s.Swivel.Mul(Fraction(One - s.T)))
}

func (s *Sweep) moveTo(t int64) {
	s.T, s.Center, s.heading = t, s.From.Add(s.By.Times(t)), s.By
	if !s.Swivel.IsZero() {
		toCome := Rotation(s.Swivel.Mul(Fraction(One - t)))
		s.Center, s.heading = s.Hub.Add(s.Center.Sub(s.Hub).Turned(toCome)), s.By.Turned(toCome)
	}
	if !s.straight() {
		s.rotation = Rotation(s.Angle.Add(s.Turned()))
	}
	s.Placed.Place(s.Local, s.Center.Sub(s.Pivot.Turned(s.rotation)), s.rotation)
	s.Near = Near(s.Obstacle, &s.Placed)
}

// Closing returns how far a whole path at the present rate would take the hull's pivot toward
// the obstacle.
func (s *Sweep) Closing() int64 {
	closing := -s.heading.Along(s.Near.Normal)
	if !s.Swivel.IsZero() {
		closing += arc(s.Center.Sub(s.Hub).Perp().Along(s.Near.Normal), s.Swivel)
	}
	return closing
}

// Until moves on until the gap has closed to a given one, which may be negative, and reports
// whether that happens on the path. A gap that is already so narrow counts, closing or not.
//
// Each move is as long as is certain to keep the hull off the plane that parts the two. If the
// moves run out it says yes, since to stop early is the lesser harm.
func (s *Sweep) Until(gap int64) bool {
	const mostMoves = 64
	for range mostMoves {
		if s.Near.Gap-gap <= roundingError {
			return true
		}
		// Stopping just short keeps a point on its own side of a segment.
		safe := s.safeMove(s.Near.Gap - gap - roundingError/2)
		if safe > One-s.T {
			return false
		}
		s.moveTo(s.T + max(safe, 1))
	}
	return true
}

// never is a fraction beyond the end of any path.
const never = 2 * One

// safeMove returns a fraction of the path in which the gap cannot close by more than some room.
func (s *Sweep) safeMove(room int64) int64 {
	closing := s.Closing()
	if s.straight() {
		return timeToClose(room, closing, 0)
	}
	var drift int64 // bounds the pivot's acceleration
	if swivel := s.Swivel.Abs(); !swivel.IsZero() {
		drift = arc(2*s.By.Span()+arc(s.From.Sub(s.Hub).Span()+s.By.Span(), swivel), swivel)
	}
	turn, normal, corners := s.Turn.Sub(s.Swivel), s.Near.Normal, s.Placed.Core()
	lowest := s.Placed.Lowest(s.Center, normal) + s.Placed.Radius
	safe, reach := int64(never), int64(0)
	for _, c := range corners {
		arm := c.At.Sub(s.Center)
		_, length := arm.Unit()
		reach = max(reach, length)
		safe = min(safe, timeToClose(room+arm.Along(normal)-lowest, closing-arc(arm.Perp().Along(normal), turn), drift+arc(arc(length, turn), turn)))
	}
	// However fast it spins, it keeps within a circle.
	if spare := room - reach - lowest; spare > 0 {
		safe = max(safe, timeToClose(spare, closing, drift))
	}
	return safe
}

// arc returns a length times an angle. It stops at 1,000 km, so that sums of a few still fit.
func arc(length int64, radians fixed.Num) int64 {
	const most = 1 << 40
	if Abs(length>>LengthBits)+1 > most/(Abs(radians.Raw()>>32)+1)>>LengthBits {
		return most * int64(Metres(length).Sign()*radians.Sign())
	}
	return Length(Metres(length).Mul(radians))
}

// timeToClose returns the fraction of a path in which a point uses up some room, from a speed and
// with an acceleration, both by the whole path.
func timeToClose(room, speed, acceleration int64) int64 {
	if acceleration > 0 && room > 0 {
		gained := Metres(2 * acceleration).Sqrt().Mul(Metres(room).Sqrt())
		speed = (speed+Length(fixed.Vec{X: Metres(speed), Y: gained}.Len()))/2 + 1 // the mean on the way
	}
	if speed <= 0 || room > speed {
		return never
	}
	return Metres(room).Div(Metres(speed)).Raw() >> (32 - UnitBits)
}
