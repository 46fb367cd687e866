package snapshot

import (
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const (
	magic         = "\x89RTKSNP\n"
	formatVersion = 1

	maxSchemaBytes = 512 << 10
	checksumBytes  = 8
)

// MaxEncodedBytes is the size of the largest encoded state.
const MaxEncodedBytes = MaxStateBytes + 32<<20

// Encode returns the state in a slot as bytes, with its schema. Equal states
// give equal bytes, on every platform and whatever their histories.
func (s *Store) Encode(slot int) []byte { return s.Export(slot).Encode() }

// Export returns a copy of the state in a slot.
func (s *Store) Export(slot int) *Image {
	im := &Image{s.Schema(), s.catalog.encoded, make([][]block, len(s.columns))}
	for i, saved := range s.slot(slot) {
		im.columns[i] = s.columns[i].export(saved)
	}
	return im
}

func (r *Rows) export(saved savedColumn) []block {
	var blocks []block
	size, stride := r.packer.size, r.packer.stride
	free := make([]byte, saved.count*size)
	for p, page := range saved.pages {
		if page == nil {
			continue
		}
		for b, mask := range page.mask {
			if mask == 0 {
				continue
			}
			out := block{p*pageBlocks + b, mask, free[:bits.OnesCount64(mask)*size]}
			for i, packed := range out.each() {
				r.packer.pack(packed, page.rows[(b*BlockRows+i)*stride:])
			}
			blocks, free = append(blocks, out), free[len(out.rows):]
		}
	}
	return blocks
}

// Encode returns the image as bytes, as Store.Encode does.
func (im *Image) Encode() []byte {
	const framing = 16 // the most that precedes a schema, a column or a block
	size := len(magic) + framing + len(im.encoded) + checksumBytes
	for _, blocks := range im.columns {
		size += framing
		for _, b := range blocks {
			size += framing + len(b.rows)
		}
	}

	out := append(make([]byte, 0, size), magic...)
	out = binary.LittleEndian.AppendUint16(out, formatVersion)
	out = binary.AppendUvarint(out, uint64(len(im.encoded)))
	out = append(out, im.encoded...)
	for _, blocks := range im.columns {
		out = binary.AppendUvarint(out, uint64(len(blocks)))
		for _, b := range blocks {
			out = binary.LittleEndian.AppendUint32(out, uint32(b.number))
			out = binary.LittleEndian.AppendUint64(out, b.mask)
			out = append(out, b.rows...)
		}
	}
	return binary.LittleEndian.AppendUint64(out, xxhash.Sum64(out))
}
