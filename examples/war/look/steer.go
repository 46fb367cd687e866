package look

import (
	"slices"

	"github.com/retick/retick/examples/war"
	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// steer goes through the presses and releases in order, so that a march is given to those who
// were selected at its click.
func (t *table) steer(pad screen.Pad, out *input.Seat) {
	t.forgetTheDead()
	for _, change := range pad.Changes {
		switch button := change.Button; {
		case button == screen.MouseLeft && change.Down:
			t.anchor = change.Pointer.Vec()
		case button == screen.MouseLeft:
			t.selectIn(fixed.BoxBetween(t.anchor, change.Pointer.Vec()), sim.Seat(pad.Seat), change.Held[screen.Shift])
		case !change.Down:
		case button >= screen.Digit0 && button <= screen.Digit9:
			t.useGroup(&t.groups[button-screen.Digit0], change.Held)
		case len(t.selected) > 0:
			t.order(change, out)
		}
	}
}

// order drops one that finds no room in this step, and the player gives it again.
func (t *table) order(press screen.Change, out *input.Seat) {
	switch press.Button {
	case screen.MouseRight:
		_ = war.Marches.Send(out, war.March{Units: t.selected, To: press.Pointer.Vec(), Forced: press.Held[force]})
	case halt:
		_ = war.Halts.Send(out, war.Halt{Units: t.selected})
	}
}

func (t *table) selectIn(box fixed.Box, seat sim.Seat, adding bool) {
	if !adding {
		t.selected = t.selected[:0]
	}
	box = box.Grow(fixed.Half())
	for e, unit := range war.Units.All(t.world) {
		if unit.Owner == seat && box.Contains(unit.Pos) {
			t.include(e)
		}
	}
}

// useGroup selects a group, or with Shift adds it. With Ctrl, the selection becomes the group.
func (t *table) useGroup(group *[]sim.Entity, held screen.Buttons) {
	if held[screen.Ctrl] {
		*group = append((*group)[:0], t.selected...)
		return
	}
	if !held[screen.Shift] {
		t.selected = t.selected[:0]
	}
	for _, e := range *group {
		t.include(e)
	}
}

func (t *table) include(e sim.Entity) {
	if t.world.Alive(e) && !slices.Contains(t.selected, e) {
		t.selected = append(t.selected, e)
	}
}

func (t *table) forgetTheDead() {
	t.selected = slices.DeleteFunc(t.selected, func(e sim.Entity) bool { return !t.world.Alive(e) })
}
