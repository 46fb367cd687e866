package screen_test

import (
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

const red screen.Color = 0xff0000

func TestTheCameraFitsABoxWithYUpward(t *testing.T) {
	marks := drawn(t, func(c *screen.Canvas) {
		c.Fit(0, 0, 10, 10)
		c.Disc(0, 10, 2, red)
		c.At(5, 5).Turned(math.Pi/2).Scaled(2, 2).Faded(0.2).Line(0, 0, 1, 0, 0.5, red)
		c.Gradient(0, 0, 1, 1, red, screen.White)
		c.HUD.TextIn(10, 50, 20, 12, screen.Right, red, "né")
	})
	faded := red.Alpha(0.2)
	assert.Equal(t, []screen.Mark{
		{Kind: screen.Disc, Color: red, Lower: red, Size: 20, Points: points(50, 0)},
		{Kind: screen.Line, Color: faded, Lower: faded, Size: 10, Points: points(100, 50, 100, 30)},
		{Kind: screen.Box, Color: screen.White, Lower: red, Points: points(50, 90, 60, 100)},
		{Kind: screen.Text, Align: screen.Right, Color: red, Lower: red, Size: 12, Points: points(10, 20, 50, 20), Text: []byte("né")},
	}, marks)
}

func TestARingStaysCloseToItsCircle(t *testing.T) {
	for _, radius := range []float64{1, 10, 100} {
		points := drawn(t, func(c *screen.Canvas) { c.HUD.Ring(0, 0, radius, 1, red) })[0].Points
		assert.InDelta(t, 0, math.Hypot(points[0].X-points[len(points)-1].X, points[0].Y-points[len(points)-1].Y), 1e-4)
		for i, p := range points[1:] {
			assert.InDelta(t, radius, math.Hypot(p.X+points[i].X, p.Y+points[i].Y)/2, 0.11)
		}
	}
}

func TestWhatCannotBeSeenIsLeftOut(t *testing.T) {
	marks := drawn(t, func(c *screen.Canvas) {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e30, -1e30} {
			c.Disc(bad, 0, 1, red)
			c.Disc(0, 0, bad, red)
			c.Ring(0, 0, bad, 1, red)
			c.Line(0, 0, 1, 1, bad, red)
			c.Box(0, 0, bad, 1, 0.1, red)
			c.Glow(0, 0, bad, red)
			c.Text(0, 0, bad, red, "text")
			c.At(0, bad).Oval(0, 0, 1, 1, red)
		}
		c.HUD.Disc(-11, 50, 10, red)
		c.Disc(0, 0, 1, red.Alpha(0))
		c.Polygon(red)
		c.Path(1, red, 0)
		c.HUD.Disc(-9, 50, 10, screen.White)
	})
	require.Len(t, marks, 1)
	assert.Equal(t, points(-9, 50), marks[0].Points)
}

func TestAPictureIsBounded(t *testing.T) {
	r := showing(t, screen.Look{Draw: func(c *screen.Canvas) {
		c.Polygon(red, make([]float64, 200_000)...)
		c.Text(0, 0, 1, red, strings.Repeat("é", 100_000))
		for range 100_000 {
			c.Disc(0, 0, 1, red)
		}
	}})
	marks := r.marks(0)
	assert.Len(t, marks[0].Points, 4096)
	assert.Equal(t, strings.Repeat("é", 200), string(marks[1].Text))
	assert.InDelta(t, 1<<20-14, len(r.screen.Draw(r.shot).Bytes()), 14, "within a mark of the limit")
}

func TestNamesBecomeOneShortLineOfValidText(t *testing.T) {
	r := showing(t, screen.Look{Draw: func(c *screen.Canvas) {
		for seat := range sim.Seat(5) {
			c.Text(0, 0, 1, red, c.Name(seat))
		}
	}})
	r.shot.Names = []string{"<b>&amp;", "a\nb\xff", strings.Repeat("語", 99), " "}
	var names []string
	for _, m := range r.marks(0) {
		names = append(names, string(m.Text))
	}
	assert.Equal(t, []string{"<b>&amp;", "a b\ufffd", strings.Repeat("語", 16), "P4", "P5"}, names)
}

func TestSteerGetsASaneStickAndThePointerInMetres(t *testing.T) {
	var got screen.Pad
	r := showing(t, screen.Look{
		Draw:  func(c *screen.Canvas) { c.Fit(0, 0, 10, 10) },
		Steer: func(pad screen.Pad, _ *input.Seat) { got = pad },
	})
	pixel := screen.Point{X: 70, Y: 10}
	r.screen.Feed(screen.Reading{X: 7, Y: math.NaN(), Pixel: pixel})
	r.screen.Steer(0, &r.seats[0])
	assert.Equal(t, screen.Pad{X: 1, Pointer: screen.Pointer{Pixel: pixel}}, got, "before there is a camera")
	r.marks(0)
	r.screen.Steer(0, &r.seats[0])
	assert.Equal(t, screen.Pointer{Point: screen.Point{X: 2, Y: 9}, Pixel: pixel}, got.Pointer)
}

func TestColoursMixAndFade(t *testing.T) {
	assert.Equal(t, screen.Color(0x800080), red.Mix(0x0000ff, 0.5))
	assert.Equal(t, red, red.Mix(0x0000ff, math.NaN()))
	r, g, b, a := red.Alpha(0.4).Alpha(0.5).RGBA()
	assert.Equal(t, [4]uint32{0x3333, 0, 0, 0x3333}, [4]uint32{r, g, b, a})
}

func points(xy ...float64) (all []screen.Point) {
	for i := 0; i < len(xy); i += 2 {
		all = append(all, screen.Point{X: xy[i], Y: xy[i+1]})
	}
	return all
}
