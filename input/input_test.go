package input_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/retick/retick/input"
)

func TestAnInputIsBounded(t *testing.T) {
	_, err := input.Define(input.Options[[257]byte]{})
	require.ErrorContains(t, err, "257 bytes, and may have 256")
}

func TestAFullSeatKeepsItsCommands(t *testing.T) {
	var seat input.Seat
	require.NoError(t, seat.AddCommand(2, make([]byte, 60_000)))
	require.ErrorIs(t, seat.AddCommand(1, make([]byte, 6000)), input.ErrFull)
	require.NoError(t, seat.AddCommand(0, nil))
	seat.Commands = append(seat.Commands, 1, 0xff, 0x7f) // a length with nothing behind it

	var got [][2]int
	for kind, payload := range seat.EachCommand() {
		got = append(got, [2]int{kind, len(payload)})
	}
	assert.Equal(t, [][2]int{{2, 60_000}, {0, 0}}, got)
}
