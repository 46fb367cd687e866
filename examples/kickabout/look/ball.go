package look

import (
	"math"

	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim/view"
)

const (
	ballRadius = 0.35
	trailTime  = 0.3 // seconds
)

// A ball is drawn as a sphere that rolls as it moves, and spins as its body does.
type ball struct {
	view.Pose
	patches [12][3]float64 // unit vectors, with Z toward the eye
	trail   [24]footprint  // the latest first
}

type footprint struct{ x, y, seconds float64 }

func (b *ball) follow(c *screen.Canvas, to view.Pose) {
	dx, dy := to.X-b.X, to.Y-b.Y
	moved := math.Hypot(dx, dy)
	if c.Fresh || moved > 1+60*c.Elapsed { // it was put there
		b.reset(to)
		return
	}
	// It rolls at half the true rate, which would strobe.
	heading := math.Atan2(dy, dx)
	for i := range b.patches {
		p := &b.patches[i]
		turn(&p[0], &p[1], to.Angle-b.Angle-heading)
		turn(&p[2], &p[0], moved/ballRadius/2)
		turn(&p[0], &p[1], heading)
	}
	b.Pose = to
	if c.Seconds-b.trail[1].seconds > trailTime/float64(len(b.trail)-2) {
		copy(b.trail[1:], b.trail[:])
	}
	b.trail[0] = footprint{to.X, to.Y, c.Seconds}
}

// reset puts the patches at the corners of an icosahedron, and drops the trail.
func (b *ball) reset(to view.Pose) {
	const short, long = 0.5257311, 0.8506508
	b.Pose = to
	for i := range b.patches {
		var p [3]float64
		p[i/4], p[(i/4+1)%3] = short*float64(i&1*2-1), long*float64(i&2-1)
		b.patches[i] = p
	}
	for i := range b.trail {
		b.trail[i] = footprint{to.X, to.Y, -trailTime}
	}
}

func turn(x, y *float64, angle float64) {
	sin, cos := math.Sincos(angle)
	*x, *y = *x*cos-*y*sin, *x*sin+*y*cos
}

// drawTrail paints a streak that tapers with age, and is the brighter the faster the ball.
func (b *ball) drawTrail(c *screen.Canvas, pen screen.Pen) {
	for i := 1; i < len(b.trail); i++ {
		near, far := b.trail[i-1], b.trail[i]
		dx, dy := far.x-near.x, far.y-near.y
		long := math.Hypot(dx, dy)
		wide, narrow := 1-(c.Seconds-near.seconds)/trailTime, 1-(c.Seconds-far.seconds)/trailTime
		if narrow <= 0 {
			return
		}
		speed := long / (near.seconds - far.seconds)
		color := gold.Mix(screen.White, wide).Alpha(min((speed-4)/14, 0.7) * wide)
		wide, narrow = 0.9*ballRadius*wide, 0.9*ballRadius*narrow
		pen.At(near.x, near.y).Turned(math.Atan2(dy, dx)).Polygon(color, 0, wide, long, narrow, long, -narrow, 0, -wide)
	}
}

// draw takes a pen of the pitch, and one at the ball that is level with the picture.
func (b *ball) draw(pitch, level screen.Pen) {
	level.Disc(0.09, -0.13, ballRadius, ink.Alpha(0.35))
	level.Disc(0, 0, ballRadius+0.035, ink)
	level.Disc(0, 0, ballRadius, 0xc9d4e8)
	level.Disc(-0.035, 0.045, 0.84*ballRadius, 0xffffff)
	for _, p := range b.patches {
		if p[2] > 0.15 {
			out := 0.94 * ballRadius * math.Hypot(p[0], p[1])
			pitch.At(b.X, b.Y).Turned(math.Atan2(p[1], p[0])).Oval(out, 0, 0.105*p[2], 0.105, ink)
		}
	}
}
