package solver

import "math/bits"

// lanes is how many contacts are solved at once. No two in a batch move the same
// body, so the number has no effect on the result.
const lanes = 4

// ends holds a value for each of a contact's bodies.
type ends struct{ a, b int32 }

// A batch holds contacts by lane. Fields come in pairs because the vector multiply
// reads every other 32 bits. A spare lane is all zero, and does nothing.
// The last field's second must never be read, or that would run 4 bytes past the end.
type batch struct {
	slots    [lanes]ends
	normal   [lanes]struct{ x, y int32 }
	mix      [lanes]struct{ share, friction int32 }
	rub      row         // along the surface. In the plane both points of a contact have the same.
	first    row         // along the normal
	totals   [lanes]ends // of the first and the second point, in the substeps so far
	turning  [lanes]ends
	firmness [lanes]ends // in a
}

// A row is one direction in which a contact acts.
type row struct {
	lever [lanes]ends // speed along it for each unit of turn; a length, until the row is weighed
	yield [lanes]ends // turn for each unit of impulse
	state [lanes]rowState
	load  [lanes]rowLoad
}

type rowState struct {
	gap  int32 // in a row of friction, the speed of the surfaces
	mass int32 // impulse for each unit of speed
}

type rowLoad struct {
	impulse int32 // with which a substep starts
	pushed  int32 // what the push made of that
}

// A second is the second point of each contact in a batch.
type second struct {
	row
	pull [lanes]ends // how much of one point's change of impulse the other gives up: a the first
	gain [lanes]ends // a: how much more the first takes if both press
}

// A group is the contacts of one colour and one number of points.
type group struct {
	batches  []batch
	seconds  []second    // nil unless they have two points
	impulses []*Impulses // by lane; nil in a spare one
	serial   bool        // each contact has a batch of its own
}

const (
	colourCount = 32
	overflow    = colourCount // is for the contacts that find no colour
	groupCount  = 2 * (colourCount + 1)
)

func (g *group) reset() {
	g.batches, g.seconds, g.impulses = g.batches[:0], g.seconds[:0], g.impulses[:0]
}

// add returns a lane for a contact.
func (g *group) add(impulses *Impulses, twoPoints bool) (index, lane uint) {
	if len(g.impulses)%lanes == 0 || g.serial {
		g.open(twoPoints)
	}
	next := uint(len(g.impulses))
	g.impulses = append(g.impulses, impulses)
	return next / lanes, next % lanes
}

func (g *group) open(twoPoints bool) {
	for len(g.impulses)%lanes != 0 {
		g.impulses = append(g.impulses, nil)
	}
	g.batches = append(g.batches, batch{})
	if twoPoints {
		g.seconds = append(g.seconds, second{})
	}
}

// colour returns a colour that neither body has yet, and gives it to them. Contacts with what
// cannot yield take the last colours, and so have the last word.
func colour(a, b *Body) int {
	colour := bits.TrailingZeros32(^(a.colours | b.colours))
	if a.Mass == 0 || b.Mass == 0 {
		colour = colourCount - 1 - bits.LeadingZeros32(^(a.colours | b.colours))
	}
	if uint(colour) >= colourCount {
		return overflow
	}
	if a.Mass != 0 {
		a.colours |= 1 << colour
	}
	if b.Mass != 0 {
		b.colours |= 1 << colour
	}
	return colour
}

func (s *Solver) listBusyGroups() {
	s.busy = s.busy[:0]
	for i := range s.groups {
		// The overflow comes first, so that the last colours stay last.
		if g := &s.groups[(i+2*overflow)%groupCount]; len(g.batches) > 0 {
			s.busy = append(s.busy, g)
		}
	}
}
