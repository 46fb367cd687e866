package snapshot

import "math/bits"

const (
	// BlockRows is how many consecutive rows share a presence mask and a digest.
	// It is part of the hash and of the encoding.
	BlockRows = 64

	// PageRows is how many consecutive rows lie side by side in memory, and are
	// saved together. No stored format depends on it.
	PageRows = 256

	pageBlocks = PageRows / BlockRows
)

// A Mask has a bit for each row of a page, in one word for each block.
type Mask [pageBlocks]uint64

// extent returns the number of rows up to the last one present.
func (m *Mask) extent() int {
	for b := pageBlocks - 1; b >= 0; b-- {
		if m[b] != 0 {
			return b*BlockRows + bits.Len64(m[b])
		}
	}
	return 0
}
