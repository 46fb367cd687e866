package solver

import "math/bits"

// lanes is how many contacts are solved at once. No two in a batch move the same
// body, so the number has no effect on the result.
const lanes = 4

// ends holds a value for each of a contact's bodies.
type ends struct{ a, b int32 }

// A batch holds contacts by lane. Fields come in pairs because the vector multiply
// reads every other 32 bits. A spare lane is all zero, and does nothing.
type batch struct {
	slots  [lanes]ends
	normal [lanes]struct{ x, y int32 }
	mix    [lanes]struct{ share, friction int32 }
	rub    row // along the surface. In the plane both points of a contact have the same.
	first  row // along the normal
	extra  [lanes]struct{ firmness, id int32 }
}

// A row is one direction in which a contact acts.
type row struct {
	lever [lanes]ends // speed along it for each unit of turn
	yield [lanes]ends // turn for each unit of impulse
	state [lanes]rowState
	load  [lanes]rowLoad
}

type rowState struct {
	gap  int32 // in a row of friction, the speed of the surfaces
	mass int32 // impulse for each unit of speed
}

type rowLoad struct {
	impulse int32 // in this substep
	total   int32 // in the substeps so far
}

// A second is the second point of each contact in a batch.
type second struct {
	pull [lanes]ends // how much of one point's change of impulse the other gives up: a the first
	gain [lanes]ends // a: how much more the first takes if both press
	row
}

// A group is the contacts of one colour and one number of points.
type group struct {
	batches []batch
	seconds []second // the second points, if there are two
	used    int      // lanes, spare ones among them
}

const (
	colourCount = 32
	// Each contact that finds no colour has a batch of its own.
	overflow   = colourCount
	groupCount = 2 * (colourCount + 1)
)

func (g *group) reset() { g.batches, g.seconds, g.used = g.batches[:0], g.seconds[:0], 0 }

// place finds a lane for a contact, in a colour that neither body has yet. Contacts
// with what cannot yield take the last colours, and so have the last word.
func (s *Solver) place(a, b *Body, points int) (g *group, index, lane int) {
	var colour int
	switch {
	case a.Mass == 0:
		colour = lastFree(b.colours)
	case b.Mass == 0:
		colour = lastFree(a.colours)
	default:
		colour = bits.TrailingZeros32(^(a.colours | b.colours))
	}
	bit := uint32(uint64(1) << (colour & 63))
	a.colours, b.colours = a.colours|bit, b.colours|bit

	g = &s.groups[2*colour+points-1]
	index, lane = int(uint(g.used)/lanes), int(uint(g.used)%lanes)
	if lane == 0 {
		g.batches = append(g.batches, batch{})
		if points == 2 {
			g.seconds = append(g.seconds, second{})
		}
	}
	if g.used++; colour == overflow {
		g.used += lanes - 1
	}
	return g, index, lane
}

func lastFree(taken uint32) int {
	if ^taken == 0 {
		return overflow
	}
	return bits.Len32(^taken) - 1
}

func (s *Solver) listBusyGroups() {
	s.busy = s.busy[:0]
	for i := range s.groups {
		// The overflow comes first, so that the last colours stay last.
		if g := &s.groups[(i+2*overflow)%groupCount]; g.used > 0 {
			s.busy = append(s.busy, g)
		}
	}
}
