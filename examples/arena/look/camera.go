package look

import (
	"math"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/screen"
)

// A camera drifts to keep the fighters in view.
type camera struct{ x, y, scale float64 }

const (
	leastScale = 21  // pixels a metre; rather than go below, the camera stays with our fighter
	drift      = 0.3 // seconds in which it goes half of its way
)

func (m *camera) follow(c *screen.Canvas, stage *arena.Stage, puppets []puppet) {
	// It shows the middle of the stage, and each fighter that has not strayed far from the stage.
	land := stage.Platforms[0].Box
	for _, p := range stage.Platforms {
		land = land.Union(p.Box)
	}
	west, low, east, high := edges(land)
	middle := (west + east) / 2
	left, bottom, right, top := middle-9, low-3, middle+9, low+9
	for i := range puppets {
		if p := &puppets[i]; p.known {
			x, y := clamp(p.x, west-1, east+1), clamp(p.y, low, high+4)
			left, bottom, right, top = min(left, x-3), min(bottom, y-3), max(right, x+3), max(top, y+3.5)
		}
	}
	want := camera{(left + right) / 2, (bottom + top) / 2, min(c.Width/(right-left), c.Height/(top-bottom))}
	if c.Seat >= 0 && c.Seat < len(puppets) && want.scale < leastScale {
		want.scale = leastScale
		if ours := &puppets[c.Seat]; ours.known {
			slackX, slackY := max(c.Width/leastScale/2-5, 0), max(c.Height/leastScale/2-4, 0)
			x, y := clamp(ours.x, left, right), clamp(ours.y, bottom, top)
			want.x, want.y = clamp(want.x, x-slackX, x+slackX), clamp(want.y, y-slackY, y+slackY)
		}
	}

	part := 1 - math.Exp2(-c.Elapsed/drift)
	if c.Fresh {
		part = 1
	}
	*m = camera{lerp(m.x, want.x, part), lerp(m.y, want.y, part), lerp(m.scale, want.scale, part)}
	w, h := c.Width/m.scale/2, c.Height/m.scale/2
	c.Fit(m.x-w, m.y-h, m.x+w, m.y+h)
}
