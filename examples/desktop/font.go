package main

import (
	"bytes"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"

	"github.com/retick/retick/screen"
)

// A font writes the marks of kind screen.Text.
type font struct{ source *text.GoTextFaceSource }

func newFont() (*font, error) {
	source, err := text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF))
	return &font{source}, err
}

// width returns how wide a line is at a size, if it is not squeezed.
func (f *font) width(line string, size float64) float64 {
	return text.AdvanceAt(line, len(line), &text.GoTextFace{Source: f.source, Size: size})
}

func (f *font) write(target *ebiten.Image, m *screen.Mark, density float64) {
	// Each size has its own images of the letters, so a text that grows is scaled from a few.
	face := &text.GoTextFace{Source: f.source, Size: min(math.Ceil(m.Size*density), 256)}
	line, scale := string(m.Text), m.Size/face.Size
	from, room := m.Points[0], m.Points[1].X-m.Points[0].X
	natural := text.AdvanceAt(line, len(line), face) * scale
	if natural == 0 {
		return
	}
	width := min(natural, room)
	x := from.X + (room-width)*[...]float64{screen.Left: 0, screen.Center: 0.5, screen.Right: 1}[m.Align]
	baseline := from.Y + 0.36*m.Size // capitals are about 0.72 em high

	var options text.DrawOptions
	options.GeoM.Translate(0, -face.Metrics().HAscent)
	options.GeoM.Scale(density*scale*width/natural, density*scale)
	options.GeoM.Translate(density*x, density*baseline)
	options.ColorScale.ScaleWithColor(m.Color)
	options.Filter = ebiten.FilterLinear
	text.Draw(target, line, face, &options)
}
