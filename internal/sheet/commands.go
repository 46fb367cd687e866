package sheet

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/retick/retick/input"
	"github.com/retick/retick/snapshot"
)

// commandName matches a name that needs no quotes.
var commandName = regexp.MustCompile(`^\pL[\pL\pN_.]*`)

// formatCommands returns a seat's commands as in `Say{Text: "hi"} Quit{}`. If a
// modified client sent bytes that do not decode, they are all written raw.
func formatCommands(kinds []snapshot.Field, seat *input.Seat) string {
	var text strings.Builder
	var same input.Seat
	for kind, payload := range seat.EachCommand() {
		if kind >= len(kinds) || text.Len() > maxCellBytes {
			break
		}
		value, ok := formatExactly(kinds[kind].Type, payload)
		if !ok || same.AddCommand(kind, payload) != nil {
			break
		}
		name := kinds[kind].Name
		if commandName.FindString(name) != name {
			name = defuse(strconv.Quote(name))
		}
		if value[0] != '{' {
			name += " "
		}
		text.WriteString(" " + name + value)
	}
	if text.Len() > maxCellBytes || !bytes.Equal(same.Commands, seat.Commands) {
		return formatRaw(seat.Commands)
	}
	return strings.TrimPrefix(text.String(), " ")
}

// A commandReader undoes formatCommands.
type commandReader struct {
	kinds []snapshot.Field
	names directory
}

func newCommandReader(kinds []snapshot.Field) commandReader {
	var names []string
	for _, kind := range kinds {
		names = append(names, kind.Name)
	}
	return commandReader{kinds, newDirectory(names)}
}

func (c commandReader) read(to *input.Seat, cell string) (err error) {
	if isRaw(cell) {
		if to.Commands, err = parseRaw(cell); len(to.Commands) > input.MaxCommandBytes {
			return input.ErrFull
		}
		return err
	}
	for cell != "" {
		name := commandName.FindString(cell)
		if quoted, err := strconv.QuotedPrefix(cell); err == nil {
			name = quoted
		}
		if name == "" {
			return fmt.Errorf("a command begins with its name, not with %.20q", cell)
		}
		kind, ok := c.names.find(unspell(name))
		if !ok {
			return c.names.unknown("command", name)
		}
		typ := c.kinds[kind].Type
		var payload []byte
		if cell = strings.TrimSpace(cell[len(name):]); typ.Kind == snapshot.Struct && len(typ.Fields) == 0 && !strings.HasPrefix(cell, "{") {
			payload = nil // its name says it all
		} else if payload, cell, err = typ.Scan(cell); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := to.AddCommand(kind, payload); err != nil {
			return err
		}
		cell = strings.TrimLeft(cell, ",; \t\n")
	}
	return nil
}
