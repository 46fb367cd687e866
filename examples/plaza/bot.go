package plaza

import (
	"math"
	"math/rand/v2"
	"time"
)

// botCubes is how many a bot makes in one visit.
const botCubes = 3

var smallTalk = []string{"Lovely day for it.", "Mind the cubes.", "Was that one blue yesterday?", "I shall put this over there."}

// A Bot strolls from place to place, and does something at each.
type Bot struct {
	*Visitor
	x, y  float64 // where it is going
	asked int     // for cubes
}

// Play goes on for a time.
func (b *Bot) Play(elapsed time.Duration) {
	avatar := b.Avatar()
	if avatar == nil {
		return
	}
	at := avatar.Transform().Position
	if x, y := b.x-float64(at.X), b.y-float64(at.Y); b.asked > 0 && math.Hypot(x, y) > 1 {
		b.Walk(x, y, elapsed)
		return
	}

	switch choice := rand.IntN(6); {
	case b.Carried != nil:
		b.Grab()
	case b.asked == 0 || b.asked < botCubes && choice < 3:
		b.asked++
		b.Make()
	case choice == 3:
		b.Say(smallTalk[rand.IntN(len(smallTalk))])
	case choice == 4:
		b.Recolour()
	default:
		b.Grab()
	}
	b.x, b.y = (2*rand.Float64()-1)*(Width-2), (2*rand.Float64()-1)*(Height-2)
	for cube := range b.Objects() {
		if to := cube.Transform().Position; cube.Prefab() == Cube && b.Carried == nil && rand.IntN(8) == 0 {
			b.x, b.y = float64(within(float64(to.X), Width)), float64(within(float64(to.Y), Height))
		}
	}
}
