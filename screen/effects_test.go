package screen_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// A belfry is a game that rings in each step in which its button is held, and counts the rings.
type belfry struct {
	*rig
	inputs sim.InputHandle[button]
	ages   []float64 // of the effects in the last picture
	final  func() int32
}

func newBelfry(t *testing.T, phase sim.EventPhase) *belfry {
	type count struct{ Rings int32 }
	game, inputs := idle[button]()
	b, rings, total := &belfry{inputs: inputs}, sim.Event[bool](game.Rules), sim.Resource[count](game.Rules)
	game.Systems = []sim.System{func(f *sim.Frame) {
		if inputs.Of(f, 0).Held {
			rings.Emit(f, true)
			total.Mut(f).Rings++
		}
	}}
	b.rig = open(t, screen.Attach(game, func(world *sim.World) screen.Look {
		effects := screen.NewEffects(rings, phase, time.Second)
		b.final = screen.Final(world, func(v sim.View) int32 { return total.Get(v).Rings })
		return screen.Look{Draw: func(c *screen.Canvas) {
			for effect := range effects.All(c) {
				b.ages = append(b.ages, effect.Age)
			}
		}}
	}))
	b.Settle(0)
	require.NoError(t, b.Save(0))
	return b
}

// step takes a step, and makes the steps before a frame final.
func (b *belfry) step(held bool, final int) {
	b.inputs.Set(&b.seats[0], button{held})
	b.Advance(b.seats)
	b.Settle(final)
}

func (b *belfry) shown(after time.Duration) []float64 {
	b.ages = nil
	b.marks(after)
	return b.ages
}

func TestAnEffectStartsOnceWhenAnnouncedAndRunsItsTime(t *testing.T) {
	b := newBelfry(t, sim.Announced)
	b.step(true, 0)
	assert.Equal(t, []float64{0}, b.shown(0))
	b.step(false, 2)
	assert.Equal(t, []float64{0.25}, b.shown(250*time.Millisecond))
	assert.Equal(t, []float64{0.25}, b.shown(-time.Hour), "a clock that goes back stands still")
	assert.Empty(t, b.shown(750*time.Millisecond))
}

func TestACancelledEffectIsWithdrawn(t *testing.T) {
	b := newBelfry(t, sim.Announced)
	b.step(true, 0)
	require.Len(t, b.shown(0), 1)
	b.Load(0)
	b.step(false, 0)
	assert.Empty(t, b.shown(0))
}

func TestWhatCannotBeUnsaidWaitsUntilItIsFinal(t *testing.T) {
	b := newBelfry(t, sim.Confirmed)
	b.step(true, 0)
	assert.Empty(t, b.shown(0))
	assert.Zero(t, b.final())

	b.Load(0) // the ring comes a step later after all
	b.step(false, 0)
	b.step(true, 1)
	assert.Empty(t, b.shown(0))
	assert.Zero(t, b.final())

	b.step(true, 2)
	assert.Len(t, b.shown(0), 1)
	assert.EqualValues(t, 1, b.final())

	b.Load(0) // as in a seek
	b.Settle(0)
	assert.Zero(t, b.final())
}

func TestSkipForgetsRunningAndPendingEffectsButNotLaterOnes(t *testing.T) {
	b := newBelfry(t, sim.Announced)
	b.step(true, 1)
	require.Len(t, b.shown(0), 1)
	b.step(true, 2)
	b.screen.Skip()
	b.step(true, 3)
	assert.Equal(t, []float64{0}, b.shown(time.Millisecond))

	b.step(true, 4)
	b.Load(0)
	b.Settle(0)
	b.screen.Skip()
	assert.Empty(t, b.shown(0), "after a seek backward")
}

func TestEffectsAreBounded(t *testing.T) {
	b := newBelfry(t, sim.Announced)
	for frame := range 500 {
		b.step(true, frame)
	}
	assert.Len(t, b.shown(0), 64)
}
