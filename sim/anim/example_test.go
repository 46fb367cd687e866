package anim_test

import (
	"fmt"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/anim"
)

// A boxer throws a punch, and goes back to standing.
func Example() {
	type Pose struct {
		Sprite anim.Track[uint8]
		Fist   anim.Curve[fixed.Vec]
		Damage anim.Cues[int16]
	}
	type Boxer struct{ Anim anim.Player }
	const (
		Stand anim.ID = iota
		Punch
	)
	rules := sim.NewRules("boxing", 1)
	sim.Input[struct{}](rules)
	boxers := sim.Component[Boxer](rules)
	moves := anim.Declare(rules, "moves", []anim.Clip[Pose]{
		Stand: {Length: 2, Mode: anim.Loop, Tracks: Pose{
			Sprite: anim.Track[uint8]{{At: 0, Value: 1}, {At: 1, Value: 2}},
		}},
		Punch: {Length: 4, Tracks: Pose{
			Sprite: anim.Track[uint8]{{At: 0, Value: 7}, {At: 2, Value: 8}},
			Fist:   anim.Curve[fixed.Vec]{{At: 0, Ease: anim.In}, {At: 2, Value: fixed.V(4, 0)}, {At: 4}},
			Damage: anim.Cues[int16]{{At: 2, Value: 12}},
		}},
	})
	game := &sim.Game{
		Rules:  rules,
		Accept: moves.Accept,
		Start:  func(f *sim.Frame) { boxers.Set(f, f.Spawn(), Boxer{}).Anim.Play(Punch) },
		Systems: []sim.System{func(f *sim.Frame) {
			for _, boxer := range boxers.Edit(f) {
				pose, head := moves.Advance(f, &boxer.Anim)
				for damage := range pose.Damage.Reached(head) {
					fmt.Println("hit for", damage)
				}
				if head.Finished() {
					boxer.Anim.Play(Stand)
					moves.Advance(f, &boxer.Anim) // so that this step is its tick 0
				}
			}
		}},
	}

	world, _ := sim.NewWorld(game, sim.Config{Players: 1})
	seats := world.Input().NewSeats(1)
	for range 6 {
		world.Advance(seats)
		for _, boxer := range boxers.All(world) {
			pose, head := moves.Read(world, boxer.Anim)
			fmt.Println("sprite", pose.Sprite.At(head.Time()), "fist", pose.Fist.At(head.Time()))
		}
	}
	// Output:
	// sprite 7 fist (0, 0)
	// sprite 7 fist (1, 0)
	// hit for 12
	// sprite 8 fist (4, 0)
	// sprite 8 fist (2, 0)
	// sprite 1 fist (0, 0)
	// sprite 2 fist (0, 0)
}
