package bitstream

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhatIsWrittenIsRead(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		width, order := rng.UintN(33), rng.UintN(4)
		raw, small, signed := rng.Uint32(), rng.IntN(65535)>>rng.UintN(16), (rng.IntN(65534)-32767)>>rng.UintN(16)

		w := NewWriter([]byte{0xaa})
		w.Bits(raw, width)
		w.Small(small, order)
		w.Bool(true)
		w.Signed(signed, order)
		length := w.Len()
		data := w.Finish()
		require.Len(t, data, (length+7)/8)

		r := NewReader(append(data[1:], 0x55))
		require.Equal(t, uint32(uint64(raw)&(1<<width-1)), r.Bits(width))
		require.Equal(t, small, r.Small(order))
		require.True(t, r.Bool())
		require.Equal(t, signed, r.Signed(order))
		rest, ok := r.Finish()
		require.True(t, ok)
		require.Equal(t, []byte{0x55}, rest)
	}
}

func TestBadBitsFail(t *testing.T) {
	short := NewReader([]byte{0xff})
	short.Bits(9)
	assert.True(t, short.Failed())

	endless := NewReader(make([]byte, 64))
	endless.Small(0)
	assert.True(t, endless.Failed())

	padded := NewReader([]byte{0x81})
	padded.Bits(1)
	_, ok := padded.Finish()
	assert.False(t, ok)
}
