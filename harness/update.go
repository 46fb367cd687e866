package harness

import (
	"bytes"
	"fmt"
	"io"

	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// An update is how a match went under its old rules, and goes under today's.
type update struct {
	Frame   *int      `json:"frame"` // the first whose hash has changed, or null if none has
	Hash    [2]Hash   `json:"hash"`  // of the last state
	Result  [2]string `json:"result"`
	EndedAt *int      `json:"ended_at"` // if the rules now end the match before the log does

	// LastState compares the fields that both versions have, if the old log stored that state.
	LastState *stateDiff `json:"last_state"`
}

// rerecord returns a log with the inputs of another, and today's hashes.
func rerecord(game *sim.Game, log *replay.Log) ([]byte, *update, error) {
	world, err := startOf(game, log)
	if err != nil {
		return nil, nil, err
	}
	var data bytes.Buffer
	writer, u := replay.NewWriter(&data, world, log.Options()), new(update)
	note := func(frame int, old uint64) {
		if u.Hash = [2]Hash{Hash(old), Hash(world.Hash(0))}; u.Frame == nil && old != 0 && u.Hash[0] != u.Hash[1] {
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
	err = writer.Close()
	return data.Bytes(), u, err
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
		if now, _, err = now.Reshape(schema, nil); err != nil {
			return nil
		}
	}
	if old, _, err = old.Reshape(now.Schema(), nil); err != nil {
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
		fmt.Fprintln(out, "  the last state is as it was, in every field that it had")
	} else if u.LastState != nil {
		fmt.Fprintf(out, "  in the last state, before and now:\n%s", u.LastState.lines())
	}
}
