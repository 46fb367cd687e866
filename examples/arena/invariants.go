package arena

import (
	"fmt"
	"slices"

	"github.com/retick/retick/sim"
)

func oneFighterPerSeat(v sim.View) error {
	var seats uint64
	for _, p := range Fighters.All(v) {
		seats |= 1 << p.Seat
	}
	if n := Fighters.Count(v); n != int(v.Seats()) || seats != 1<<v.Seats()-1 {
		return fmt.Errorf("%d seats have %d fighters, in the seats %#b", v.Seats(), n, seats)
	}
	return nil
}

func fightersAreSound(v sim.View) error {
	for e, p := range Fighters.All(v) {
		switch inPlay := Bodies.Has(v, e); {
		case inPlay == Respawns.Has(v, e):
			return fmt.Errorf("seat %d must be either in play or waiting to respawn", p.Seat)
		case inPlay && (p.Health <= 0 || p.Health > MaxHealth):
			return fmt.Errorf("seat %d is in play with %d health", p.Seat, p.Health)
		case p.Class >= classCount || p.NextClass >= classCount:
			return fmt.Errorf("seat %d has an unknown class", p.Seat)
		case p.Cooldown > p.Class.stats().cooldown.steps(v):
			return fmt.Errorf("seat %d has a cooldown of %d steps, more than a %v's", p.Seat, p.Cooldown, p.Class)
		case p.Blame&(1<<p.Seat) != 0:
			return fmt.Errorf("seat %d would score from its own knockout", p.Seat)
		}
	}
	return nil
}

func bodiesRespectTheStage(v sim.View) error {
	stage := TheStage.Get(v)
	for e, row := range InPlay.All(v) {
		seat, body := row.A.Seat, row.B
		underfoot := func(p Platform) bool { return shareX(body.Box(), p.Box) && body.Box().Min.Y == p.Box.Max.Y }
		switch {
		case !stage.Bounds.Contains(body.Pos):
			return fmt.Errorf("seat %d is in play out of bounds, at %v", seat, body.Pos)
		case stage.blocks(body.Box()):
			return fmt.Errorf("seat %d is inside a solid platform, at %v", seat, body.Pos)
		case Grounded.Has(v, e) && !slices.ContainsFunc(stage.Platforms, underfoot):
			return fmt.Errorf("seat %d stands on nothing, at %v", seat, body.Pos)
		}
	}
	return nil
}
