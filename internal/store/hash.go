package store

import (
	"math/bits"
	"slices"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/snapshot"
)

// Hash returns the hash of the state in a slot. It is the sum, wrapping, of one
// term for each block that holds a row, cosmetic columns aside. Because it is a
// sum, pages and columns keep their parts of it, and only what changed is read.
func (s *Store) Hash(slot int) uint64 {
	var sum uint64
	saved := s.slot(slot)
	for i := range saved {
		column := &saved[i]
		if !column.hashed {
			column.sum, column.hashed = s.columns[i].hash(column.pages), true
		}
		sum += column.sum
	}
	return sum
}

func (r *Rows) hash(pages []*savedPage) uint64 {
	if r.heading.Role == snapshot.RoleCosmetic {
		return 0
	}
	var sum uint64
	for p, page := range pages {
		if page == nil {
			continue
		}
		if !page.hashed {
			page.sum, page.hashed = r.hashPage(p, page), true
		}
		sum += page.sum
	}
	return sum
}

func (r *Rows) hashPage(p int, page *savedPage) uint64 {
	var sum uint64
	for b, mask := range page.mask {
		if mask == 0 {
			continue
		}
		count := bits.Len64(mask)
		rows := page.rows[b*blockRows*r.packer.Stride:][:count*r.packer.Stride]
		if r.packer.Padded() {
			rows = r.packBlock(rows, count)
		}
		sum += packed.BlockTerm(r.tag, p*pageBlocks+b, mask, rows)
	}
	return sum
}

func (r *Rows) packBlock(memory []byte, count int) []byte {
	size, stride := r.packer.Size, r.packer.Stride
	data := slices.Grow(r.store.scratch[:0], count*size)[:count*size]
	for i := range count {
		r.packer.Pack(data[i*size:], memory[i*stride:])
	}
	r.store.scratch = data
	return data
}
