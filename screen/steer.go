package screen

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// A wiring is the default Steer: it joins the fields of an input to the parts of a pad.
type wiring struct {
	format  *input.Format
	wires   []lead
	buttons []string
}

// A lead sets one field, unless it reads 0.
type lead struct {
	field
	read func(Pad) int64
}

// A field is a leaf of the packed input.
type field struct {
	path     string
	kind     snapshot.Kind
	at, size int
}

func (f field) put(packed []byte, value int64) {
	for i := range f.size {
		packed[f.at+i] = byte(value >> (8 * i))
	}
}

func (f field) get(packed []byte) (value int64) {
	for i := range f.size {
		value |= int64(packed[f.at+i]) << (8 * i)
	}
	return value << (64 - 8*f.size) >> (64 - 8*f.size)
}

func (f field) signed() bool {
	return f.kind == snapshot.Fixed || strings.HasPrefix(string(f.kind), "int")
}

func (f field) mentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(f.path, word) })
}

func (f field) endsIn(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(f.path, word) })
}

func (w *wiring) steer(pad Pad, seat *input.Seat) {
	seat.Input = append(seat.Input[:0], w.format.Neutral().Data...)
	for _, wire := range w.wires {
		if value := wire.read(pad); value != 0 {
			wire.put(seat.Input, value)
		}
	}
}

// wire goes by the rules that docs/screen.md lists.
func wire(format *input.Format) *wiring {
	w := &wiring{format: format}
	var others, sets []field
	var hasX, hasY bool
	at := 0
	for path, leaf := range format.Neutral().Leaves() {
		f := field{path, leaf.Type.Kind, at, len(leaf.Data)}
		at += f.size
		points := f.signed() && f.mentions("Aim", "Cursor", "Mouse", "Pointer", "Target")
		switch {
		case f.kind == snapshot.Bool:
			w.toggle(f)
		case strings.HasPrefix(string(f.kind), "uint") && f.get(format.Neutral().Data) == 0:
			sets = append(sets, f)
		case points && f.endsIn("X"):
			w.number(f, func(p Pad) float64 { return p.Pointer.X })
		case points && f.endsIn("Y"):
			w.number(f, func(p Pad) float64 { return p.Pointer.Y })
		case f.signed() && !hasX && f.endsIn("X", "Turn", "Steer", "Horizontal"):
			hasX = true
			w.axis(f, func(p Pad) float64 { return p.X })
		case f.signed() && !hasY && f.endsIn("Y", "Throttle", "Thrust", "Vertical"):
			hasY = true
			w.axis(f, func(p Pad) float64 { return p.Y })
		case f.signed():
			others = append(others, f)
		}
	}
	if len(others) > 0 && (!hasX || !hasY) {
		w.axis(others[0], func(p Pad) float64 {
			if hasX || !hasY && math.Abs(p.Y) > math.Abs(p.X) {
				return p.Y
			}
			return p.X
		})
	}
	if len(sets) > 0 {
		w.bits(sets[0])
	}
	return w
}

// number gives a field what it can hold of a quantity.
func (w *wiring) number(f field, read func(Pad) float64) {
	unit, most := 1.0, math.Ldexp(1, min(8*f.size-1, 62))-1
	if f.kind == snapshot.Fixed {
		unit = 1 << 32
	}
	w.wires = append(w.wires, lead{f, func(p Pad) int64 { return int64(within(math.Round(read(p)*unit), -most, most)) }})
}

// axis makes full tilt the most that the game's Validate lets through, or 1 if it sets no limit.
func (w *wiring) axis(f field, read func(Pad) float64) {
	tilt := 1.0
	if f.kind != snapshot.Fixed {
		probe, most := slices.Clone(w.format.Neutral().Data), int64(math.MaxInt64)>>(64-8*f.size)
		f.put(probe, most)
		if legal, _ := w.format.RoundTrip(probe); f.get(legal) > 0 && f.get(legal) < most {
			tilt = float64(f.get(legal))
		}
	}
	w.number(f, func(p Pad) float64 { return read(p) * tilt })
}

// The bools that are named for what sets them.
var switches = map[string]func(Pad) bool{
	"Left":  func(p Pad) bool { return p.X <= -0.5 },
	"Right": func(p Pad) bool { return p.X >= 0.5 },
	"Down":  func(p Pad) bool { return p.Y <= -0.5 },
	"Up":    func(p Pad) bool { return p.Y >= 0.5 },
	"Click": func(p Pad) bool { return p.Buttons[MouseLeft] },
}

func (w *wiring) toggle(f field) {
	name := f.path[strings.LastIndexByte(f.path, '.')+1:]
	held, button := switches[name], len(w.buttons)
	if held == nil {
		if button == ownButtons {
			return
		}
		held = func(p Pad) bool { return p.Buttons[button] }
		w.buttons = append(w.buttons, name)
	}
	w.wires = append(w.wires, lead{f, func(p Pad) int64 { return bit(held(p)) }})
}

// bits gives the buttons that are left to the lowest bits of a field.
func (w *wiring) bits(f field) {
	first := len(w.buttons)
	for i := range ownButtons - first {
		w.buttons = append(w.buttons, "Bit "+strconv.Itoa(i))
	}
	w.wires = append(w.wires, lead{f, func(p Pad) (set int64) {
		for i, held := range p.Buttons[first:ownButtons] {
			set |= bit(held) << i
		}
		return set
	}})
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
