package screen_test

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/allocs"
	"github.com/retick/retick/screen"
)

// A listener is a look that keeps its pads. Its camera has 10 pixels to a metre, and is at x.
type listener struct {
	*rig
	x              float64
	steered, drawn screen.Pad
}

func listen(t *testing.T) *listener {
	l := new(listener)
	l.rig = showing(t, screen.Look{
		Steer: func(pad screen.Pad, _ *input.Seat) { l.steered = pad },
		Draw: func(c *screen.Canvas) {
			l.drawn = c.Pad
			c.Fit(l.x-10, -5, l.x+10, 5)
		},
	})
	l.draw()
	return l
}

func (l *listener) hold(pixel float64, buttons screen.Buttons) {
	l.screen.Feed(screen.Reading{Pixel: screen.Point{X: pixel, Y: 40}, Buttons: buttons})
}

func (l *listener) steer() screen.Pad {
	l.screen.Steer(3, &l.seats[0])
	return l.steered
}

func (l *listener) draw() screen.Pad {
	l.screen.Draw(l.shot)
	return l.drawn
}

func pointer(metres, pixel float64) screen.Pointer {
	return screen.Pointer{Point: screen.Point{X: metres, Y: 1}, Pixel: screen.Point{X: pixel, Y: 40}}
}

func TestAClickKeepsItsPlaceItsCameraAndItsModifiers(t *testing.T) {
	l := listen(t)
	right, both := screen.Buttons{screen.MouseRight: true}, screen.Buttons{screen.MouseRight: true, screen.Shift: true}
	l.hold(110, right)
	l.hold(120, screen.Buttons{})
	l.x = 50
	l.draw()
	l.hold(130, both)
	l.hold(140, right)
	l.hold(0, right)

	assert.Equal(t, screen.Pad{Seat: 3, Buttons: both, Pointer: pointer(40, 0), Changes: []screen.Change{
		{Button: screen.MouseRight, Down: true, Pointer: pointer(1, 110), Held: right},
		{Button: screen.MouseRight, Pointer: pointer(2, 120)},
		{Button: screen.MouseRight, Down: true, Pointer: pointer(53, 130), Held: both},
		{Button: screen.Shift, Down: true, Pointer: pointer(53, 130), Held: both},
		{Button: screen.Shift, Pointer: pointer(54, 140), Held: right},
	}}, l.steer())
	next := l.steer()
	assert.Empty(t, next.Changes)
	assert.Equal(t, right, next.Buttons)
}

func TestSteerAndDrawEachHearOnceOfAPressAndOfTheWheel(t *testing.T) {
	l := listen(t)
	l.screen.Feed(screen.Reading{Buttons: screen.Buttons{2: true}, Wheel: 2})
	l.screen.Feed(screen.Reading{Buttons: screen.Buttons{2: true}, Wheel: math.NaN()})
	l.screen.Feed(screen.Reading{Buttons: screen.Buttons{2: true}, Wheel: -0.5})
	for _, next := range []func() screen.Pad{l.draw, l.steer} {
		first := next()
		assert.True(t, first.Pressed(2))
		assert.False(t, first.Pressed(1))
		assert.InDelta(t, 1.5, first.Wheel, 0)
		second := next()
		assert.True(t, second.Buttons[2])
		assert.False(t, second.Pressed(2))
		assert.Zero(t, second.Wheel)
	}
	l.screen.Feed(screen.Reading{})
	assert.False(t, l.steer().Pressed(2), "a release is no press")
}

func TestOnlyTheLatestChangesAreKeptAndNoneAllocates(t *testing.T) {
	l := listen(t)
	flood := func() {
		for i := range 200 {
			l.hold(float64(i), screen.Buttons{screen.MouseLeft: i%2 == 0})
		}
		l.draw()
		l.steer()
	}
	flood()
	changes := slices.Clone(l.steered.Changes)
	require.Len(t, changes, 128)
	assert.Equal(t, screen.Change{Button: screen.MouseLeft, Pointer: pointer(9.9, 199)}, changes[127])
	assert.Zero(t, allocs.PerRun(3, flood))
}

func TestAPointBecomesTheNearestVec(t *testing.T) {
	for x, want := range map[float64]fixed.Num{
		-2.5: fixed.Must("-2.5"), 0.75 / (1 << 32): fixed.Epsilon(), math.NaN(): {},
		1 << 31: fixed.MaxNum(), math.Inf(1): fixed.MaxNum(), -1e300: fixed.MinNum(),
	} {
		assert.Equal(t, fixed.Vec{X: want, Y: fixed.One()}, screen.Point{X: x, Y: 1}.Vec(), x)
	}
}

func TestALooksHelpReplacesTheDefault(t *testing.T) {
	own := []screen.Hint{{Control: "drag", Action: "select"}}
	assert.Equal(t, own, showing(t, screen.Look{Help: own}).screen.Help())
	assert.Equal(t, "move", showing(t, screen.Look{}).screen.Help()[0].Action)
}
