package arena_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

func slabMatch(change func(*arena.Stage, *arena.Setup)) (*sim.World, error) {
	var setup arena.Setup
	stage := arena.Stage{
		Name:      "Slab",
		Bounds:    fixed.BoxAround(fixed.Vec{}, fixed.V(10, 10)),
		Platforms: []arena.Platform{{Box: fixed.BoxAround(fixed.Vec{}, fixed.V(5, 1)), Solid: true}},
		Spawns:    []fixed.Vec{fixed.V(0, 3)},
	}
	change(&stage, &setup)
	return sim.NewWorld(arena.Game, sim.Config{
		Players: 2, Setup: arena.TheSetup.Value(setup), Assets: []snapshot.Asset{arena.TheStage.Value(stage)},
	})
}

func TestAnotherStageIsPlayed(t *testing.T) {
	world, err := slabMatch(func(*arena.Stage, *arena.Setup) {})
	require.NoError(t, err)
	for range 60 {
		world.Advance(world.Input().NewSeats(2))
	}
	require.Equal(t, 2, arena.Bodies.Count(world))
	for _, body := range arena.Bodies.All(world) {
		assert.Equal(t, fixed.One(), body.Box().Min.Y)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for want, change := range map[string]func(*arena.Stage, *arena.Setup){
		"the score limit is -1":           func(_ *arena.Stage, s *arena.Setup) { s.ScoreLimit = -1 },
		"seat 1 has class 3":              func(_ *arena.Stage, s *arena.Setup) { s.Classes[1] = 3 },
		`stage "Slab": its bounds must`:   func(s *arena.Stage, _ *arena.Setup) { s.Bounds = fixed.Box{} },
		"within 10000 m":                  func(s *arena.Stage, _ *arena.Setup) { s.Bounds.Max.X = fixed.MaxNum() },
		"it has 0 platforms":              func(s *arena.Stage, _ *arena.Setup) { s.Platforms = nil },
		"it has 257 platforms":            func(s *arena.Stage, _ *arena.Setup) { s.Platforms = make([]arena.Platform, 257) },
		"platform 0 must have an area":    func(s *arena.Stage, _ *arena.Setup) { s.Platforms[0].Box = fixed.Box{} },
		"no spawn point":                  func(s *arena.Stage, _ *arena.Setup) { s.Spawns = nil },
		"0 at (0, 11) is out of bounds":   func(s *arena.Stage, _ *arena.Setup) { s.Spawns[0] = fixed.V(0, 11) },
		"inside a solid platform":         func(s *arena.Stage, _ *arena.Setup) { s.Spawns[0] = fixed.V(0, 1) },
		"(8, 3) has no platform under it": func(s *arena.Stage, _ *arena.Setup) { s.Spawns[0] = fixed.V(8, 3) },
	} {
		_, err := slabMatch(change)
		assert.ErrorContains(t, err, want)
	}
}
