package snapshot

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/internal/versions"
)

const (
	magic         = "\x89RTKSNP\n"
	formatVersion = versions.Snapshot

	maxSchemaBytes = 512 << 10
	checksumBytes  = 8
)

// MaxEncodedBytes is the size of the largest encoded state.
const MaxEncodedBytes = MaxStateBytes + 32<<20

// Encode returns the image as bytes, with its schema. Equal states give equal bytes, on every
// platform and whatever their histories.
func (im *Image) Encode() []byte {
	const framing = 16 // the most that precedes a schema, a column or a block
	size := len(magic) + framing + len(im.encoded) + checksumBytes
	for _, blocks := range im.columns {
		size += framing
		for _, b := range blocks {
			size += framing + len(b.Rows)
		}
	}

	out := append(make([]byte, 0, size), magic...)
	out = binary.LittleEndian.AppendUint16(out, formatVersion)
	out = binary.AppendUvarint(out, uint64(len(im.encoded)))
	out = append(out, im.encoded...)
	for _, blocks := range im.columns {
		out = binary.AppendUvarint(out, uint64(len(blocks)))
		for _, b := range blocks {
			out = binary.LittleEndian.AppendUint32(out, uint32(b.Number))
			out = binary.LittleEndian.AppendUint64(out, b.Mask)
			out = append(out, b.Rows...)
		}
	}
	return binary.LittleEndian.AppendUint64(out, xxhash.Sum64(out))
}
