package look

import (
	"math"

	"github.com/retick/retick/screen"
)

const nearestReach = 8 // in metres

// A camera shows a square of the map. The stick pans it, and two buttons zoom.
type camera struct {
	x, y, reach float64 // its middle, and the metres from there to an edge
	side        float64 // of the map
}

func newCamera(side float64) camera {
	return camera{x: side / 2, y: side / 2, reach: side / 2, side: side}
}

// STUMBLE 2: a pad has no wheel, so zooming takes two of the four buttons.
func (m *camera) move(pad screen.Pad, seconds float64) {
	if pad.Buttons[zoomIn] {
		m.reach *= math.Exp(-seconds)
	}
	if pad.Buttons[zoomOut] {
		m.reach *= math.Exp(seconds)
	}
	m.reach = min(max(m.reach, nearestReach), m.side/2)
	m.x = min(max(m.x+2*pad.X*m.reach*seconds, 0), m.side)
	m.y = min(max(m.y+2*pad.Y*m.reach*seconds, 0), m.side)
}

func (m *camera) aim(c *screen.Canvas) { c.Fit(m.x-m.reach, m.y-m.reach, m.x+m.reach, m.y+m.reach) }
