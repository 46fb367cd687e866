package look

import (
	"math"

	"github.com/retick/retick/examples/arena"
	"github.com/retick/retick/screen"
)

// A mood is what a face shows.
type mood uint8

const (
	calm mood = iota
	blinking
	fierce
	knocked
)

func (p *puppet) mood(seconds float64) mood {
	switch {
	case p.Phase == arena.Stunned || !p.inPlay:
		return knocked
	case p.Phase != arena.Free:
		return fierce
	case math.Mod(seconds, 3.7) < 0.12:
		return blinking
	}
	return calm
}

// drawFigure paints a fighter that faces right, with a pen at its feet.
func (p *puppet) drawFigure(pen screen.Pen, seconds float64) {
	color := p.color.Mix(screen.White, 1-p.sinceHurt/0.25)
	shade, girth := color.Mix(ink, 0.35), 0.29
	if p.Class == arena.Brute {
		girth = 0.42
	}

	// The legs keep pace with the ground. In the air, one is drawn up.
	run := clamp(math.Abs(p.vx)/5, 0, 1)
	stride, lift := math.Sincos(2.6 * p.x)
	if !p.grounded {
		run, stride, lift = 1, 0.7, 0.9
	}
	leg := func(side float64, color screen.Color) {
		x, y := side*(0.13+0.22*run*stride), 0.09+0.16*run*max(side*lift, 0)
		pen.Line(0.12*side, 0.45, x, y+0.04, 0.17, color.Mix(ink, 0.35))
		pen.Line(x-0.02, y, x+0.1, y, 0.18, color)
	}

	p.drawCloth(pen, shade, seconds)
	leg(-1, shade)
	leg(1, shade.Mix(color, 0.5))
	pen = pen.At(0, 0.04*run*math.Abs(stride))
	pen.Box(-girth-0.04, 0.28, girth+0.04, 1, 0.22, ink)
	pen.Box(-girth, 0.32, girth, 0.96, 0.18, color)
	pen.Line(0.04-girth, 0.5, girth-0.04, 0.5, 0.1, shade.Mix(ink, 0.4))
	pen.Box(0.04, 0.43, 0.18, 0.57, 0.03, gold)
	p.drawHead(pen.At(0.02, 1.22), color, p.mood(seconds))
	p.drawArm(pen.At(0.05, 0.74), color, seconds)

	if p.Phase == arena.Stunned {
		for i := range 3 {
			sin, cos := math.Sincos(9*seconds + 2.1*float64(i))
			drawStar(pen.At(0.5*cos, 1.8+0.1*sin), 0.12, gold)
		}
	}
}

// drawCloth paints the ranger's cape or the rogue's scarf, which stream with speed.
func (p *puppet) drawCloth(pen screen.Pen, color screen.Color, seconds float64) {
	wind, fall := clamp(math.Abs(p.vx)/9, 0, 1), clamp(-p.vy/30, -0.3, 0.5)
	wave := func(at float64) float64 { return (0.03 + 0.06*wind) * math.Sin(11*seconds-at) }
	switch p.Class {
	case arena.Ranger:
		x, y := -0.5-0.45*wind, 0.22+0.3*wind+fall
		pen.Polygon(color, 0, 1, -0.28, 0.95, x-0.08, y+0.25+wave(0), x, y+wave(1), x/2, y+0.05+wave(2), 0, 0.35)
	case arena.Rogue:
		x, y := -0.28-0.16*wind, fall/2-0.16*(1-wind)
		pen.Path(0.15, color, -0.1, 0.92, x, 0.92+y/2+wave(0), 2*x, 0.92+1.5*y+wave(2), 2.8*x, 0.92+2.5*y+wave(4))
	}
}

// drawHead paints a head about the pen's origin. Each class has its own outline.
func (p *puppet) drawHead(pen screen.Pen, color screen.Color, mood mood) {
	shade := color.Mix(ink, 0.35)
	switch p.Class {
	case arena.Ranger: // a hood with a feather
		pen.Polygon(cream, -0.05, 0.3, -0.12, 0.62, -0.42, 0.8, -0.34, 0.5)
		pen.Disc(0, 0, 0.46, ink)
		pen.Polygon(color, 0.05, 0.42, -0.35, 0.4, -0.78, 0.2, -0.36, -0.2)
		pen.Disc(0, 0, 0.42, color)
		pen.Oval(0.11, -0.03, 0.32, 0.3, shade)
		pen.Oval(0.13, -0.06, 0.28, 0.25, cream)
	case arena.Brute: // a horned helmet and a beard
		for side := -1.0; side < 2; side += 2 {
			pen.Scaled(side, 1).Polygon(cream, 0.3, 0.32, 0.5, 0.4, 0.56, 0.68, 0.7, 0.38, 0.62, 0.18, 0.4, 0.08)
		}
		pen.Box(-0.48, -0.4, 0.48, 0.46, 0.34, ink)
		pen.Box(-0.44, -0.36, 0.44, 0.42, 0.3, color)
		pen.Box(-0.16, -0.3, 0.43, 0.14, 0.1, cream)
		pen.Polygon(shade, -0.2, -0.14, 0.15, -0.2, 0.46, -0.14, 0.4, -0.42, 0.15, -0.56, -0.12, -0.42)
		pen.Line(-0.41, 0.16, 0.41, 0.16, 0.12, steel)
	default: // ears and a mask
		for side := -1.0; side < 2; side += 2 {
			ear := pen.Scaled(side, 1)
			ear.Polygon(color, 0.04, 0.36, 0.38, 0.7, 0.4, 0.12)
			ear.Polygon(shade, 0.17, 0.38, 0.33, 0.55, 0.33, 0.26)
		}
		pen.Oval(0, -0.03, 0.46, 0.41, ink)
		pen.Oval(0, 0, 0.42, 0.4, color)
		pen.Box(-0.15, -0.17, 0.41, 0.12, 0.13, cream)
		pen.Line(-0.26, -0.3, 0.26, -0.3, 0.17, shade)
	}
	for side := -1.0; side < 2; side += 2 {
		drawEye(pen.At(0.15+0.115*side, -0.03).Scaled(side, 1), mood)
	}
}

