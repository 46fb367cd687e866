package solver

import (
	"cmp"
	"slices"

	"github.com/retick/retick/sim/physics/internal/geom"
)

// Bounces come before the rest of a substep, and one at a time, as blows do. So each keeps the
// energy that its restitution says, and one passes along a row of balls to the last.

const (
	// A slower approach than this does not bounce. Nor does one that gravity or a load would
	// undo in 1/settleRate of a second, or nothing would come to rest.
	minBounceSpeed = geom.Metre / 20
	settleRate     = 10

	// What is left after this many rounds of a substep, the solver stops dead.
	bounceRounds = 12
)

// A bounce is a contact that has restitution.
type bounce struct {
	contact     *batch
	second      *second // nil if it has one point
	group       *group
	index, lane int
	restitution Coefficient
	slowest     int32 // approach that bounces
	gravity     int32 // the speed that half a substep's pushes add along the normal

	// For each point, how far it will close in the next substep, and what has been added to its gap.
	closing, lent [2]int32
}

// expectBounces follows weigh.
func (s *Solver) expectBounces() {
	for i := range s.bounces {
		c := &s.bounces[i]
		c.contact = &c.group.batches[c.index]
		load := c.contact.first.load[c.lane].impulse
		if c.group.seconds != nil {
			c.second = &c.group.seconds[c.index]
			load += c.second.load[c.lane].impulse
		}
		slots, normal := c.contact.slots[c.lane], c.contact.normal[c.lane]
		along := func(m *Motion) int32 { return scale(times(normal.x, m.X) + times(normal.y, m.Y)) }
		a, b := along(&s.pushes[slots.a]), along(&s.pushes[slots.b])
		c.gravity = (b - a) / 2
		c.slowest = int32(min(max(int64(max(a, -a, b, -b, load))*s.rate/settleRate, minBounceSpeed), maxImpulse))
	}
	// A ball that is deep in one brick and just touches the corner of the next has hit the first.
	slices.SortStableFunc(s.bounces, func(a, b bounce) int { return cmp.Compare(a.gap(), b.gap()) })
}

func (c *bounce) gap() int32 {
	if c.second != nil {
		return min(c.contact.first.state[c.lane].gap, c.second.state[c.lane].gap)
	}
	return c.contact.first.state[c.lane].gap
}

// bounce begins a substep.
func (s *Solver) bounce() {
	for i := range s.bounces {
		c := &s.bounces[i]
		c.lend(-c.lent[0], -c.lent[1])
	}
	for round, struck := 0, true; struck && round < bounceRounds; round++ {
		struck = false
		for i := range s.bounces {
			struck = s.strike(&s.bounces[i]) || struck
		}
	}
	// At its end the solver brakes what the next substep would close. Those that are to bounce
	// instead get more room until then.
	for i := range s.bounces {
		c := &s.bounces[i]
		c.lend(c.closing[0], c.closing[1])
	}
}

func (c *bounce) lend(first, second int32) {
	if first|second == 0 {
		return
	}
	c.contact.first.state[c.lane].gap += first
	if c.second != nil {
		c.second.state[c.lane].gap += second
	}
	c.lent[0], c.lent[1] = c.lent[0]+first, c.lent[1]+second
}

// blow returns the impulse of a point's bounce, or 0 unless it would close within the substep.
//
// The motions are those of half a substep ago. Bouncing them as they are now keeps a ball's height.
func (c *bounce) blow(point int, r *row, a, b *Motion, parting int64) int32 {
	speed, gap := r.speed(c.lane, a, b, parting)+c.gravity, r.state[c.lane].gap
	if c.closing[point] = 0; speed > -c.slowest {
		return 0
	}
	if gap+speed+c.gravity > 0 {
		c.closing[point] = min(-speed-3*c.gravity, maxGap-gap)
		return 0
	}
	change := int64(-speed) * (one + int64(c.restitution)) >> coefficientBits
	return r.against(c.lane, int32(min(change, maxTotal)))
}

// strike bounces a contact's bodies, if they are due to, and reports whether they were.
func (s *Solver) strike(c *bounce) bool {
	contact, l := c.contact, c.lane&(lanes-1)
	slots, x, y := contact.slots[l], contact.normal[l].x, contact.normal[l].y
	a, b := &s.motions[slots.a], &s.motions[slots.b]
	parting := times(x, b.X-a.X) + times(y, b.Y-a.Y)

	var q int32
	p := c.blow(0, &contact.first, a, b, parting)
	if c.second != nil {
		q = c.blow(1, &c.second.row, a, b, parting)
	}
	if p > 0 && q > 0 {
		p, q = c.second.agree(l, point{wanted: p}, point{wanted: q})
	}
	if p|q == 0 {
		return false
	}
	if contact.first.turn(l, a, b, p); q > 0 {
		c.second.turn(l, a, b, q)
	}
	s.rebound(c, a, b, p+q)
	return true
}

// rebound finishes a blow that has turned the bodies: it moves them, and adds its friction.
func (s *Solver) rebound(c *bounce, a, b *Motion, normal int32) {
	contact, l := c.contact, c.lane
	x, y, r := contact.normal[l].x, contact.normal[l].y, &contact.rub
	sliding := r.speed(l, a, b, times(x, b.Y-a.Y)-times(y, b.X-a.X)) + r.state[l].gap
	along := within(-r.against(l, sliding), scale(times(contact.mix[l].friction, min(normal, maxGrip))))
	r.turn(l, a, b, along)
	shove(a, b, contact.mix[l].share, scale(times(x, normal)-times(y, along)), scale(times(y, normal)+times(x, along)))
	contact.totals[l].a = min(contact.totals[l].a+normal, maxTotal)
	a.bound(&s.limits[contact.slots[l].a])
	b.bound(&s.limits[contact.slots[l].b])
}
