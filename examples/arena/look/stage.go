package look

import (
	"math"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/screen"
)

const (
	turf     screen.Color = 0x2f9c8f
	turfEdge screen.Color = 0x8af0c8
	rock     screen.Color = 0x35305f
	rockLit  screen.Color = 0x4f4784
	rockDark screen.Color = 0x221f45
)

// drawStage paints any stage: a solid platform as an island, and a one-way one as a ledge.
func drawStage(c *screen.Canvas, stage *arena.Stage) {
	for i, p := range stage.Platforms {
		left, bottom, right, top := edges(p.Box)
		pen, width, seed := c.At(left, top), right-left, 100*i
		drawVines(pen.At(0, bottom-top), width, seed, c.Seconds)
		if p.Solid {
			drawIsland(pen, width, top-bottom, seed, c.Seconds)
		} else {
			drawRoots(pen.At(0, -0.3), width, 0.6, seed, rockLit.Mix(rock, 0.3))
			pen.Box(0, 0, width, min(bottom-top, -0.42), 0.14, rockLit.Mix(horizon, 0.15))
		}
		drawTurf(pen, width, seed, c.Seconds)
	}
}

// every returns how many things fit along a width at about a spacing, and their exact spacing.
func every(width, spacing float64) (int, float64) {
	n := clamp(math.Round(width/spacing), 2, 60)
	return int(n), width / n
}

// drawRoots paints the jagged underside of a platform, which is deepest in the middle.
func drawRoots(pen screen.Pen, width, depth float64, seed int, color screen.Color) {
	var room [2 * 62]float64
	n, step := every(width, 0.45+0.15*depth)
	xy := append(room[:0], 0.1, 0)
	for i := 1; i < n; i++ {
		jag := 0.55 + 0.25*float64(i%2) + 0.25*screen.Scatter(seed, i)
		xy = append(xy, step*float64(i), -depth*jag*math.Sin(math.Pi*float64(i)/float64(n)))
	}
	pen.Polygon(color, append(xy, width-0.1, 0)...)
}

func drawIsland(pen screen.Pen, width, height float64, seed int, seconds float64) {
	under := pen.At(0, 0.1-height)
	drawRoots(under, width, min(0.2*width, 3), seed, rockDark)
	drawRoots(under, width, min(0.09*width, 1.4), seed+1, rock.Mix(rockDark, 0.5))
	pen.Box(0, 0, width, -height, 0.3, rock)
	pen.Box(0, 0, width, -0.45*height, 0.1, rockLit)

	n, step := every(width, 1.1)
	for i := range n {
		x, size := step*(float64(i)+0.5), 0.16+0.2*screen.Scatter(seed+2, i)
		pen.Polygon(rockLit, x-step/2, -0.44*height, x+step/2, -0.44*height, x+size-0.2, -0.45*height-size)
		stone := pen.At(x, -height*(0.62+0.25*screen.Scatter(seed+3, i)))
		if i%4 != 1 {
			stone.Line(-size/2, 0, size/2, 0, 0.16, rockDark.Alpha(0.55))
			continue
		}
		stone.Glow(0, 0.1, 1, aqua.Alpha(0.22+0.08*math.Sin(1.5*seconds+float64(i))))
		drawCrystal(stone.At(0.12, -0.1).Turned(-0.7).Scaled(0.7, 0.7))
		drawCrystal(stone.At(0, -0.1).Turned(size - 0.1))
	}
}

func drawCrystal(pen screen.Pen) {
	pen.Polygon(aqua.Mix(turf, 0.6), 0, -0.05, -0.12, 0.1, -0.12, 0.36, 0, 0.52, 0.12, 0.36, 0.12, 0.1)
	pen.Polygon(aqua, 0, -0.05, -0.12, 0.1, -0.12, 0.36, 0, 0.52)
}

func drawVines(pen screen.Pen, width float64, seed int, seconds float64) {
	n, step := every(width, 1.6)
	for i := range n {
		long, sway := 0.5+0.7*screen.Scatter(seed+4, i), 0.07*math.Sin(1.2*seconds+float64(seed+2*i))
		vine, color := pen.At(step*(float64(i)+0.15+0.7*screen.Scatter(seed+5, i)), 0), turf.Mix(rockDark, 0.45)
		vine.Path(0.05, color, 0, 0, 0.3*sway, -0.5*long, sway, -long)
		vine.Disc(0.3*sway+0.06, -0.6*long, 0.06, color)
		vine.Disc(sway, -long, 0.07, turf)
	}
}

func drawTurf(pen screen.Pen, width float64, seed int, seconds float64) {
	n, step := every(width, 0.55)
	for i := range n {
		x, luck := step*(float64(i)+0.5), screen.Scatter(seed+6, i)
		pen.Disc(x, -0.12, 0.1+0.09*luck, turf)
		tuft, sway := pen.At(x, 0), 0.04*math.Sin(2*seconds+x)
		switch {
		case luck < 0.3:
			tuft.Polygon(turf, -0.13, 0, sway-0.16, 0.18, -0.04, 0.06, sway, 0.28, 0.05, 0.06, sway+0.16, 0.16, 0.13, 0)
		case luck > 0.88:
			tuft.Line(0, 0, sway, 0.26, 0.035, turf)
			tuft.Disc(sway, 0.28, 0.065, horizon.Mix(cream, 0.5))
		}
	}
	pen.Line(0.06, -0.1, width-0.06, -0.1, 0.2, turf)
	pen.Line(0.02, -0.03, width-0.02, -0.03, 0.07, turfEdge)
}
