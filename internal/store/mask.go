package store

import (
	"math/bits"

	"github.com/retick/retick/internal/packed"
)

const (
	blockRows  = packed.BlockRows
	pageRows   = packed.PageRows
	pageBlocks = pageRows / blockRows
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
			return b*blockRows + bits.Len64(m[b])
		}
	}
	return 0
}
