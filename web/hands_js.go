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
	seat   int
	input  []byte // if set, it stands in place of the pad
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
	h.screen.Steer(h.seat, to)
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
