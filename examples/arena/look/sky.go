package look

import (
	"math"

	"github.com/retick/retick/screen"
)

// The colours of dusk, from the top of the sky to the horizon.
const (
	zenith  screen.Color = 0x0e1230
	violet  screen.Color = 0x33265f
	mauve   screen.Color = 0x7d3f7c
	horizon screen.Color = 0xe0837a
)

// drawSky paints all that is behind the stage. The nearer a thing is, the more it shifts with the camera.
func drawSky(c *screen.Canvas, cameraX, cameraY float64) {
	// A unit is the picture's height, from the middle of its top edge.
	pen, half := c.HUD.At(c.Width/2, 0).Scaled(c.Height, c.Height), c.Width/c.Height/2
	far := func(shift float64) screen.Pen { return pen.At(-cameraX*shift, clamp(cameraY-2, -8, 8)*shift) }

	pen.Gradient(-half, 0, half, 0.3, zenith, violet)
	pen.Gradient(-half, 0.295, half, 0.5, violet, mauve)
	pen.Gradient(-half, 0.495, half, 0.69, mauve, horizon)
	pen.Box(-half, 0.685, half, 0.8, 0, horizon)
	for i := range 90 {
		x, y := (2*screen.Scatter(1, i)-1)*max(half, 1), 0.55*screen.Scatter(2, i)
		twinkle := 0.7 + 0.3*math.Sin(c.Seconds*(1+2*screen.Scatter(3, i))+float64(i))
		far(0.0005).Disc(x, y, 0.0008+0.0014*screen.Scatter(4, i), cream.Alpha(twinkle*(1-y/0.55)))
	}
	drawMoon(far(0.001).At(-0.74*min(half, 1), 0.13).Scaled(0.85, 0.85))

	for i := range 7 {
		x := math.Mod(3*screen.Scatter(5, i)+c.Seconds*0.004*(1+screen.Scatter(6, i)), 3) - 1.5
		cloud, long := far(0.002).At(x, 0.28+0.04*float64(i)), 0.1+0.12*screen.Scatter(7, i)
		color := mauve.Mix(horizon, 0.1*float64(i)).Alpha(0.28)
		cloud.Line(-long, 0, long, 0, 0.018, color)
		cloud.Line(-0.3*long, -0.018, 1.3*long, -0.018, 0.018, color.Alpha(0.7))
	}

	drawRidge(far(0.003), 10, half, 0.75, 0.15, 0.81, 0x9a5482)
	drawRidge(far(0.005), 20, half, 0.81, 0.16, 0.89, 0x613a73)
	drawRidge(far(0.008), 30, half, 0.89, 0.14, 0.99, 0x462e63)
	drawRidge(far(0.012), 40, half, 0.99, 0.12, 1.1, 0x191735)

	for i := range 22 { // fireflies
		t := c.Seconds*0.3 + 9*screen.Scatter(8, i)
		x, y := (2*screen.Scatter(9, i)-1)*1.1+0.03*math.Sin(2*t), 0.5+0.45*screen.Scatter(10, i)+0.03*math.Cos(1.3*t)
		light := far(0.016).Faded(math.Sin(3 * t))
		light.Glow(x, y, 0.012, gold.Alpha(0.35))
		light.Disc(x, y, 0.0018, gold)
	}
}

func drawMoon(pen screen.Pen) {
	const face, crater screen.Color = 0xe9c6c0, 0xd3a8ad
	pen.Glow(0, 0, 0.2, horizon.Mix(face, 0.5).Alpha(0.3))
	pen.Disc(0, 0, 0.062, face)
	pen.Disc(-0.02, -0.016, 0.013, crater)
	pen.Disc(0.022, 0.014, 0.017, crater)
	pen.Disc(-0.014, 0.032, 0.007, crater)
	pen.Disc(0.018, -0.034, 0.006, crater)
}

// drawRidge paints mountains that rise from a line, and fills below it as far as the next ridge leaves bare.
func drawRidge(pen screen.Pen, seed int, half, foot, height, hidden float64, color screen.Color) {
	const step = 0.075
	var room [2 * 104]float64
	n := min(int(half/step)+5, 50)
	xy := append(room[:0], -float64(n)*step, foot+0.005)
	for i := -n; i <= n; i++ {
		swell := 0.5 + 0.5*math.Sin(0.62*float64(i)+float64(seed))
		rise := 0.1 + 0.55*swell + 0.35*screen.Scatter(seed, i)
		xy = append(xy, (float64(i)+0.6*screen.Scatter(seed+1, i))*step, foot-height*rise)
	}
	pen.Polygon(color, append(xy, float64(n)*step, foot+0.005)...)
	pen.Box(-half-1, foot, half+1, hidden+0.05, 0, color)
}
