package war

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

const (
	squads    = 4
	turnSteps = 20 // between a bot's orders
	badlyHurt = FullHealth / 4
)

// A plan is what a bot remembers.
type plan struct{ squad int }

// command is the bot. It gives its squads a turn each: the badly hurt fall back to camp,
// and the rest march on the enemy that is nearest to them.
func command(b *sim.Bot) {
	if (b.Turn+3*int(b.Seat))%turnSteps != 0 {
		return
	}
	plan := sim.Memory[plan](b)
	plan.squad = (plan.squad + 1) % squads

	var fit, hurt []sim.Entity
	var sum fixed.Vec
	for e, unit := range Units.All(b) {
		switch {
		case unit.Owner != b.Seat || e.Index()%squads != plan.squad:
		case unit.Health <= badlyHurt && !unit.Target.IsNull() && b.Rand.Chance(1, 2):
			hurt = append(hurt, e)
		default:
			fit = append(fit, e)
			sum = sum.Add(unit.Pos)
		}
	}
	// An order that finds no room is given again in the squad's next turn.
	if len(hurt) > 0 {
		_ = Marches.Send(b.Out, March{Units: hurt, To: Map.Get(b).Camps[b.Seat].center(), Forced: true})
	}
	if len(fit) > 0 {
		_ = Marches.Send(b.Out, March{Units: fit, To: nearestFront(b, sum.DivInt(len(fit)))})
	}
}

// nearestFront returns the place of the enemy that is nearest to a point, or else that point.
func nearestFront(b *sim.Bot, from fixed.Vec) fixed.Vec {
	front, nearest := from, fixed.MaxNum()
	for _, unit := range Units.All(b) {
		if distance := unit.Pos.Dist(from); unit.Owner != b.Seat && distance.Less(nearest) {
			front, nearest = unit.Pos, distance
		}
	}
	return front
}
