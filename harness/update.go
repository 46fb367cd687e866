package harness

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// An update is how a match went under its old rules, and goes under today's.
type update struct {
	Frame   *int           `json:"frame"` // the first whose hash has changed, or null if none has
	Hash    [2]desync.Hash `json:"hash"`  // of the last state
	Result  [2]string      `json:"result"`
	EndedAt *int           `json:"ended_at"` // if the rules now end the match before the log does

	// LastState compares the fields that both versions have, if the old log stored that state.
	LastState *stateDiff `json:"last_state"`
	Gone      []string   `json:"gone"` // the components and fields that only the old version has
}

// rerecord returns a log with the inputs of another, and today's hashes. Unless it may
// discard them, it fails on an input or a command with more than today's fields can hold.
func rerecord(game *sim.Game, log *replay.Log, discard bool) ([]byte, *update, error) {
	world, err := startOf(game, log)
	if err != nil {
		return nil, nil, err
	}
	var data bytes.Buffer
	writer, u := replay.NewWriter(&data, world, log.Options()), new(update)
	note := func(frame int, old uint64) {
		if u.Hash = [2]desync.Hash{desync.Hash(old), desync.Hash(world.Hash(0))}; u.Frame == nil && old != 0 && u.Hash[0] != u.Hash[1] {
			u.Frame = &frame
		}
		if u.EndedAt == nil && world.Ended() && frame < log.Last {
			u.EndedAt = &frame
		}
	}
	writer.Begin(log.First, world.Hash(0), 0)
	note(log.First, log.FirstHash)

	translator := newTranslator(log.Manifest, world)
	for step, err := range log.Steps(log.First) {
		if err != nil {
			return nil, nil, err
		}
		seats, err := translator.translate(step.Seats)
		if err != nil {
			return nil, nil, err
		}
		if lost := translator.loss(step.Seats); lost != "" && !discard {
			return nil, nil, fmt.Errorf("frame %d gives %s, which today's rules have no field for: "+
				"rename it with export and import, or give --discard", step.Frame, lost)
		}
		world.Advance(seats)
		if err := world.Save(0); err != nil {
			return nil, nil, err
		}
		writer.Record(seats, world.Hash(0), 0)
		note(step.Frame+1, step.Hash)
	}
	if log.Finished || world.Ended() {
		writer.Finish(world.Result())
	}
	u.Result, u.LastState = [2]string{log.Result.String(), world.Result().String()}, diffLastStates(log, world)
	u.Gone = missing("", fieldsOf(log.Manifest.Schema), fieldsOf(world.Manifest().Schema))
	err = writer.Close()
	return data.Bytes(), u, err
}

func fieldsOf(schema snapshot.Schema) (fields []snapshot.Field) {
	for _, heading := range schema {
		fields = append(fields, snapshot.Field{Name: heading.Name, Type: heading.Type})
	}
	return fields
}

// missing returns the paths of the old fields, and of those within them, that are no more.
func missing(prefix string, old, now []snapshot.Field) (paths []string) {
	for _, field := range old {
		i := slices.IndexFunc(now, func(f snapshot.Field) bool { return f.Name == field.Name })
		if i < 0 {
			paths = append(paths, prefix+field.Name)
			continue
		}
		was, is := field.Type, now[i].Type
		for was.Elem != nil && is.Elem != nil {
			was, is = was.Elem, is.Elem
		}
		paths = append(paths, missing(prefix+field.Name+".", was.Fields, is.Fields)...)
	}
	return paths
}

func diffLastStates(log *replay.Log, world *sim.World) *stateDiff {
	old, err := storedImage(log, log.Last)
	if err != nil {
		return nil
	}
	now, err := snapshot.Parse(world.Encode(0))
	if err != nil {
		return nil
	}
	// Through each other's schemas, both lose what only one has.
	for _, schema := range []snapshot.Schema{old.Schema(), now.Schema()} {
		if now, _, err = backstage.Of(now).Reshape(schema, nil); err != nil {
			return nil
		}
	}
	if old, _, err = backstage.Of(old).Reshape(now.Schema(), nil); err != nil {
		return nil
	}
	return diffStates(log.Last, old, now)
}

func (u *update) summarize(out io.Writer) {
	if u.Frame == nil {
		fmt.Fprintln(out, "  every hash is as it was")
		return
	}
	fmt.Fprintf(out, "  the hashes change from frame %d on; the last was %v\n", *u.Frame, u.Hash[0])
	switch {
	case u.Result[0] != u.Result[1]:
		fmt.Fprintf(out, "  the result CHANGES from %s to %s\n", u.Result[0], u.Result[1])
	case u.Result[0] != (snapshot.Value{}).String():
		fmt.Fprintf(out, "  the result is still %s\n", u.Result[0])
	}
	if u.EndedAt != nil {
		fmt.Fprintf(out, "  the match now ends at frame %d\n", *u.EndedAt)
	}
	if u.LastState != nil && u.LastState.Count == 0 {
		fmt.Fprintln(out, "  the last state is as it was, in every field that both have")
	} else if u.LastState != nil {
		fmt.Fprintf(out, "  in the last state, before and now:\n%s", u.LastState.lines())
	}
	if len(u.Gone) > 0 {
		fmt.Fprintf(out, "  gone, and so not compared: %s\n", strings.Join(u.Gone, ", "))
	}
}
