package screen

import (
	"encoding/binary"
	"iter"
	"math"
	"unicode"
	"unicode/utf8"
)

// The limits of a picture.
const (
	maxBytes  = 1 << 20 // later marks are left out
	maxPoints = 4096    // of a mark
	maxRunes  = 200     // of a text
	farthest  = 1e6     // in pixels; a mark that reaches farther is left out
)

const (
	formatVersion = 1
	headerBytes   = 20
	pointBytes    = 8
)

// A Kind is a sort of mark. It says what the mark's Points and Size mean.
type Kind uint8

// The kinds of mark. Two corners are the top left one and the bottom right one.
const (
	Disc    Kind = iota + 1 // its centre; Size is its radius
	Line                    // the points that it joins; Size is its width; ends and bends are round
	Polygon                 // its corners
	Box                     // two corners; it shades from Color at the top to Lower at the bottom
	Glow                    // two corners of an ellipse, whose opacity is Color's times (1-r²)³ at r of the way out
	Text                    // the ends of its middle line, between which it is squeezed if need be; Size is its em
)

// An Align says where a text lies in the room that it has.
type Align uint8

// The alignments.
const (
	Center Align = iota
	Left
	Right
)

// A Point is a place. In a Mark, it is in pixels from the top left corner.
type Point struct{ X, Y float64 }

// A Mark is one thing to paint.
type Mark struct {
	Kind         Kind
	Align        Align
	Color, Lower Color
	Size         float64
	Points       []Point
	Text         []byte // one line of valid UTF-8, for a bold sans-serif font
}

// A Picture is a list of marks, to paint in order over Night.
type Picture struct {
	width, height float64
	data          []byte
	points        []Point // of the mark being made
	read          Mark
}

// Bytes returns the picture in the flat form that docs/screen.md describes, and paint.js draws.
func (p *Picture) Bytes() []byte { return p.data }

// Marks yields each mark. Its memory is used again for the next.
func (p *Picture) Marks() iter.Seq[*Mark] {
	return func(yield func(*Mark) bool) {
		for rest := p.data[1:]; len(rest) > 0; {
			if rest = p.read.decode(rest); !yield(&p.read) {
				return
			}
		}
	}
}

var order = binary.LittleEndian

func (m *Mark) decode(data []byte) (rest []byte) {
	number := func(at int) float64 { return float64(math.Float32frombits(order.Uint32(data[at:]))) }
	m.Kind, m.Align, m.Points = Kind(data[0]), Align(data[1]), m.Points[:0]
	m.Color, m.Lower, m.Size = Color(order.Uint32(data[8:])), Color(order.Uint32(data[12:])), number(16)
	text := headerBytes + pointBytes*int(order.Uint16(data[2:]))
	for at := headerBytes; at < text; at += pointBytes {
		m.Points = append(m.Points, Point{number(at), number(at + 4)})
	}
	end := text + int(order.Uint32(data[4:]))
	m.Text = data[text:end]
	return data[end:]
}

func (p *Picture) reset(width, height float64) {
	p.width, p.height, p.data = width, height, append(p.data[:0], formatVersion)
}

// add makes a mark of the points gathered, unless it could not be seen or there is no room.
func (p *Picture) add(m Mark, text string) {
	points := p.points[:min(len(p.points), maxPoints)]
	p.points = p.points[:0]
	text = firstRunes(text, maxRunes)
	size := headerBytes + pointBytes*len(points) + utf8.UTFMax*len(text)
	if m.Color.opacity()|m.Lower.opacity() == 0 || len(p.data)+size > maxBytes || !p.shows(points, m.Size) {
		return
	}
	start := len(p.data)
	data := order.AppendUint16(append(p.data, byte(m.Kind), byte(m.Align)), uint16(len(points)))
	data = order.AppendUint32(data, 0) // the length of the text, once it is known
	data = order.AppendUint32(order.AppendUint32(data, uint32(m.Color)), uint32(m.Lower))
	data = appendNumber(data, m.Size)
	for _, point := range points {
		data = appendNumber(appendNumber(data, point.X), point.Y)
	}
	textStart := len(data)
	for _, r := range text {
		if unicode.IsControl(r) {
			r = ' '
		}
		data = utf8.AppendRune(data, r)
	}
	order.PutUint32(data[start+4:], uint32(len(data)-textStart))
	p.data = data
}

func appendNumber(data []byte, x float64) []byte {
	return order.AppendUint32(data, math.Float32bits(float32(x)))
}

// shows reports whether what lies within a margin of some points is sane, and may be in view.
func (p *Picture) shows(points []Point, margin float64) bool {
	var left, right, above, below bool // whether a point is that side of the opposite edge
	for _, at := range points {
		if !(math.Abs(at.X) <= farthest && math.Abs(at.Y) <= farthest) { // or is not a number
			return false
		}
		left, right = left || at.X-margin < p.width, right || at.X+margin > 0
		above, below = above || at.Y-margin < p.height, below || at.Y+margin > 0
	}
	return left && right && above && below && margin <= farthest
}