// drawEye has a pen whose X leads away from the nose.
func drawEye(pen screen.Pen, mood mood) {
	switch mood {
	case calm:
		pen.Line(0, -0.035, 0, 0.035, 0.085, ink)
	case blinking:
		pen.Line(-0.04, -0.02, 0.04, -0.02, 0.04, ink)
	case fierce:
		pen.Disc(0, -0.025, 0.048, ink)
		pen.Line(-0.06, 0.025, 0.07, 0.085, 0.045, ink)
	case knocked:
		pen.Line(-0.055, -0.055, 0.055, 0.055, 0.04, ink)
		pen.Line(-0.055, 0.055, 0.055, -0.055, 0.04, ink)
	}
}

// drawArm paints the arm and its weapon, with a pen at the shoulder.
func (p *puppet) drawArm(pen screen.Pen, color screen.Color, seconds float64) {
	const raised, struck = 1.7, -1.2
	rest := -0.6 + 0.05*math.Sin(3*seconds)
	angle, drawn := rest, 0.0
	switch {
	case p.uses(arena.Ranger):
		if angle = 0; p.Phase == arena.WindUp {
			drawn = p.progress
		}
	case p.uses(arena.Rogue):
		angle = -0.3
	case p.Phase == arena.WindUp:
		angle = lerp(rest, raised, easeOut(p.progress))
	case p.Phase == arena.Active:
		angle = lerp(0.3, struck, easeOut(p.progress))
	case p.Phase == arena.Recovery:
		angle = lerp(struck, rest, p.progress*p.progress)
	case p.Phase == arena.Stunned:
		angle = -2
	}
	arm := pen.Turned(angle)
	hand := arm.At(0.42, 0)
	switch p.Class {
	case arena.Ranger:
		bow := hand.Turned(-0.6 * min(angle, 0))
		bow.Path(0.025, cream, -0.2, 0.52, -0.2-0.35*drawn, 0, -0.2, -0.52)
		bow.Arc(-0.6, 0, 0.66, -0.92, 0.92, 0.09, wood)
		if drawn > 0 {
			drawArrow(bow.At(0.6-0.35*drawn, 0), color)
		}
	case arena.Brute:
		hammer := hand.Turned(1.2)
		hammer.Line(-0.15, 0, 0.7, 0, 0.1, wood)
		hammer.Box(0.46, -0.34, 0.92, 0.34, 0.1, ink)
		hammer.Box(0.5, -0.3, 0.88, 0.3, 0.07, steel)
		hammer.Box(0.5, -0.08, 0.88, 0.08, 0, color.Mix(ink, 0.2))
	default:
		dagger := hand.Turned(0.5)
		dagger.Polygon(steel, 0.1, 0.08, 0.45, 0.09, 0.68, 0.04, 0.45, -0.07, 0.1, -0.07)
		dagger.Line(0.11, -0.12, 0.11, 0.13, 0.06, gold)
	}
	arm.Line(0, 0, 0.36, 0, 0.17, color.Mix(ink, 0.25))
	hand.Disc(0, 0, 0.11, cream)
}

// drawArrow has a pen at the point.
func drawArrow(pen screen.Pen, color screen.Color) {
	pen.Line(-0.8, 0, -0.1, 0, 0.05, cream)
	pen.Polygon(screen.White, 0.05, 0, -0.22, 0.11, -0.22, -0.11)
	pen.Polygon(color, -0.55, 0, -0.7, 0.12, -0.9, 0.12, -0.78, 0, -0.9, -0.12, -0.7, -0.12)
}

func drawStar(pen screen.Pen, radius float64, color screen.Color) {
	var xy [20]float64
	for i := range 10 {
		sin, cos := math.Sincos(math.Pi * float64(i) / 5)
		r := radius * (1 - 0.52*float64(i%2))
		xy[2*i], xy[2*i+1] = r*sin, r*cos
	}
	pen.Polygon(color, xy[:]...)
}
