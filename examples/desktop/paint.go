package main

import (
	"image"
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/vector"

	"github.com/retick/retick/screen"
)

// A painter paints the marks of a screen.Picture, as paint.js does in a browser.
type painter struct {
	target  *ebiten.Image
	density float64 // the target's pixels to one of a mark's

	font        *font
	white, glow *ebiten.Image
	path        vector.Path
}

func newPainter() (*painter, error) {
	font, err := newFont()
	white := ebiten.NewImage(1, 1)
	white.Fill(color.White)
	return &painter{font: font, white: white, glow: newGlow()}, err
}

// begin clears an image, and makes it the one to paint on.
func (p *painter) begin(target *ebiten.Image) {
	p.target = target
	target.Fill(screen.Night)
}

func (p *painter) paint(m *screen.Mark) {
	size := float32(m.Size * p.density)
	smooth := &vector.DrawPathOptions{AntiAlias: true}
	smooth.ColorScale.ScaleWithColor(m.Color)
	switch m.Kind {
	case screen.Disc:
		x, y := p.pixel(m.Points[0])
		vector.FillCircle(p.target, x, y, size, m.Color, true)
	case screen.Line:
		stroke := &vector.StrokeOptions{Width: size, LineCap: vector.LineCapRound, LineJoin: vector.LineJoinRound}
		vector.StrokePath(p.target, p.trace(m.Points), stroke, smooth)
	case screen.Polygon:
		vector.FillPath(p.target, p.trace(m.Points), nil, smooth)
	case screen.Box:
		p.stretch(p.white, m)
	case screen.Glow:
		p.stretch(p.glow, m)
	case screen.Text:
		p.font.write(p.target, m, p.density)
	}
}

func (p *painter) pixel(at screen.Point) (x, y float32) {
	return float32(at.X * p.density), float32(at.Y * p.density)
}

func (p *painter) trace(points []screen.Point) *vector.Path {
	p.path.Reset()
	for _, point := range points {
		p.path.LineTo(p.pixel(point))
	}
	return &p.path
}

// stretch fits an image between a mark's two corners, tinted from its Color down to its Lower.
func (p *painter) stretch(source *ebiten.Image, m *screen.Mark) {
	var corners [4]ebiten.Vertex
	for i := range corners {
		v, column, row := &corners[i], i%2, i/2
		v.DstX, v.DstY = p.pixel(screen.Point{X: m.Points[column].X, Y: m.Points[row].Y})
		v.SrcX, v.SrcY = float32(column*source.Bounds().Dx()), float32(row*source.Bounds().Dy())
		tint := [...]screen.Color{m.Color, m.Lower}[row]
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = channel(tint>>16), channel(tint>>8), channel(tint), 1-channel(tint>>24)
	}
	p.target.DrawTriangles(corners[:], []uint16{0, 1, 2, 1, 2, 3}, source, nil)
}

func channel(c screen.Color) float32 { return float32(c&255) / 255 }

// newGlow returns a white light, whose opacity is (1-r²)³ at r of the way out.
func newGlow() *ebiten.Image {
	const side = 256
	glow := image.NewAlpha(image.Rect(0, 0, side, side))
	for i := range glow.Pix {
		x, y := float64(2*(i%side)+1)/side-1, float64(2*(i/side)+1)/side-1
		near := max(1-x*x-y*y, 0)
		glow.Pix[i] = uint8(255*near*near*near + 0.5)
	}
	return ebiten.NewImageFromImage(glow)
}
