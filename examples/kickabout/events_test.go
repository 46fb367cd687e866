package kickabout

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
	"github.com/retick/retick/sim/view"
)

func TestAKickAndItsBounceAreHeard(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	r.put(r.players[1], fixed.V(8, 3), fixed.Vec{})
	r.put(r.ball, fixed.V(8, 4), fixed.Vec{})
	r.hold(1, Input{Kick: true})
	r.wait(300)

	kicks, bounces := slices.Collect(Kicks.Drain(r.World)), slices.Collect(Bounces.Drain(r.World))
	require.Len(t, kicks, 2, "announced and confirmed")
	assert.Equal(t, sim.Seat(1), kicks[0].Data.Seat)
	require.NotEmpty(t, bounces)
	assert.Greater(t, bounces[0].Frame, kicks[0].Frame)
}

func TestAGoalIsCheeredOnlyOnceItIsFinal(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	before := r.Frame()
	r.Settle(before)
	r.score(Right)
	r.Settle(before)
	assert.Empty(t, slices.Collect(Awards.Drain(r.World)))

	r.Settle(r.Frame())
	awards := slices.Collect(Awards.Drain(r.World))
	require.Len(t, awards, 1)
	assert.Equal(t, Award{Team: Right, Score: Score{0, 1}}, awards[0].Data)
}

func TestTheBallIsDrawnRollingButNotOnItsWayBackToTheSpot(t *testing.T) {
	r := scripted(t, 60, 2, Setup{})
	bodies := view.NewLayer(r.World, Space.Read(), view.Options[physics.Body]{
		Position: (*physics.Body).Position, Angle: (*physics.Body).Angle,
	})
	r.put(r.ball, fixed.V(11, 0), fixed.V(10, 0))
	r.step()
	ball, ok := bodies.Find(r.ball, 0.5)
	require.True(t, ok)
	assert.InDelta(t, (11+r.body(r.ball).Position().X.Float64())/2, ball.X, 1e-9)

	r.until(LiningUp)
	back, _ := bodies.Find(r.ball, 0)
	assert.Equal(t, view.Sprite{ID: ball.ID, Entity: r.ball}, back)
}
