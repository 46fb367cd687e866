package mutate

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCopiesDifferAndAreTheSameOnEveryRun(t *testing.T) {
	seed := []byte("the quick brown fox")
	inputs := Of(200, seed)
	assert.Equal(t, inputs, Of(200, seed))
	assert.Equal(t, "the quick brown fox", string(inputs[0]))
	assert.Greater(t, len(slices.Compact(slices.Sorted(slices.Values(Of(200, string(seed)))))), 180)
}

func TestATapWritesTheScriptThatWasPlayed(t *testing.T) {
	script := Join([]byte("\x00message"), []byte("\x07datagram, after three pauses"), []byte("\x02last"))
	player, calls := Play(script), 0
	tap := &Tap{Link: player}
	for ; !player.Done(); calls++ {
		tap.Receive()
	}
	assert.Equal(t, script, tap.Script())
	assert.Equal(t, 3+3+1, calls)
}
