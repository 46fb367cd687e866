package sheet_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/input/replay"
	"github.com/retick/retick/internal/sheet"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

type (
	pad struct {
		Move int8
		Aim  fixed.Num
		Fire bool
	}
	say struct {
		Text string
		To   []uint8
	}
	options struct {
		Lives int32
		Speed fixed.Num
		Teams [2]uint8
	}
)

func valueOf[T any](v T) snapshot.Value {
	layout, err := snapshot.LayoutOf[T]()
	if err != nil {
		panic(err)
	}
	return layout.Value(v)
}

func matchOf[I any](neutral I) snapshot.Manifest {
	codec, err := snapshot.CodecOf[say]()
	if err != nil {
		panic(err)
	}
	return snapshot.Manifest{
		Game: "duel", TickRate: 60, Players: 2, Seed: 7, Input: valueOf(neutral), Setup: valueOf(options{Lives: 3}),
		Commands: []snapshot.Field{{Name: "Quit", Type: &snapshot.Type{Kind: snapshot.Struct}}, {Name: "Say", Type: codec.Type()}},
	}
}

// everything has a field of each kind, and names that the fixed columns have.
type everything struct {
	Frame  uint64
	Note   int64
	Aim    fixed.Vec
	Keys   [2]bool
	Name   sim.String[[6]byte]
	Picks  sim.List[int8, [2]int8]
	Target sim.Entity
	x, X   uint8
}

// A stateless is the source of a log that holds no state.
type stateless struct{ match snapshot.Manifest }

func (s stateless) Manifest() snapshot.Manifest { return s.match }
func (stateless) Encode(int) []byte             { return nil }

func export(t require.TestingT, match snapshot.Manifest, steps [][]input.Seat, options sheet.Options) string {
	var file bytes.Buffer
	writer := replay.NewWriter(&file, stateless{match}, replay.Options{Keyframes: replay.NoKeyframes})
	writer.Begin(0, 1, 0)
	for _, seats := range steps {
		writer.Record(seats, 1, 0)
	}
	writer.Finish(snapshot.Value{})
	require.NoError(t, writer.Close())
	log, err := replay.Open(bytes.NewReader(file.Bytes()), int64(file.Len()))
	require.NoError(t, err)
	data, _, err := sheet.Encode(log, options)
	require.NoError(t, err)
	return string(data)
}

// transcript reads a sheet of pads, and lists its match and each change of a seat.
func transcript(text string) (string, error) {
	match := matchOf(pad{})
	s, err := sheet.Read(strings.NewReader(text))
	if err != nil {
		return "", err
	}
	setup, err := s.Setup(match.Setup)
	if err != nil {
		return "", err
	}
	steps, err := s.Steps(match, min(s.Frames, 2000))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%q for %d, %d frames, %v\n", s.Game, s.Players, s.Frames, setup)
	if s.Seed != nil {
		fmt.Fprintf(&out, "seed %d\n", *s.Seed)
	}
	before := [2]string{match.Input.String(), match.Input.String()}
	for frame, seats := range steps {
		for i, seat := range seats {
			now := snapshot.Value{Type: match.Input.Type, Data: seat.Input}.String()
			if !seat.Present {
				now = "absent"
			}
			if now != before[i] {
				fmt.Fprintf(&out, "%d/%d %s\n", frame, i, now)
			}
			if before[i] = now; len(seat.Commands) > 0 {
				fmt.Fprintf(&out, "%d/%d %q\n", frame, i, seat.Commands)
			}
		}
	}
	return out.String(), nil
}

func mustTranscribe(t *testing.T, text string) string {
	t.Helper()
	got, err := transcript(text)
	require.NoError(t, err, text)
	return got
}
