package snapshot

import "math/bits"

const (
	// BlockRows is how many consecutive rows share a presence mask and a digest.
	// It is part of the hash and of the encoding.
	BlockRows = 64

	// PageRows is how many consecutive rows lie side by side in memory, and are
	// saved together. No stored format depends on it, but a game sees it as the
	// longest run.
	PageRows = 512

	pageBlocks = PageRows / BlockRows
)

// A pageMask has a bit for each row of a page, in one word for each block.
type pageMask [pageBlocks]uint64

func (m *pageMask) full() bool {
	return m[0]&m[1]&m[2]&m[3]&m[4]&m[5]&m[6]&m[7] == ^uint64(0)
}

// extent returns the number of rows up to the last one present.
func (m *pageMask) extent() int {
	for b := pageBlocks - 1; b >= 0; b-- {
		if m[b] != 0 {
			return b*BlockRows + bits.Len64(m[b])
		}
	}
	return 0
}
