package mutate

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheCopiesDifferAndAreTheSameOnEveryRun(t *testing.T) {
	seed := []byte("the quick brown fox")
	inputs := withCopies(200, [][]byte{seed})
	assert.Equal(t, inputs, withCopies(200, [][]byte{seed}))
	assert.Subset(t, inputs, Of(200, seed))
	assert.Greater(t, len(Of(200, seed)), 10)
	assert.Equal(t, "the quick brown fox", string(inputs[0]))
	assert.Greater(t, len(slices.Compact(slices.Sorted(slices.Values(withCopies(200, []string{string(seed)}))))), 180)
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
