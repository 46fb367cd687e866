package picture

import (
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
)

// WritePNG writes the picture as a PNG file.
func (p *Picture) WritePNG(w io.Writer) error { return png.Encode(w, p.raster()) }

func (p *Picture) raster() *image.RGBA {
	canvas := image.NewRGBA(image.Rect(0, 0, p.width, p.height))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(background), image.Point{}, draw.Src)
	for i := range p.marks {
		m := &p.marks[i]
		area := m.area(p.width, p.height)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			m.shadeRow(canvas, area.Min.X, area.Max.X, y)
		}
	}
	return canvas
}

// shadeRow covers each pixel by its distance from the outline. That is smooth at any zoom,
// and needs neither curves cut into lines nor shapes clipped to the picture.
func (m *mark) shadeRow(canvas *image.RGBA, x, end, y int) {
	halfEdge := m.edgeWidth / 2
	for x < end {
		distance := m.distance(point{float64(x) + 0.5, float64(y) + 0.5})
		fill, edge := share(0.5-distance), min(share(0.5+halfEdge-math.Abs(distance)), m.edgeWidth)
		// The pixels that follow are shaded alike for as far as the outline must be from them.
		alike := int(min(max(math.Abs(distance)-halfEdge-0.5, 1), float64(end-x)))
		if fill+edge > 0 {
			for i := range alike {
				pixel := canvas.Pix[canvas.PixOffset(x+i, y):]
				blend(pixel, m.fill, fill)
				blend(pixel, m.edge, edge)
			}
		}
		x += alike
	}
}

func share(x float64) float64 { return min(max(x, 0), 1) }

// blend lays a colour over a share of an opaque pixel.
func blend(pixel []uint8, c color.NRGBA, covered float64) {
	if alpha := covered * float64(c.A) / 255; alpha > 0 {
		pixel[0], pixel[1], pixel[2] = mix(pixel[0], c.R, alpha), mix(pixel[1], c.G, alpha), mix(pixel[2], c.B, alpha)
	}
}

func mix(from, to uint8, t float64) uint8 {
	return uint8(float64(from) + (float64(to)-float64(from))*t + 0.5)
}
