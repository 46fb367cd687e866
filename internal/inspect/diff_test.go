package inspect_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/inspect"
	"github.com/retick/retick/snapshot"
)

func TestLogsOfOnePlayAreTheSameWhateverTheyStore(t *testing.T) {
	c := diffed(t, run{}.play(t).log, run{keyframes: 7}.play(t).log, usual)
	assert.True(t, c.Same)
	says(t, c, "They are the same, from frame 0 to 20.")
}

func TestTheFirstInputThatDiffersIsFoundEvenIfNoHashShowsIt(t *testing.T) {
	log := run{}.play(t).log
	c := diffed(t, log, run{slipAt: 6}.play(t).log, usual)
	assert.False(t, c.Same)
	says(t, c, "The inputs first differ in the step from frame 6.", "in 1 step in all", "hashes the same", "seat 1 A {X: 0} B {X: -5}")
	assert.Equal(t, "[1]", jsonAt(t, c, "inputs.seats"))

	says(t, diffed(t, log, run{awayFrom: 3, awayTo: 5}.play(t).log, usual), "from frame 3 to 4, and in 2 steps", "B absent")
	says(t, diffed(t, log, run{text: "bye"}.play(t).log, usual), "from frame 19.", `B {X: 2} + chat {Text: "bye"}`)
}

func TestFieldsAreComparedAtTheNearestStateThatBothStore(t *testing.T) {
	good, bad := run{}.play(t).log, run{bugAt: 13}.play(t).log
	c := diffed(t, good, bad, usual)
	says(t, c, "The hashes first differ at frame 13, after the same inputs.", "agree up to frame 12",
		"1 field differs at frame 20", "It is 7 frames after the first mismatch", "both at 10 1#2 Pos.Y 0 56 0")
	assert.Equal(t, "13", jsonAt(t, c, "hashes.frame"))

	says(t, diffed(t, good, bad, at(10)), "first differ at frame 13", "no field differs at frame 10")
	_, err := inspect.Diff(open(t, "a", good), open(t, "b", bad), at(11))
	require.ErrorContains(t, err, "the frames that both files store are: 0, 10, 20")

	says(t, diffed(t, good, run{bugAt: 13, keyframes: -1}.play(t).log, usual), "No state from frame 13 on is stored by both")
}

func TestAHashShowsTheFieldIfOneSideStoresTheFirstMismatch(t *testing.T) {
	good, bad := run{}.play(t).log, run{bugAt: 13, recoverAt: 13}.play(t).log
	c := diffed(t, good, bad, usual)
	says(t, c, "1 field differs at frame 13", "Only the hash of A", "1#2 Pos.Y 0 7", "diff a b --frame 20")
	assert.Equal(t, "true", jsonAt(t, c, "differences.inferred"))
	says(t, diffed(t, bad, good, usual), "Only the hash of B", "1#2 Pos.Y 7 0")
}

func TestLogsThatStartAtDifferentFramesAreComparedWhereTheyOverlap(t *testing.T) {
	whole, joiner := run{}.play(t).log, run{from: 8}.play(t).log
	c := diffed(t, whole, joiner, usual)
	assert.True(t, c.Agree)
	assert.False(t, c.Same)
	says(t, c, "They agree from frame 8 to 20, but A holds frames 0 to 20, and B 8 to 20.")

	says(t, diffed(t, whole, run{from: 10, bugAt: 4}.play(t).log, usual), "already differ at frame 10", "1#2 Pos.Y 0 49")
	c = diffed(t, run{frames: 5}.play(t).log, joiner, usual)
	assert.False(t, c.Agree)
	says(t, c, "no frame in common")
}

func TestAllThatDiffersInTheManifestsIsListedAndFieldsAreMatchedByName(t *testing.T) {
	log := run{}.play(t).log
	c := diffed(t, log, run{later: true, seed: 9, bugAt: 20}.play(t).log, at(20))
	assert.JSONEq(t, `[{"what":"seed","values":["0","9"]}, {"what":"column Pos.X","values":["int32","int64"]},
		{"what":"column Pos.Y","values":["int32","int64"]}, {"what":"column Pos.Z","values":["absent","bool"]}]`, jsonAt(t, c, "manifest"))
	says(t, c, "The manifests differ.", "inputs the same", "fields are matched by name", "field A B 1#2 Pos.Y 0 7 sim.Clock.Rand")

	assert.JSONEq(t, `[{"what":"column Pos","values":["component, struct","absent"]}, {"what":"column Place","values":["absent","component, struct"]}]`,
		jsonAt(t, diffed(t, log, run{column: "Place"}.play(t).log, usual), "manifest"))
}

func TestTwoReportsOfOneDesyncAreCombinedAndDiagnosedAgain(t *testing.T) {
	whole := run{bugAll: true}.desynced(t)
	first, second := alone(whole, 0), alone(whole, 1)
	require.Empty(t, first.Place.System+first.Place.Field+second.Place.System+second.Place.Field, "neither can tell alone")

	c := diffed(t, encode(t, first), encode(t, second), usual)
	assert.False(t, c.Same)
	assert.Equal(t, whole.Place, c.Desync)
	says(t, c, "reports of one desync", "system drift", "3 fields differ at frame 20")

	assert.True(t, diffed(t, encode(t, whole), encode(t, whole), usual).Same)
	other := diffed(t, encode(t, whole), encode(t, run{}.desynced(t)), usual)
	assert.False(t, other.Combined, "seat 1 has another hash in each")
}

func TestFilesOfAnyTwoKindsAreCompared(t *testing.T) {
	good, bad := run{}.play(t), run{bugAt: 20, bugAll: true}.play(t)
	kinds := func(r record, author int) [][]byte {
		return [][]byte{r.log, r.state, encode(t, snapshot.Save{Manifest: r.manifest, State: r.state}), encode(t, alone(run{bugAll: true}.desynced(t), author))}
	}
	goods, bads := kinds(good, 0), kinds(bad, 1)
	for _, a := range goods {
		for i := range goods {
			assert.True(t, diffed(t, a, goods[i], usual).Same)
			c := diffed(t, a, bads[i], usual)
			assert.False(t, c.Same)
			says(t, c, "3 fields differ at frame 20", "2#3 Pos.Y 0 7")
		}
	}

	says(t, diffed(t, good.before, good.state, usual), "The states differ.", "A is of frame 19, and B of frame 20.", "0#1 Pos.X 37 39")
	own := func(state string) []byte {
		return encode(t, snapshot.Save{Manifest: good.manifest, State: []byte(state)})
	}
	assert.True(t, diffed(t, own("abc"), own("abc"), usual).Same)
	says(t, diffed(t, own("abc"), own("abd"), usual), "The states differ.", "first differ at byte 2")
}

func TestARowThatOneSideLacksIsShownWhole(t *testing.T) {
	says(t, diffed(t, run{}.play(t).state, run{walkers: 4}.play(t).state, usual), "3#4 Pos absent {X: 39, Y: 0}")
}
