package web

import (
	"fmt"
	"slices"
	"strings"
	"syscall/js"

	"github.com/retick/retick/input"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/snapshot"
)

// hands turn what a page says of its player into the game's input.
type hands struct {
	screen *screen.Screen
	pad    screen.Pad
	// The bits of the buttons and then the pointer's. tapped keeps those pressed since the
	// last step, so that no press is too short to count.
	held, tapped int
	input        []byte // if set, it stands in place of the pad
}

// setPad takes the stick's x and y, the bits, and the pointer's x and y.
func (h *hands) setPad(args []js.Value) error {
	h.pad.X, h.pad.Y, h.pad.Pointer.X, h.pad.Pointer.Y = args[0].Float(), args[1].Float(), args[3].Float(), args[4].Float()
	h.held, h.input = args[2].Int(), nil
	h.tapped |= h.held
	return nil
}

// setInput takes a path and a value for each field that is not neutral.
func (h *hands) setInput(format *input.Format, text js.Value) error {
	fields, err := fromJSON[[][2]string](text)
	if err != nil {
		return err
	}
	value := format.Neutral().Clone()
	for _, field := range fields {
		if err := value.Set(field[0], field[1]); err != nil {
			return fmt.Errorf("input: %w", err)
		}
	}
	h.input = value.Data
	return nil
}

func (h *hands) steer(to *input.Seat) {
	if h.input != nil {
		copy(to.Input, h.input)
		return
	}
	down := func(bit int) bool { return (h.held|h.tapped)>>bit&1 != 0 }
	for i := range h.pad.Buttons {
		h.pad.Buttons[i] = down(i)
	}
	h.pad.Pointer.Down, h.pad.Pointer.Alt = down(len(h.pad.Buttons)), down(len(h.pad.Buttons)+1)
	h.tapped = 0
	h.screen.Steer(h.pad, to)
}

// addCommand takes a command's fields as snapshot.Type.Parse reads them.
func addCommand(to *input.Seat, commands []snapshot.Field, name, text string) error {
	kind := slices.IndexFunc(commands, func(c snapshot.Field) bool { return strings.EqualFold(c.Name, name) })
	if kind < 0 {
		return fmt.Errorf("the game has no command %.64q", name)
	}
	payload, err := commands[kind].Type.Parse(text)
	if err != nil {
		return fmt.Errorf("command %s: %w", name, err)
	}
	return to.AddCommand(kind, payload)
}
