package screen

import "math"

// A Pen draws in coordinates of its own. It is a small value: At, Turned, Scaled and Faded
// return another pen, and leave this one as it was. Angles are in radians, from X toward Y.
//
// What is out of view, has no size or is not a number is left out.
type Pen struct {
	picture        *Picture
	xx, xy, yx, yy float64 // where a step along X leads in the picture, and one along Y
	x, y           float64
	scale, alpha   float64
}

// At returns a pen whose origin is at a point.
func (p Pen) At(x, y float64) Pen {
	origin := p.Pixel(x, y)
	p.x, p.y = origin.X, origin.Y
	return p
}

// Turned returns a pen that is turned about its origin.
func (p Pen) Turned(angle float64) Pen {
	sin, cos := math.Sincos(angle)
	p.xx, p.xy, p.yx, p.yy = p.xx*cos+p.yx*sin, p.xy*cos+p.yy*sin, p.yx*cos-p.xx*sin, p.yy*cos-p.xy*sin
	return p
}

// Scaled returns a pen that is stretched along each axis, or mirrored by a negative factor.
// Discs, the widths of lines and the sizes of texts go by the mean of the two.
func (p Pen) Scaled(x, y float64) Pen {
	p.xx, p.xy, p.yx, p.yy = p.xx*x, p.xy*x, p.yx*y, p.yy*y
	p.scale *= math.Sqrt(math.Abs(x * y))
	return p
}

// Faded returns a pen whose colours have their opacity multiplied by a number from 0 to 1.
func (p Pen) Faded(opacity float64) Pen {
	p.alpha *= within(opacity, 0, 1)
	return p
}

// Pixel returns where a point is in the picture.
func (p Pen) Pixel(x, y float64) Point {
	return Point{p.x + x*p.xx + y*p.yx, p.y + x*p.xy + y*p.yy}
}

// Scale returns how many pixels one of the pen's units takes.
func (p Pen) Scale() float64 { return p.scale }

// Disc fills a circle.
func (p Pen) Disc(x, y, radius float64, color Color) {
	p.to(x, y)
	p.sized(Disc, radius, color)
}

// Oval fills an ellipse, given its centre and its two radii.
func (p Pen) Oval(x, y, rx, ry float64, color Color) {
	p.around(x, y, rx, ry, 0, 2*math.Pi)
	p.fill(color)
}

// Ring draws the outline of a circle.
func (p Pen) Ring(x, y, radius, width float64, color Color) {
	p.Arc(x, y, radius, 0, 2*math.Pi, width, color)
}

// Arc draws a part of a ring, from one angle to another.
func (p Pen) Arc(x, y, radius, from, to, width float64, color Color) {
	p.around(x, y, radius, radius, from, to)
	p.sized(Line, width, color)
}

// Line draws a line with round ends, which is a capsule.
func (p Pen) Line(x1, y1, x2, y2, width float64, color Color) {
	if x1 == x2 && y1 == y2 {
		p.Disc(x1, y1, width/2, color)
		return
	}
	p.Path(width, color, x1, y1, x2, y2)
}

// Path draws a line through points, given as X and Y in turn.
func (p Pen) Path(width float64, color Color, xy ...float64) {
	p.through(xy)
	p.sized(Line, width, color)
}

// Polygon fills the outline of some corners, given as X and Y in turn.
func (p Pen) Polygon(color Color, xy ...float64) {
	p.through(xy)
	p.fill(color)
}

// Box fills a rectangle between two opposite corners, which are rounded by a radius.
func (p Pen) Box(x1, y1, x2, y2, radius float64, color Color) {
	x1, y1, x2, y2 = min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)
	switch r := min(radius, (x2-x1)/2, (y2-y1)/2); {
	case r > 0:
		const quarter = math.Pi / 2
		p.around(x2-r, y2-r, r, r, 0, quarter)
		p.around(x1+r, y2-r, r, r, quarter, 2*quarter)
		p.around(x1+r, y1+r, r, r, 2*quarter, 3*quarter)
		p.around(x2-r, y1+r, r, r, 3*quarter, 4*quarter)
		p.fill(color)
	case p.xy == 0 && p.yx == 0:
		p.Gradient(x1, y1, x2, y2, color, color)
	default:
		p.Polygon(color, x1, y1, x2, y1, x2, y2, x1, y2)
	}
}

