package harness

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"unicode/utf8"

	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// lookAsSVG returns what a spectator sees of a world, without the effects of its past events.
func lookAsSVG(world *sim.World, width, height int) []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`, width, height)
	fmt.Fprintln(&out, ` stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif" font-weight="bold">`)
	fmt.Fprintf(&out, `<rect width="%d" height="%d" fill="%s"/>`+"\n", width, height, svgColor(screen.Night))
	s := screen.Open(world)
	s.Skip()
	for mark := range s.Draw(screen.Shot{Width: float64(width), Height: float64(height), Blend: 1, Seat: -1}).Marks() {
		writeMark(&out, mark)
		out.WriteByte('\n')
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}

func writeMark(out *bytes.Buffer, m *screen.Mark) {
	from, to, paint := m.Points[0], m.Points[len(m.Points)-1], svgPaint("fill", "fill-opacity", m.Color)
	switch m.Kind {
	case screen.Disc:
		fmt.Fprintf(out, `<circle cx="%.2f" cy="%.2f" r="%.2f" %s/>`, from.X, from.Y, m.Size, paint)
	case screen.Line, screen.Polygon:
		if m.Kind == screen.Line {
			paint = fmt.Sprintf(`fill="none" stroke-width="%.2f" %s`, m.Size, svgPaint("stroke", "stroke-opacity", m.Color))
		}
		out.WriteString(`<polyline points="`)
		for _, p := range m.Points {
			fmt.Fprintf(out, "%.2f,%.2f ", p.X, p.Y)
		}
		fmt.Fprintf(out, `" %s/>`, paint)
	case screen.Box, screen.Glow:
		if m.Kind == screen.Glow || m.Lower != m.Color {
			paint = writeGradient(out, m)
		}
		fmt.Fprintf(out, `<rect x="%.2f" y="%.2f" width="%.2f" height="%.2f" %s/>`, from.X, from.Y, to.X-from.X, to.Y-from.Y, paint)
	case screen.Text:
		writeText(out, m, paint)
	}
}

// writeGradient returns the attribute that fills a shape with it.
func writeGradient(out *bytes.Buffer, m *screen.Mark) string {
	id := out.Len() // no two start at one place
	stop := func(at float64, color screen.Color) {
		fmt.Fprintf(out, `<stop offset="%.3f" %s/>`, at, svgPaint("stop-color", "stop-opacity", color))
	}
	if m.Kind == screen.Glow {
		fmt.Fprintf(out, `<radialGradient id="g%d">`, id)
		for r := 0.0; r <= 1; r += 0.125 {
			near := 1 - r*r
			stop(r, m.Color.Alpha(near*near*near))
		}
		out.WriteString("</radialGradient>")
	} else {
		fmt.Fprintf(out, `<linearGradient id="g%d" x2="0" y2="1">`, id)
		stop(0, m.Color)
		stop(1, m.Lower)
		out.WriteString("</linearGradient>")
	}
	return fmt.Sprintf(`fill="url(#g%d)"`, id)
}

func writeText(out *bytes.Buffer, m *screen.Mark, paint string) {
	const letterWidth, halfCapital = 0.6, 0.36 // in ems; the font is the viewer's, so these are guesses
	left, right := m.Points[0].X, m.Points[1].X
	x := [...]float64{screen.Center: (left + right) / 2, screen.Left: left, screen.Right: right}[m.Align]
	anchor := [...]string{screen.Center: "middle", screen.Left: "start", screen.Right: "end"}[m.Align]
	fmt.Fprintf(out, `<text x="%.2f" y="%.2f" font-size="%.2f" text-anchor="%s" %s`, x, m.Points[0].Y+halfCapital*m.Size, m.Size, anchor, paint)
	if letterWidth*m.Size*float64(utf8.RuneCount(m.Text)) > right-left {
		fmt.Fprintf(out, ` textLength="%.2f" lengthAdjust="spacingAndGlyphs"`, right-left)
	}
	out.WriteString(">")
	_ = xml.EscapeText(out, m.Text) // a buffer takes all
	out.WriteString("</text>")
}

func svgPaint(colorKey, opacityKey string, c screen.Color) string {
	return fmt.Sprintf(`%s="%s" %s="%.3g"`, colorKey, svgColor(c), opacityKey, 1-float64(c>>24)/255)
}

func svgColor(c screen.Color) string { return fmt.Sprintf("#%06x", uint32(c&0xffffff)) }
