package view

import "math"

// negligible is where a fading offset ends, so that what rests is drawn exactly in place.
const negligible = 1e-6

// A Pose is a position, and an angle in radians.
type Pose struct{ X, Y, Angle float64 }

// minus returns the way from q to p, turning the shorter way round.
func (p Pose) minus(q Pose) Pose {
	turn := p.Angle - q.Angle
	if math.Abs(turn) > math.Pi {
		turn = math.Remainder(turn, 2*math.Pi)
	}
	return Pose{p.X - q.X, p.Y - q.Y, turn}
}

func (p Pose) plus(q Pose, times float64) Pose {
	return Pose{p.X + q.X*times, p.Y + q.Y*times, p.Angle + q.Angle*times}
}

func (p Pose) longer(distance float64) bool { return p.X*p.X+p.Y*p.Y > distance*distance }

type smoothing struct {
	decay    float64 // what a tick leaves of an offset
	teleport float64
}

// An instant is a time within a tick, as how much of a move is still to come, and how much
// of an offset is left.
type instant struct{ toCome, left float64 }

func (s smoothing) instant(blend float64) instant {
	if !(blend < 1) { // or is not a number
		blend = 1
	}
	blend = max(blend, 0)
	return instant{1 - blend, math.Pow(s.decay, blend)}
}

// A motion is how an entity is drawn during one tick. The move lies wholly in the latest
// timeline, and all that a rollback changed goes into the offset, so smoothing lags nothing.
type motion struct {
	to     Pose // in the state on show
	move   Pose // that led there
	offset Pose // as the tick begins
}

func (m *motion) pose(at instant) Pose { return m.to.plus(m.move, -at.toCome).plus(m.offset, at.left) }

// next begins a tick in which some steps lead from one pose to another. If smooth, it
// begins where the last one ended.
func (m *motion) next(s smoothing, from, to Pose, steps int, smooth bool) {
	move, offset := to.minus(from), m.to.minus(from).plus(m.offset, s.decay)
	if move.longer(s.teleport * float64(max(steps, 1))) {
		move, smooth = Pose{}, false
	}
	faded := !offset.longer(negligible) && math.Abs(offset.Angle) < negligible
	if !smooth || faded || s.decay == 0 || offset.longer(s.teleport) {
		offset = Pose{}
	}
	*m = motion{to, move, offset}
}
