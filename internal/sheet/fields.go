package sheet

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/retick/retick/internal/typed"
	"github.com/retick/retick/snapshot"
)

// A field is a part of an input or a setup that one cell holds.
type field struct {
	name         string
	typ          *snapshot.Type
	offset, size int
}

func (f field) in(data []byte) []byte { return data[f.offset:][:f.size] }

// split takes structs apart, and arrays too if asked. A list stays whole, since
// its length varies.
func (f field) split(arrays bool) (parts []field) {
	offset := f.offset
	add := func(name string, typ *snapshot.Type) {
		part := field{name, typ, offset, typ.Size()}
		parts, offset = append(parts, part.split(arrays)...), offset+part.size
	}
	switch {
	case f.typ.Kind == snapshot.Struct:
		for _, part := range f.typ.Fields {
			add(f.name+"."+part.Name, part.Type)
		}
	case f.typ.Kind == snapshot.Array && arrays:
		for i := range f.typ.Len {
			add(f.name+"["+strconv.Itoa(i)+"]", f.typ.Elem)
		}
	default:
		return []field{f}
	}
	return parts
}

// setupFields returns the fields of a setup, with names such as "setup.Lives".
func setupFields(setup snapshot.Value, arrays bool) []field {
	if setup.Type == nil {
		return nil
	}
	return field{setupKey, setup.Type, 0, len(setup.Data)}.split(arrays)
}

// inputFields returns the fields of an input, as their columns are named. One
// whose name is taken gets a prefix, as in "input.Frame".
func inputFields(neutral snapshot.Value) []field {
	fields := field{"input", neutral.Type, 0, len(neutral.Data)}.split(true)
	for i, f := range fields {
		if short := strings.TrimPrefix(f.name, "input."); roleOf(short) == "" {
			fields[i].name = short
		}
	}
	return fields
}

const notesColumn = "notes"

// roleOf returns which of the fixed columns a heading names, if any.
func roleOf(heading string) string {
	switch name := typed.Name(heading); name {
	case frameColumn, seatColumn, presentColumn, commandsColumn:
		return name
	case "frames", "seats":
		return strings.TrimSuffix(name, "s")
	case "presence":
		return presentColumn
	case "command":
		return commandsColumn
	case "note", "notes", "comment", "comments":
		return notesColumn
	}
	if strings.HasPrefix(heading, "#") {
		return notesColumn
	}
	return ""
}

// A directory finds things by their names, however those are spelt.
type directory struct {
	names        []string
	exact, loose map[string]int
}

func newDirectory(names []string) directory {
	d := directory{names, map[string]int{}, map[string]int{}}
	for i, name := range names {
		loose := typed.Name(name)
		if _, shared := d.loose[loose]; shared {
			d.loose[loose] = -1 // only its exact spelling will do
		} else {
			d.loose[loose] = i
		}
		d.exact[name] = i
	}
	return d
}

func namesOf(fields []field) (names []string) {
	for _, f := range fields {
		names = append(names, f.name)
	}
	return names
}

func (d directory) find(name string) (index int, ok bool) {
	if index, ok = d.exact[name]; !ok {
		index, ok = d.loose[typed.Name(name)]
	}
	return index, ok && index >= 0
}

// unknown says that there is no such name, and which is nearest.
func (d directory) unknown(what, name string, others ...string) error {
	names := slices.Concat(d.names, others)
	if len(names) == 0 {
		return fmt.Errorf("the game has no %s %.40q, nor any other", what, name)
	}
	nearest, _ := typed.Nearest(name, names)
	return fmt.Errorf("the game has no %s %.40q; the nearest is %q", what, name, nearest)
}
