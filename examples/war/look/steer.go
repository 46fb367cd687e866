package look

import (
	"slices"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// steer selects with a drag of the main button, and gives a march with the other.
//
// STUMBLE 1: a pad has only the pointer's latest place, which stands in for that of a click.
func (t *table) steer(pad screen.Pad, out *input.Seat) {
	was, pointer := t.pad, screen.Point{X: pad.Pointer.X, Y: pad.Pointer.Y}
	t.pad = pad
	switch {
	case pad.Pointer.Down && !was.Pointer.Down:
		t.anchor = pointer
	case was.Pointer.Down && !pad.Pointer.Down:
		t.selectBetween(place(t.anchor), place(pointer))
	}

	t.selected = slices.DeleteFunc(t.selected, func(e sim.Entity) bool { return !t.world.Alive(e) })
	if len(t.selected) == 0 {
		return
	}
	// An order that finds no room in this step is dropped, and the player gives it again.
	if pad.Pointer.Alt && !was.Pointer.Alt {
		_ = war.Marches.Send(out, war.March{Units: t.selected, To: place(pointer), Forced: pad.Buttons[force]})
	}
	if pad.Buttons[halt] && !was.Buttons[halt] {
		_ = war.Halts.Send(out, war.Halt{Units: t.selected})
	}
}

func (t *table) selectBetween(a, b fixed.Vec) {
	box := fixed.Box{Min: a.Min(b), Max: a.Max(b)}.Grow(fixed.Half())
	t.selected = t.selected[:0]
	for e, unit := range war.Units.All(t.world) {
		if int(unit.Owner) == t.seat && box.Contains(unit.Pos) {
			t.selected = append(t.selected, e)
		}
	}
}

// STUMBLE 9: the pointer is in floats, which package fixed cannot take.
func place(p screen.Point) fixed.Vec {
	const grain = 256
	return fixed.V(int(p.X*grain), int(p.Y*grain)).DivInt(grain)
}