// Gradient fills an upright rectangle that shades from one colour at y1 to another at y2.
func (p Pen) Gradient(x1, y1, x2, y2 float64, from, to Color) {
	a, b := p.Pixel(x1, y1), p.Pixel(x2, y2)
	if a.Y > b.Y {
		from, to = to, from
	}
	p.picture.points = append(p.picture.points, Point{min(a.X, b.X), min(a.Y, b.Y)}, Point{max(a.X, b.X), max(a.Y, b.Y)})
	p.picture.add(Mark{Kind: Box, Color: from.Alpha(p.alpha), Lower: to.Alpha(p.alpha)}, "")
}

// Glow paints a soft light, which fades to nothing at its radius. A stretched pen makes it an
// upright ellipse. It costs by its area, so keep large ones few.
func (p Pen) Glow(x, y, radius float64, color Color) {
	if at := p.Pixel(x, y); radius > 0 {
		rx, ry := radius*math.Hypot(p.xx, p.yx), radius*math.Hypot(p.xy, p.yy)
		p.picture.points = append(p.picture.points, Point{at.X - rx, at.Y - ry}, Point{at.X + rx, at.Y + ry})
		p.picture.add(p.mark(Glow, 0, color), "")
	}
}

// Text writes one upright line about a point.
func (p Pen) Text(x, y, size float64, color Color, text string) {
	half := p.picture.width / p.scale
	p.TextIn(x-half, x+half, y, size, Center, color, text)
}

// TextIn writes one upright line between two values of X, squeezed if it is too long for that.
func (p Pen) TextIn(x1, x2, y, size float64, align Align, color Color, text string) {
	const largest = 2000 // pixels; a renderer may keep an image of each letter
	at, half := p.Pixel((x1+x2)/2, y), math.Abs(x2-x1)/2*p.scale
	if m := p.mark(Text, size, color); m.Size > 0 && m.Size <= largest && half > 0 && text != "" {
		m.Align = min(align, Right)
		p.picture.points = append(p.picture.points, Point{at.X - half, at.Y}, Point{at.X + half, at.Y})
		p.picture.add(m, text)
	}
}

func (p *Pen) to(x, y float64) { p.picture.points = append(p.picture.points, p.Pixel(x, y)) }

func (p *Pen) through(xy []float64) {
	for i := 1; i < min(len(xy), 2*maxPoints); i += 2 {
		p.to(xy[i-1], xy[i])
	}
}

// around follows an ellipse, in steps that stray from it by about a tenth of a pixel.
func (p *Pen) around(x, y, rx, ry, from, to float64) {
	sweep := within(to-from, -2*math.Pi, 2*math.Pi)
	steps := int(within(math.Ceil(1.1*math.Abs(sweep)*math.Sqrt(max(rx, ry)*p.scale)), 2, 128))
	sin, cos := math.Sincos(from)
	stepSin, stepCos := math.Sincos(sweep / float64(steps))
	for range steps + 1 {
		p.to(x+rx*cos, y+ry*sin)
		sin, cos = sin*stepCos+cos*stepSin, cos*stepCos-sin*stepSin
	}
}

func (p *Pen) mark(kind Kind, size float64, color Color) Mark {
	color = color.Alpha(p.alpha)
	return Mark{Kind: kind, Size: size * p.scale, Color: color, Lower: color}
}

func (p *Pen) fill(color Color) { p.picture.add(p.mark(Polygon, 0, color), "") }

// sized adds a mark that is nothing without a size.
func (p *Pen) sized(kind Kind, size float64, color Color) {
	if m := p.mark(kind, size, color); m.Size > 0 {
		p.picture.add(m, "")
	}
	p.picture.points = p.picture.points[:0]
}
