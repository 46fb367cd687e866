package screen

import (
	"strconv"
	"strings"

	"github.com/retick/retick/sim"
)

// A Canvas is what Look.Draw paints on. It starts as Night all over.
//
// Its own Pen draws in metres with Y upward, as the camera sees them. Until Fit is called, that
// shows 10 m each way from the origin.
type Canvas struct {
	Shot
	Pen
	// HUD draws in pixels, from the top left corner with Y downward.
	HUD Pen
	// Pad is for what changes only the picture, such as a camera or a box being dragged. A
	// spectator and a replay have one too.
	Pad Pad

	// Seconds is the time since the first picture, and Elapsed that since the last.
	Seconds, Elapsed float64
	// Fresh is true in the first picture, and in the first after Screen.Skip. A look should
	// then forget what it has gathered over time, such as a trail.
	Fresh bool

	world     *sim.World
	camera    camera
	skips     int
	skippedAt int // the world's frame at the last of them
}

// A camera has the pixel at which the origin lies, and the pixels in a metre.
type camera struct{ x, y, scale float64 }

func (c camera) toMetres(x, y float64) (float64, float64) {
	if c.scale == 0 {
		return 0, 0
	}
	return (x - c.x) / c.scale, (c.y - y) / c.scale
}

// Fit aims the camera at the middle of a box, as near as still shows all of it.
func (c *Canvas) Fit(left, bottom, right, top float64) {
	scale := within(min(c.Width/(right-left), c.Height/(top-bottom)), 1/farthest, farthest)
	c.camera = camera{c.Width/2 - scale*(left+right)/2, c.Height/2 + scale*(bottom+top)/2, scale}
	c.Pen = c.HUD.At(c.camera.x, c.camera.y).Scaled(scale, -scale)
}

// InView returns all that the camera shows, in metres.
func (c *Canvas) InView() (left, bottom, right, top float64) {
	left, top = c.camera.toMetres(0, 0)
	right, bottom = c.camera.toMetres(c.Width, c.Height)
	return left, bottom, right, top
}

// Em returns a size in pixels for text that reads well in this picture, from 11 on a phone to
// 24 on a large display. Lay a HUD out in multiples of it.
func (c *Canvas) Em() float64 { return within(min(c.Width/56, c.Height/34), 11, 24) }

// Ours reports whether a seat is played at this screen.
func (c *Canvas) Ours(seat sim.Seat) bool { return int(seat) == c.Seat }

// Name returns the first 16 characters of a seat's name. Without one, seat 0 is "P1".
func (c *Canvas) Name(seat sim.Seat) string {
	if int(seat) < len(c.Names) {
		if name := strings.TrimSpace(c.Names[seat]); name != "" {
			return firstRunes(name, 16)
		}
	}
	return unnamed[seat]
}

var unnamed = func() (names [256]string) {
	for seat := range names {
		names[seat] = "P" + strconv.Itoa(seat+1)
	}
	return names
}()

func firstRunes(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}
