package game

import (
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

// chase plays a seat in tests, and one that nobody has taken in the demo.
func chase(b *sim.Bot) {
	if !b.Rand.Chance(1, 8) { // it takes a moment to react, and holds its input meanwhile
		return
	}
	for _, r := range Runners.All(b) {
		if r.Seat == b.Seat {
			way := nearestCoin(b, r.Pos).Sub(r.Pos).Normalize()
			Inputs.Set(b.Out, Input{X: int8(way.X.Round().Int()), Y: int8(way.Y.Round().Int())})
		}
	}
}

func nearestCoin(v sim.View, to fixed.Vec) (nearest fixed.Vec) {
	least := fixed.MaxNum()
	for _, coin := range Coins.All(v) {
		if distance := coin.Pos.Dist(to); distance.Less(least) {
			nearest, least = coin.Pos, distance
		}
	}
	return nearest
}
