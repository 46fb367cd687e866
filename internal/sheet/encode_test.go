package sheet_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"math"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/input"
	"github.com/retick/retick/internal/sheet"
	"github.com/retick/retick/snapshot"
)

func init() {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
}

func saying(t require.TestingT, seat input.Seat, text string) input.Seat {
	codec, err := snapshot.CodecOf[say]()
	require.NoError(t, err)
	require.NoError(t, seat.AddCommand(1, codec.Append(nil, &say{Text: text})))
	return seat
}

func playing[I any](in I) input.Seat { return input.Seat{Input: valueOf(in).Data, Present: true} }

func TestThereIsARowWhereSomethingChanges(t *testing.T) {
	match, idle, left := matchOf(pad{}), playing(pad{}), playing(pad{Move: -1, Aim: fixed.Must("-0.25")})
	match.Seed = math.MaxUint64
	steps := [][]input.Seat{
		{idle, idle}, {left, idle}, {left, idle}, {saying(t, left, "hi"), {}}, {playing(pad{Aim: fixed.FromRaw(1)}), {}},
	}
	assert.Equal(t, `game,duel
players,2
seed,'18446744073709551615
frames,5
setup.Lives,3
setup.Speed,0
setup.Teams,"[0, 0]"

frame,seat,present,Move,Aim,Fire,commands
0,0,true,0,0,false,
0,1,true,0,0,false,
1,0,true,-1,-0.25,false,
3,0,true,-1,-0.25,false,"Say{Text: ""hi"", To: []}"
3,1,false,,,,
4,0,true,0,'0.0000000002,false,
`, export(t, match, steps, sheet.Options{}))

	every := export(t, match, steps, sheet.Options{EveryFrame: true})
	assert.Equal(t, 9+10, strings.Count(every, "\n"))
	assertCarried(t, every, match, steps)
}

// assertCarried checks that a sheet gives back a match and its steps.
func assertCarried(t require.TestingT, text string, match snapshot.Manifest, want [][]input.Seat) {
	s, err := sheet.Read(strings.NewReader(text))
	require.NoError(t, err, text)
	require.Equal(t, sheet.Match{Game: match.Game, Players: 2, Seats: 2, Seed: &match.Seed, Frames: len(want)}, s.Match)
	setup, err := s.Setup(snapshot.Value{Type: match.Setup.Type, Data: make([]byte, len(match.Setup.Data))})
	require.NoError(t, err, text)
	require.Equal(t, match.Setup, setup)
	steps, err := s.Steps(match, s.Frames)
	require.NoError(t, err, text)
	for frame, seats := range steps {
		for i, seat := range seats {
			require.Equal(t, want[frame][i].Present, seat.Present, text)
			require.Equal(t, string(want[frame][i].Commands), string(seat.Commands), text)
			if seat.Present {
				require.Equal(t, string(want[frame][i].Input), string(seat.Input), text)
			}
		}
	}
}

var negativeNumber = regexp.MustCompile(`^-[\d.]+$`)

// assertNoFormula opens a sheet as spreadsheets do, which may be by the wrong separator.
func assertNoFormula(t require.TestingT, text string) {
	for _, separator := range ",;\t" {
		reader := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
		records, err := reader.ReadAll()
		require.NoError(t, err)
		for _, record := range records {
			for _, cell := range record {
				require.False(t, cell != "" && strings.ContainsAny(cell[:1], "=+-@\t\r") && !negativeNumber.MatchString(cell), "%q in %s", cell, text)
			}
		}
	}
}

func TestNamesAndTextStayText(t *testing.T) {
	for _, name := range []string{"=1+1", "+A1", "-A1", "@SUM(A1)", "a;=1", `a;"=1`, "'x", `"`, "#x", "a b", "007", "a,b"} {
		match := matchOf(everything{})
		match.Game, match.Commands[1].Name, match.Input.Type.Fields[2].Name, match.Setup.Type.Fields[0].Name = name, name, name, name
		match.Assets = []snapshot.Asset{{Name: name}}
		var in everything
		in.Name.Set(name[:min(len(name), 6)])
		steps := [][]input.Seat{{saying(t, playing(in), name), saying(t, playing(in), "\t\r\n"+name)}}

		text := export(t, match, steps, sheet.Options{})
		assert.NotContains(t, text, "raw(")
		assertNoFormula(t, text)
		assertCarried(t, text, match, steps)
	}
}

func TestAnyBytesSurviveExportAndImport(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		match := rapid.SampledFrom([]snapshot.Manifest{
			matchOf(everything{x: 1}), matchOf(pad{}), matchOf(fixed.Num{}), matchOf([2]int16{}), matchOf(struct{}{}),
		}).Draw(t, "match")
		match.Seed = rapid.Uint64().Draw(t, "seed")
		match.Setup = valueOf(options{Speed: fixed.FromRaw(rapid.Int64().Draw(t, "speed"))})
		size := len(match.Input.Data)
		seat := rapid.Custom(func(t *rapid.T) input.Seat {
			seat := input.Seat{Input: bytes.Clone(match.Input.Data), Present: true}
			switch rapid.IntRange(0, 4).Draw(t, "sort") {
			case 0:
				return input.Seat{}
			case 1:
				return saying(t, seat, rapid.String().Draw(t, "text"))
			case 2:
				seat.Commands = rapid.SliceOfN(rapid.Byte(), 0, 6).Draw(t, "commands")
			case 3:
				copy(seat.Input, rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "input"))
			}
			return seat
		})
		steps := rapid.SliceOfN(rapid.SliceOfN(seat, 2, 2), 1, 8).Draw(t, "steps")
		text := export(t, match, steps, sheet.Options{})
		assertNoFormula(t, text)
		assertCarried(t, text, match, steps)
	})
}
