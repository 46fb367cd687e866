package solver

import (
	"slices"

	"github.com/retick/retick/sim/physics/internal/geom"
)

// bounceSpeed is the slowest approach that bounces. Without one nothing would settle.
const bounceSpeed = geom.Metre

// A bounce is a contact whose bodies are to part at the end of the step, if they met.
type bounce struct {
	group       *group
	batch, lane int
	restitution Coefficient
	parting     [2]int32 // for each point the speed to part at, or 0
}

// points calls visit with the contact's bodies, and the row of each of its points.
func (c *bounce) points(motions []Motion, visit func(i int, r *row, a, b *Motion, speed int32)) {
	contact, l := &c.group.batches[c.batch], c.lane
	a, b := &motions[contact.slots[l].a], &motions[contact.slots[l].b]
	speed := func(r *row) int32 {
		return r.speed(l, a, b, times(contact.normal[l].x, b.X-a.X)+times(contact.normal[l].y, b.Y-a.Y))
	}
	visit(0, &contact.first, a, b, speed(&contact.first))
	if c.batch < len(c.group.seconds) {
		second := &c.group.seconds[c.batch].row
		visit(1, second, a, b, speed(second))
	}
}

// expectBounces keeps the contacts whose bodies are closing fast enough.
func (s *Solver) expectBounces() {
	for i := range s.bounces {
		c := &s.bounces[i]
		c.points(s.motions, func(i int, r *row, _, _ *Motion, speed int32) {
			if speed < -bounceSpeed {
				c.parting[i] = scale(times(int32(c.restitution), -speed))
				// The bounce will undo any overlap, and a push as well would add energy.
				r.state[c.lane].gap = max(r.state[c.lane].gap, 0)
			}
		})
	}
	s.bounces = slices.DeleteFunc(s.bounces, func(c bounce) bool { return c.parting == [2]int32{} })
}

func (s *Solver) bounce() {
	// Two points of one contact disturb each other, and take a few rounds to agree.
	const rounds = 4
	for range rounds {
		for i := range s.bounces {
			c := &s.bounces[i]
			contact, l := &c.group.batches[c.batch], c.lane
			c.points(s.motions, func(i int, r *row, a, b *Motion, speed int32) {
				total := [...]*int32{&contact.totals[l].a, &contact.totals[l].b}[i]
				if c.parting[i] == 0 || *total == 0 {
					return
				}
				// It adds to the total only: the next step must not start from it.
				next := min(max(*total-scale(times(r.state[l].mass, speed-c.parting[i])), 1), maxTotal)
				impulse := next - *total
				*total = next
				r.turn(l, a, b, impulse)
				shove(a, b, contact.mix[l].share, scale(times(contact.normal[l].x, impulse)), scale(times(contact.normal[l].y, impulse)))
			})
		}
	}
}
