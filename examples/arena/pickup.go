package arena

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// A Pickup floats over a platform until a fighter touches it or its life runs out.
type Pickup struct {
	Gift Gift
	Pos  fixed.Vec
	Life Timer
}

// A Gift is what a pickup gives.
type Gift uint8

// The gifts.
const (
	Heart   Gift = iota // some health
	Star                // the tag Empowered
	Battery             // an end to the skill's cooldown
	giftCount
)

const (
	maxPickups         = 3
	heartHealth        = 35
	pickupGap   millis = 4000 // on average
	pickupLife  millis = 10_000
)

var pickupRadius = fixed.Must("0.3")

func dropPickups(f *sim.Frame) {
	rand := f.Rand()
	if Pickups.Count(f) >= maxPickups || !rand.Chance(1, int(pickupGap.steps(f))) {
		return
	}
	platforms := TheStage.Get(f).Platforms
	under := platforms[rand.IntN(len(platforms))].Box
	Pickups.Set(f, f.Spawn(), Pickup{
		Gift: Gift(rand.IntN(int(giftCount))),
		Pos:  fixed.Vec{X: rand.Between(under.Min.X, under.Max.X), Y: under.Max.Y.Add(bodyHalf.Y)},
		Life: pickupLife.steps(f),
	})
}

// collectPickups rewards all who reach a pickup in the same step, not the lowest seat.
func collectPickups(f *sim.Frame) {
	for e, pickup := range Pickups.Edit(f) {
		for taker, row := range InPlay.All(f) {
			if row.B.Box().Grow(pickupRadius).Contains(pickup.Pos) {
				give(f, taker, pickup.Gift)
				Finds.Emit(f, Find{Seat: row.A.Seat, Gift: pickup.Gift})
				pickup.Life = 0
			}
		}
		if pickup.Life.tick() {
			f.Despawn(e)
		}
	}
}

func give(f *sim.Frame, e sim.Entity, gift Gift) {
	switch p := Fighters.Mut(f, e); gift {
	case Heart:
		p.Health = min(p.Health+heartHealth, MaxHealth)
	case Star:
		Empowered.Set(f, e)
	case Battery:
		p.Cooldown = 0
	}
}
