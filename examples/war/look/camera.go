package look

import (
	"math"

	"github.com/retick/retick/screen"
)

const (
	nearestReach = 8   // in metres
	notchZoom    = 1.2 // for each notch of the wheel
)

// A camera shows a square of the map. The stick pans it, and so does a drag of the middle button.
// The wheel zooms it about the pointer.
type camera struct {
	x, y, reach float64      // its middle, and the metres from there to an edge
	side        float64      // of the map
	grip        screen.Point // what the middle button has hold of
}

func newCamera(side float64) camera {
	return camera{x: side / 2, y: side / 2, reach: side / 2, side: side}
}

func (m *camera) move(pad screen.Pad, seconds float64) {
	for _, change := range pad.Changes {
		if change.Button == screen.MouseMiddle && change.Down {
			m.grip = change.Pointer.Point
		}
	}
	pointer := pad.Pointer.Point
	if pad.Buttons[screen.MouseMiddle] {
		m.x, m.y, pointer = m.x+m.grip.X-pointer.X, m.y+m.grip.Y-pointer.Y, m.grip
	}
	reach := min(max(m.reach*math.Pow(notchZoom, -pad.Wheel), nearestReach), m.side/2)
	nearer, stride := 1-reach/m.reach, 2*reach*seconds
	m.x = min(max(m.x+(pointer.X-m.x)*nearer+pad.X*stride, 0), m.side)
	m.y = min(max(m.y+(pointer.Y-m.y)*nearer+pad.Y*stride, 0), m.side)
	m.reach = reach
}

func (m *camera) aim(c *screen.Canvas) { c.Fit(m.x-m.reach, m.y-m.reach, m.x+m.reach, m.y+m.reach) }
