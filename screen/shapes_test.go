package screen_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/physics"
)

// puck returns a game of a floor, and a puck that drifts right, and up while the button is held.
func puck(t *testing.T) (*rig, sim.InputHandle[button]) {
	game, inputs := idle[button]()
	space := physics.Declare(game.Rules, physics.Options{})
	game.Start = func(f *sim.Frame) {
		physics.Must(space.Spawn(f, physics.Static(fixed.V(0, -3)), physics.Box(fixed.Int(20), fixed.One())))
		physics.Must(space.Spawn(f, physics.Dynamic(fixed.Vec{}), physics.Circle(fixed.Half())))
	}
	game.Systems = []sim.System{func(f *sim.Frame) {
		for e, body := range space.Bodies(f) {
			if body.Kind() == physics.DynamicKind {
				space.Mut(f, e).Velocity = fixed.V(6, map[bool]int{true: 6}[inputs.Of(f, 0).Held])
			}
		}
	}, space.Step}
	return open(t, game), inputs
}

func TestByDefaultBodiesAreInterpolatedAndSmoothedUnderASteadyCamera(t *testing.T) {
	r, inputs := puck(t)
	r.Settle(0)
	require.NoError(t, r.Save(0))
	first := r.marks(0)
	require.Len(t, first, 2)
	start, metre := first[1].Points[0], 2*first[1].Size
	at := func(blend float64) (x, y float64) {
		r.shot.Blend = blend
		marks := r.marks(time.Second / 60)
		assert.Equal(t, first[0], marks[0], "the floor")
		return (marks[1].Points[0].X - start.X) / metre, (start.Y - marks[1].Points[0].Y) / metre
	}

	r.Advance(r.seats)
	r.Settle(0)
	x, _ := at(0.5)
	assert.InDelta(t, 0.05, x, 1e-4)

	r.Load(0) // the puck went up after all
	inputs.Set(&r.seats[0], button{true})
	r.Advance(r.seats)
	r.Advance(r.seats)
	r.Settle(0)
	_, y := at(0)
	assert.InDelta(t, 0, y, 1e-4, "where it was last shown, and not 0.1 m up")
}

func TestTheDefaultCameraFollowsWhatMovesUntilItHasLeftTheScenery(t *testing.T) {
	r, _ := puck(t)
	after := func(steps int) []screen.Mark {
		for range steps {
			r.Advance(r.seats)
			r.marks(time.Second / 60)
		}
		return r.marks(0)
	}
	assert.Len(t, after(150), 2, "at 15 m")
	marks := after(1000)
	require.Len(t, marks, 1)
	assert.Equal(t, screen.Polygon, marks[0].Kind)
}

func TestAGameWithNothingToShowSaysHowToAttachALook(t *testing.T) {
	game, _ := idle[button]()
	assert.False(t, screen.HasLook(game))
	assert.Contains(t, string(open(t, game).marks(0)[1].Text), "screen.Attach")
	assert.True(t, screen.HasLook(showing(t, screen.Look{}).Game()))
}
