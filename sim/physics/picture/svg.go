package picture

import (
	"bufio"
	"fmt"
	"image/color"
	"io"
)

// WriteSVG writes the picture as an SVG file.
func (p *Picture) WriteSVG(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps the first error for Flush
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" stroke-linejoin="round">`+"\n", p.width, p.height)
	fmt.Fprintf(out, `<rect width="%d" height="%d"%s/>`+"\n", p.width, p.height, paint("fill", background))
	for i := range p.marks {
		m := &p.marks[i]
		m.writeOutline(out)
		fmt.Fprint(out, paint("fill", m.fill))
		if m.edgeWidth > 0 {
			fmt.Fprintf(out, `%s stroke-width="%.2f"`, paint("stroke", m.edge), m.edgeWidth)
		}
		fmt.Fprintln(out, "/>")
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

// writeOutline writes an element, up to its colours.
func (m *mark) writeOutline(out io.Writer) {
	if len(m.points) == 1 {
		fmt.Fprintf(out, `<circle cx="%.2f" cy="%.2f" r="%.2f"`, m.points[0].x, m.points[0].y, m.radius)
		return
	}
	fmt.Fprint(out, `<path d="`)
	count, verb := len(m.points), 'M'
	for i, corner := range m.points {
		before, after := m.points[(i+count-1)%count], m.points[(i+1)%count]
		from := corner.plus(corner.minus(before).unit().right().times(m.radius))
		to := corner.plus(after.minus(corner).unit().right().times(m.radius))
		fmt.Fprintf(out, "%c%.2f %.2f", verb, from.x, from.y)
		if verb = 'L'; m.radius > 0 {
			fmt.Fprintf(out, "A%.2f %.2[1]f 0 0 0 %.2f %.2f", m.radius, to.x, to.y)
		}
	}
	fmt.Fprint(out, `Z"`)
}

// paint returns the attributes that give a fill or a stroke a colour.
func paint(what string, c color.NRGBA) string {
	solid := fmt.Sprintf(` %s="#%02x%02x%02x"`, what, c.R, c.G, c.B)
	if c.A == 255 {
		return solid
	}
	return fmt.Sprintf(`%s %s-opacity="%.2f"`, solid, what, float64(c.A)/255)
}
