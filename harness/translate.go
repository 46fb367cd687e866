package harness

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A translator turns a log's inputs and commands into today's, matching by name.
type translator struct {
	from, to snapshot.Manifest
	kinds    []todaysKind // by the log's
	seats    []input.Seat
}

// A todaysKind is what has become of a kind of command.
type todaysKind struct {
	number  int // -1 if it is gone
	changed bool
}

func newTranslator(from snapshot.Manifest, world *sim.World) *translator {
	t := &translator{from: from, to: world.Manifest(), seats: world.Input().NewSeats(from.Players)}
	for _, old := range from.Commands {
		now := slices.IndexFunc(t.to.Commands, func(now snapshot.Field) bool { return now.Name == old.Name })
		t.kinds = append(t.kinds, todaysKind{now, now >= 0 && t.to.Commands[now].Type.String() != old.Type.String()})
	}
	return t
}

func (t *translator) translate(recorded []input.Seat) ([]input.Seat, error) {
	for i := range recorded {
		old, now := &recorded[i], &t.seats[i]
		now.Present = old.Present
		now.ClearCommands()
		copy(now.Input, t.to.Input.Data) // new fields are neutral
		today := snapshot.Value{Type: t.to.Input.Type, Data: now.Input}
		if err := today.CopyFrom(snapshot.Value{Type: t.from.Input.Type, Data: old.Input}); err != nil {
			return nil, fmt.Errorf("the input: %w", err)
		}
		for kind, payload := range old.EachCommand() {
			if err := t.addCommand(now, kind, payload); err != nil {
				return nil, err
			}
		}
	}
	return t.seats, nil
}

// addCommand drops a command of no kind, or one that it would have to convert and
// that does not decode: no system saw it then either.
func (t *translator) addCommand(to *input.Seat, kind int, payload []byte) (err error) {
	if kind >= len(t.kinds) {
		return nil
	}
	old, now := t.from.Commands[kind], t.kinds[kind]
	if now.number < 0 {
		return errors.New("command " + old.Name + " is gone")
	}
	if now.changed {
		switch payload, err = t.to.Commands[now.number].Type.Convert(old.Type, payload); {
		case errors.Is(err, snapshot.ErrDamaged):
			return nil
		case err != nil:
			return fmt.Errorf("command %s: %w", old.Name, err)
		}
	}
	return to.AddCommand(now.number, payload)
}

// loss names something that the seats last translated gave, and that did not come through.
func (t *translator) loss(recorded []input.Seat) string {
	heading := snapshot.Heading{Type: t.from.Input.Type}
	for i := range recorded {
		back := t.from.Input.Clone()
		_ = back.CopyFrom(snapshot.Value{Type: t.to.Input.Type, Data: t.seats[i].Input}) // what does not fit shows below
		for d := range backstage.Of(heading).Diff(0, snapshot.ID{}, recorded[i].Input, back.Data) {
			return fmt.Sprintf("the input %s = %s", d.Field, d.A)
		}
		for kind, payload := range recorded[i].EachCommand() {
			if kind < len(t.kinds) && t.kinds[kind].changed && !t.survives(kind, payload) {
				return "a part of the command " + t.from.Commands[kind].Name
			}
		}
	}
	return ""
}

// survives reports whether a command is the same once converted and converted back. One that
// does not decode has nothing to lose.
func (t *translator) survives(kind int, payload []byte) bool {
	old, now := t.from.Commands[kind].Type, t.to.Commands[t.kinds[kind].number].Type
	converted, err := now.Convert(old, payload)
	if err != nil {
		return true
	}
	back, err := old.Convert(now, converted)
	return err == nil && bytes.Equal(back, payload)
}
