package screen

import "github.com/retick/retick/sim"

// A Color is written as on the web: 0xff8800 is orange. Its top byte is how transparent it
// is, which Alpha sets. It satisfies color.Color.
type Color uint32

// The colours of the default look.
const (
	Night Color = 0x0b0e14 // behind every picture
	Slate Color = 0x394560
	Mist  Color = 0x93a1bd
	White Color = 0xf4f7ff
)

// Even seats are warm and odd ones cool, to suit a game of two teams.
var seatColors = [...]Color{0xff6b6b, 0x4cc9f0, 0xffc145, 0x5be3a4, 0xff8ad8, 0xa18cff, 0xff9750, 0xc3ec5a}

// SeatColor returns a seat's colour. There are eight, and then they repeat.
func SeatColor(seat sim.Seat) Color { return seatColors[int(seat)%len(seatColors)] }

// Alpha returns the colour with its opacity multiplied by a number from 0 to 1.
func (c Color) Alpha(opacity float64) Color {
	return c&0xffffff | (255-Color(float64(c.opacity())*within(opacity, 0, 1)+0.5))<<24
}

// Mix returns the colour that lies a part of the way to another, from 0 to 1.
func (c Color) Mix(other Color, part float64) (mixed Color) {
	part = within(part, 0, 1)
	for shift := 0; shift < 32; shift += 8 {
		from, to := float64(c>>shift&255), float64(other>>shift&255)
		mixed |= Color(from+(to-from)*part+0.5) << shift
	}
	return mixed
}

// RGBA returns red, green and blue multiplied by the opacity, and the opacity, each up to 0xffff.
func (c Color) RGBA() (r, g, b, a uint32) {
	a = c.opacity() * 0x101
	return uint32(c>>16&255) * a / 255, uint32(c>>8&255) * a / 255, uint32(c&255) * a / 255, a
}

func (c Color) opacity() uint32 { return 255 - uint32(c>>24) }
