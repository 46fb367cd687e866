package harness

import (
	"context"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// settledFrame is when a physics scene is looked at: 10 seconds in, at 60 Hz.
const settledFrame = 600

// bodyFigures show whether physics bought its speed by letting a heap sink or shake.
// They are of the dynamic bodies, and all 0 if there are none.
type bodyFigures struct {
	MeanHeight float64 `json:"mean_height"`
	Top        float64 `json:"top"`
	MaxSpeed   float64 `json:"max_speed"`

	frame int // settledFrame, unless the match ended sooner
}

// measureBodies returns nil for a game without physics. It plays a world of its own,
// since the one that is timed may stop short of settledFrame, or start over.
func measureBodies(ctx context.Context, game *sim.Game, scenario Scenario) (*bodyFigures, error) {
	space := physics.Of(game)
	if space == nil {
		return nil, nil
	}
	scenario.Frames = settledFrame
	world, err := playOffline(ctx, game, scenario, func(int) {})
	if err != nil {
		return nil, err
	}
	figures, count := &bodyFigures{frame: world.Frame()}, 0
	for _, body := range space.Bodies(world) {
		if body.Kind() != physics.DynamicKind {
			continue
		}
		height := body.Position().Y.Float64()
		if count++; count == 1 || height > figures.Top {
			figures.Top = height
		}
		figures.MeanHeight += height
		figures.MaxSpeed = max(figures.MaxSpeed, body.Velocity.Len().Float64())
	}
	figures.MeanHeight /= float64(max(count, 1))
	return figures, nil
}
