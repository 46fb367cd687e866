package ambush

import "github.com/retick/retick/sim"

// stalk wanders, and now and then shoots straight at the nearest scout that it sees.
func stalk(b *sim.Bot) {
	in := Inputs.Get(b.Out)
	if in.Fire = false; b.Rand.Chance(1, 30) {
		in.X, in.Y = int8(b.Rand.IntN(3)-1), int8(b.Rand.IntN(3)-1)
	}
	if own, playing := ScoutOf(b, b.Seat); playing && own.Reload == 0 && b.Rand.Chance(1, 40) {
		nearest := Sight
		for _, other := range Scouts.All(b) {
			if to := Field.Clamp(other.Pos).Sub(Field.Clamp(own.Pos)); other.Seat != b.Seat && to.Len().Less(nearest) {
				nearest, in.Aim, in.Fire = to.Len(), AimAlong(to), true
			}
		}
	}
	Inputs.Set(b.Out, in)
}
