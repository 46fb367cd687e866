package harness

import (
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// A translator turns a log's inputs and commands into today's, matching by name.
type translator struct {
	from, to snapshot.Manifest
	kinds    []int // today's, by the log's; -1 for a command that cannot be read
	seats    []input.Seat
}

func newTranslator(from snapshot.Manifest, world *sim.World) *translator {
	t := &translator{from: from, to: world.Manifest(), seats: world.Input().NewSeats(from.Players)}
	for _, old := range from.Commands {
		t.kinds = append(t.kinds, slices.IndexFunc(t.to.Commands, func(now snapshot.Field) bool {
			return now.Name == old.Name && now.Type.String() == old.Type.String()
		}))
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
			if kind >= len(t.kinds) {
				continue // no system saw it then either
			}
			if t.kinds[kind] < 0 {
				return nil, errors.New("command " + t.from.Commands[kind].Name + " is gone, or has other fields now")
			}
			if err := now.AddCommand(t.kinds[kind], payload); err != nil {
				return nil, err
			}
		}
	}
	return t.seats, nil
}
