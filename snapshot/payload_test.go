package snapshot_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/internal/mutate"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

type marchOrder struct {
	Leader hero
	Path   []fixed.Vec
	Shouts [2]string
	Squads [][]uint8
}

const marchText = `{Leader: {Alive: true, Pos: {X: 0, Y: 0}, Name: "Zoë", Bag: [-3], Foe: null}, ` +
	`Path: [{X: -1.25, Y: 0.1}], Shouts: ["go, \"now\"}", "\xff\n"], Squads: [[], [1, 255]]}`

func payloadOf[T any](t testing.TB, v T) (*snapshot.Type, []byte) {
	codec, err := snapshot.CodecOf[T]()
	require.NoError(t, err)
	return codec.Type(), codec.Append(nil, &v)
}

func marchPayload(t testing.TB) (*snapshot.Type, []byte) {
	order := marchOrder{
		Leader: hero{Alive: true},
		Path:   []fixed.Vec{{X: fixed.Must("-1.25"), Y: fixed.Must("0.1")}},
		Shouts: [2]string{`go, "now"}`, "\xff\n"},
		Squads: [][]uint8{nil, {1, 255}},
	}
	order.Leader.Name.Set("Zoë")
	order.Leader.Bag.Append(-3)
	return payloadOf(t, order)
}

func TestAPayloadPrintsAndParsesBack(t *testing.T) {
	typ, payload := marchPayload(t)
	text, err := typ.Format(payload)
	require.NoError(t, err)
	assert.Equal(t, marchText, text)
	parsed, err := typ.Parse(text)
	require.NoError(t, err)
	assert.Equal(t, payload, parsed)

	for size := range payload {
		_, err := typ.Format(payload[:size])
		require.ErrorIs(t, err, snapshot.ErrDamaged)
	}
	_, err = typ.Format(append(payload, 0))
	require.ErrorIs(t, err, snapshot.ErrDamaged)
}

func TestScanTakesFieldsAsPeopleTypeThem(t *testing.T) {
	typ, _ := marchPayload(t)
	payload, rest, err := typ.Scan(` { shouts:["a",] , LEADER : {foe: 12#3} } next`)
	require.NoError(t, err)
	assert.Equal(t, "next", rest)
	text, err := typ.Format(payload)
	require.NoError(t, err)
	assert.Equal(t, `{Leader: {Alive: false, Pos: {X: 0, Y: 0}, Name: "", Bag: [], Foe: 12#3}, Path: [], Shouts: ["a", ""], Squads: []}`, text)
}

func TestParseSaysWhatItWants(t *testing.T) {
	typ, _ := marchPayload(t)
	for text, want := range map[string]string{
		``:                                "the value wants {, and the text ends",
		`{} {}`:                           `"{}" follows the end`,
		`{Speed: 1}`:                      `there is no field "Speed" in {Leader`,
		`{Path: [], path: []}`:            "Path is given twice",
		`{Path []}`:                       "Path wants a colon",
		`{Squads: [[1 2]]}`:               `Squads[0] wants a comma or ] at "2]]}"`,
		`{Squads: [[], [256]]}`:           "Squads[1][0] wants a whole number from 0 to 255",
		`{Shouts: [go]}`:                  "Shouts[0] wants text in straight double quotes",
		`{Shouts: ["", "", ""]}`:          "Shouts has room for 2 elements, not 3",
		`{Leader: {Name: "Bartholomew"}}`: "Leader.Name has room for 8 bytes, not 11",
		`{Leader: {Foe: 7}}`:              "Leader.Foe wants an entity",
	} {
		_, err := typ.Parse(text)
		require.ErrorContains(t, err, want, text)
	}
}

func TestLittleInputCannotAskForMuchMemory(t *testing.T) {
	typ, _ := payloadOf(t, [][1 << 20]byte{})
	_, err := typ.Parse("[" + strings.Repeat("[],", 1<<20) + "]")
	require.ErrorIs(t, err, snapshot.ErrLimit)
	_, err = typ.Convert(payloadOf(t, make([][1]byte, 1<<16)))
	require.ErrorIs(t, err, snapshot.ErrLimit)

	wordy := &snapshot.Type{Kind: snapshot.Uint8}
	for range 30 {
		wordy = &snapshot.Type{Kind: snapshot.Struct, Fields: []snapshot.Field{{Name: strings.Repeat("n", 128), Type: wordy}}}
	}
	_, err = (&snapshot.Type{Kind: snapshot.Array, Len: 1 << 16, Elem: wordy}).Format(make([]byte, 1<<16))
	require.ErrorIs(t, err, snapshot.ErrLimit)
}

func TestConvertMatchesByName(t *testing.T) {
	type stop struct{ X, Gone int8 }
	type before struct {
		Gone  string
		Stops []stop
		Tag   string
		Picks [3]uint8
	}
	type after struct {
		Added []string
		Picks [2]int64
		Tag   sim.String[[4]byte]
		Stops []fixed.Vec
	}
	typ, _ := payloadOf(t, after{})
	payload, err := typ.Convert(payloadOf(t, before{"x", []stop{{-1, 2}, {3, 4}}, "abc", [3]uint8{5, 6, 7}}))
	require.NoError(t, err)
	text, err := typ.Format(payload)
	require.NoError(t, err)
	assert.Equal(t, `{Added: [], Picks: [5, 6], Tag: "abc", Stops: [{X: -1, Y: 0}, {X: 3, Y: 0}]}`, text)

	_, err = typ.Convert(payloadOf(t, before{Tag: "too long"}))
	require.ErrorContains(t, err, "Tag has room for 4 bytes, not 8")
	_, err = typ.Convert(payloadOf(t, struct{ Picks []uint8 }{[]uint8{1, 2, 3}}))
	require.ErrorContains(t, err, "Picks has room for 2 elements, not 3")
	_, err = typ.Convert(payloadOf(t, struct{ Picks [1]uint64 }{[1]uint64{1 << 63}}))
	require.ErrorContains(t, err, "Picks[0] wants a whole number")
	_, err = typ.Convert(payloadOf(t, struct{ Tag bool }{}))
	require.ErrorContains(t, err, "Tag was stored as bool and is now text[4]")
}

// Whatever parses is a payload that the game decodes, and whatever the game
// decodes prints as text that parses to the same value.
func FuzzCommandText(f *testing.F) {
	typ, payload := marchPayload(f)
	codec, err := snapshot.CodecOf[marchOrder]()
	require.NoError(f, err)
	mutate.Seed(f, 200, payload, []byte(marchText))
	f.Fuzz(func(t *testing.T, data []byte) {
		if parsed, err := typ.Parse(string(data)); err == nil {
			require.NoError(t, codec.Decode(new(marchOrder), parsed))
			data = parsed
		}
		text, err := typ.Format(data)
		require.Equal(t, codec.Decode(new(marchOrder), data) == nil, err == nil)
		if err != nil {
			return
		}
		parsed, err := typ.Parse(text)
		require.NoError(t, err)
		again, err := typ.Format(parsed)
		require.NoError(t, err)
		require.Equal(t, text, again)
	})
}
