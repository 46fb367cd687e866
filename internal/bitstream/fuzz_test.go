package bitstream

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/retick/retick/internal/mutate"
)

// FuzzReader reads by a program, and writes what it has read. Every number has one encoding, so
// that must give the same bytes.
func FuzzReader(f *testing.F) {
	w := NewWriter(nil)
	w.Bits(0xabcde, 20)
	w.Small(60_000, 2)
	w.Signed(-77, 3)
	w.Changes(make([]byte, 8), []byte{0, 1, 0, 0, 2, 3, 0, 4})
	w.Small(0, 0)
	for _, data := range mutate.Of(200, w.Finish()) {
		f.Add([]byte{20 << 2, 2<<2 | 1, 3<<2 | 2, 8<<2 | 3, 1}, data)
	}
	f.Fuzz(func(t *testing.T, program, data []byte) {
		r, w := NewReader(data), NewWriter([]byte{})
		for _, op := range program {
			switch n := uint(op >> 2); op & 3 {
			case 0:
				w.Bits(r.Bits(n%33), n%33)
			case 1:
				w.Small(r.Small(n%8), n%8)
			case 2:
				w.Signed(r.Signed(n%8), n%8)
			default:
				// A byte that is changed is the same in both, whatever its value.
				after, before, twin := make([]byte, n), bytes.Repeat([]byte{0xff}, int(n)), r
				if !r.Changes(after) || !twin.Changes(before) {
					return
				}
				for i := range before {
					before[i] ^= 0xff
				}
				w.Changes(before, after)
			}
		}
		if rest, ok := r.Finish(); ok {
			require.Equal(t, string(data), string(w.Finish())+string(rest))
		}
	})
}
