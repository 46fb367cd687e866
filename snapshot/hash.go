package snapshot

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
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
	if r.heading.Role == RoleCosmetic {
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
		rows := page.rows[b*BlockRows*r.packer.stride:][:count*r.packer.stride]
		if r.packer.padded() {
			rows = r.packBlock(rows, count)
		}
		sum += blockTerm(r.tag, p*pageBlocks+b, mask, rows)
	}
	return sum
}

func (r *Rows) packBlock(memory []byte, count int) []byte {
	size, stride := r.packer.size, r.packer.stride
	packed := slices.Grow(r.store.scratch[:0], count*size)[:count*size]
	for i := range count {
		r.packer.pack(packed[i*size:], memory[i*stride:])
	}
	r.store.scratch = packed
	return packed
}

// columnTag stands for a column in the hash. It comes from the name, and not the
// number, so that adding a column changes no other column's terms.
func columnTag(name string) uint32 { return uint32(xxhash.Sum64String(name)) }

// blockTerm is what one block adds to the hash. rows are its packed rows up to
// the last one present, with absent rows zero.
func blockTerm(column uint32, block int, mask uint64, rows []byte) uint64 {
	var term [24]byte
	binary.LittleEndian.PutUint32(term[0:], column)
	binary.LittleEndian.PutUint32(term[4:], uint32(block))
	binary.LittleEndian.PutUint64(term[8:], mask)
	binary.LittleEndian.PutUint64(term[16:], xxhash.Sum64(rows))
	return xxhash.Sum64(term[:])
}
