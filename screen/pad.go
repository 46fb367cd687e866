package screen

import (
	"math"
	"slices"

	"github.com/retick/retick/fixed"
)

// A Button is something to press. Those from 0 to 3 are the game's own, which Look.Buttons
// names, and which a keyboard, a gamepad and a touch screen all have.
type Button uint8

// The buttons of a mouse and a keyboard.
const (
	MouseLeft Button = iota + ownButtons // or a finger
	MouseRight
	MouseMiddle
	Shift
	Ctrl
	Digit0 // the key of the digit n is Digit0 + n
	Digit9 = Digit0 + 9
)

const (
	ownButtons = 4
	maxChanges = 128  // of a pad
	maxNotches = 1000 // of a pad's wheel, either way
)

// Buttons says of each Button whether it is down. It has room for more than are named yet.
type Buttons [32]bool

// A Pad is what a player holds, on whatever device, and what they have done lately. For
// Look.Steer that is since the last tick, and for Look.Draw since the last picture, so each of
// them hears once of every press.
type Pad struct {
	Seat    int     // the player's; in a Canvas it may be -1, like Shot.Seat
	X, Y    float64 // the stick, from -1 to 1; Y is upward
	Buttons Buttons // held now, or pressed lately, so that no press is too short to count
	Pointer Pointer
	Wheel   float64 // notches turned lately, away from the player
	// Changes are the presses and releases, in order: the last 128, if there were more. Their
	// memory is used again once Steer or Draw has returned.
	Changes []Change
}

// Pressed reports whether a button has gone down lately.
func (p Pad) Pressed(button Button) bool {
	return slices.ContainsFunc(p.Changes, func(c Change) bool { return c.Button == button && c.Down })
}

// A Change is a press or a release.
type Change struct {
	Button  Button
	Down    bool
	Pointer Pointer // where it was then, by the picture then on show
	Held    Buttons // all that was down then, such as Shift
}

// A Pointer is the place of a mouse or a finger.
type Pointer struct {
	Point       // in metres, by the camera of the last picture
	Pixel Point // as Canvas.HUD counts
}

// Vec returns the nearest fixed-point vector, for an input or a command. What is not a number
// counts as 0.
func (p Point) Vec() fixed.Vec { return fixed.Vec{X: nearestNum(p.X), Y: nearestNum(p.Y)} }

func nearestNum(x float64) fixed.Num {
	raw := math.Round(within(x, -1<<31, 1<<31) * (1 << 32))
	if raw >= 1<<63 {
		return fixed.MaxNum()
	}
	return fixed.FromRaw(int64(raw))
}

// A Reading is the state of a player's devices at one moment, as a render loop gives it to
// Screen.Feed.
type Reading struct {
	X, Y    float64 // the stick, from -1 to 1; Y is upward
	Buttons Buttons
	Pixel   Point   // of the pointer, in the picture
	Wheel   float64 // notches turned since the last reading, away from the player
}

// Feed tells the screen what the player holds. Call it before each Draw and each Steer and, if the
// platform has events, after each press and release. It finds those by comparing readings.
func (s *Screen) Feed(r Reading) {
	r.X, r.Y, r.Wheel = within(r.X, -1, 1), within(r.Y, -1, 1), within(r.Wheel, -maxNotches, maxNotches)
	r.Pixel = Point{within(r.Pixel.X, -farthest, farthest), within(r.Pixel.Y, -farthest, farthest)}
	before := s.held.Buttons
	s.held = r
	for _, to := range [...]*backlog{&s.unsteered, &s.undrawn} {
		to.wheel = within(to.wheel+r.Wheel, -maxNotches, maxNotches)
		for button, down := range r.Buttons {
			if down != before[button] {
				to.add(Change{Button(button), down, s.pointer(), r.Buttons})
			}
		}
	}
}

// A backlog is what Steer, or Draw, has yet to hear of.
type backlog struct {
	changes []Change
	pressed Buttons
	wheel   float64
}

// add forgets the oldest change if it must, so that a look is never left with a button down.
func (b *backlog) add(c Change) {
	if b.changes == nil {
		b.changes = make([]Change, 0, maxChanges)
	} else if len(b.changes) == maxChanges {
		b.changes = slices.Delete(b.changes, 0, 1)
	}
	b.changes = append(b.changes, c)
	b.pressed[c.Button] = b.pressed[c.Button] || c.Down
}

// take empties a backlog into a pad.
func (s *Screen) take(from *backlog, seat int) Pad {
	pad := Pad{Seat: seat, X: s.held.X, Y: s.held.Y, Pointer: s.pointer(), Wheel: from.wheel, Changes: from.changes}
	for button, down := range s.held.Buttons {
		pad.Buttons[button] = down || from.pressed[button]
	}
	*from = backlog{changes: from.changes[:0]}
	return pad
}

func (s *Screen) pointer() Pointer {
	x, y := s.canvas.camera.toMetres(s.held.Pixel.X, s.held.Pixel.Y)
	return Pointer{Point{within(x, -farthest, farthest), within(y, -farthest, farthest)}, s.held.Pixel}
}
