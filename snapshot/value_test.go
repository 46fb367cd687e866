package snapshot_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/fixed"
	"github.com/retick/retick/sim"
)

func TestSetFindsFieldsAsPeopleWriteThem(t *testing.T) {
	v := valueOf(t, hero{})
	for path, text := range map[string]string{"ALIVE": "true", "pos.x": "-1.25", "na_me": "Zoë", "bag[1]": "-300"} {
		require.NoError(t, v.Set(path, text))
	}
	assert.Equal(t, `{Alive: true, Pos: {X: -1.25, Y: 0}, Name: "Zoë", Bag: [0, -300], Foe: null}`, v.String())
}

func TestAValueAsJSON(t *testing.T) {
	v := valueOf(t, hero{})
	for path, text := range map[string]string{"pos.x": "-1.25", "name": "a\"\n", "bag[1]": "-300"} {
		require.NoError(t, v.Set(path, text))
	}
	assert.JSONEq(t, `{"Alive": false, "Pos": {"X": -1.25, "Y": 0}, "Name": "a\"\n", "Bag": [0, -300], "Foe": null}`, string(v.AppendJSON(nil)))
	v.Data[len(v.Data)-4] = 1
	assert.Regexp(t, `"Foe":"\d+#\d+"`, string(v.AppendJSON(nil)))
}

func TestSetSaysWhatItWants(t *testing.T) {
	v := valueOf(t, hero{})
	for _, c := range [][3]string{
		{"speed", "1", `there is no field "speed"; the fields are Alive, Pos.X, Pos.Y, Name, Bag[0]`},
		{"alive", "maybe", `Alive wants true or false, not "maybe"`},
		{"pos.y", "1,5", "Pos.Y wants a decimal number"},
		{"bag[0]", "40000", "Bag[0] wants a whole number from -32768 to 32767"},
		{"bag[3]", "1", `there is no field "bag[3]"`},
		{"name", "Bartholomew", "Name has room for 8 bytes"},
		{"foe", "1", "cannot be set from text"},
	} {
		require.ErrorContains(t, v.Set(c[0], c[1]), c[2])
	}
	assert.Equal(t, valueOf(t, hero{}).Data, v.Data, "a refusal changes nothing")
}

func TestCopyFromMatchesByName(t *testing.T) {
	type before struct {
		Gone  int8
		Lives int8
		Speed int16
		Picks [3]uint8
		Tag   sim.String[[4]byte]
		Bag   sim.List[int8, [4]int8]
	}
	type after struct {
		Bag   sim.List[int32, [2]int32]
		Tag   sim.String[[8]byte]
		Picks [2]uint8
		Speed fixed.Num
		Lives int64
		Added uint8
	}
	old := before{Gone: 1, Lives: -3, Speed: 12, Picks: [3]uint8{4, 5, 6}}
	old.Tag.Set("abc")
	old.Bag.Append(-9)

	now := valueOf(t, after{Added: 7})
	require.NoError(t, now.CopyFrom(valueOf(t, old)))
	assert.Equal(t, `{Bag: [-9], Tag: "abc", Picks: [4, 5], Speed: 12, Lives: -3, Added: 7}`, now.String())

	old.Bag.Append(1)
	old.Bag.Append(2)
	require.ErrorContains(t, now.CopyFrom(valueOf(t, old)), "Bag was stored with 3 elements and now has room for 2")
	require.ErrorContains(t, now.CopyFrom(valueOf(t, struct{ Added int16 }{300})), "Added wants a whole number from 0 to 255")
	require.ErrorContains(t, now.CopyFrom(valueOf(t, struct{ Picks bool }{})), "Picks was stored as bool and is now [2]uint8")
}
