package snapshot

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/retick/retick/internal/wire"
)

// minSkip is the shortest stretch of equal bytes that it pays a delta to leave out.
const minSkip = 3

// Blank returns an image of the same schema without any row. It is no state, but it is the
// base of a delta that holds a whole one.
func (im *Image) Blank() *Image {
	return &Image{im.schema, im.encoded, make([][]block, len(im.schema))}
}

// AppendDelta appends how the image differs from a base of the same schema, for Patch.
func (im *Image) AppendDelta(dst []byte, base *Image) []byte {
	var before []byte
	for c, heading := range im.schema {
		next := 0
		for old, b := range pairBlocks(base.columns[c], im.columns[c]) {
			if old.mask == b.mask && bytes.Equal(old.rows, b.rows) {
				continue
			}
			dst = binary.AppendUvarint(wire.Numbers(dst, b.number-next+1), old.mask^b.mask)
			before = old.appendRows(before[:0], b.mask, heading.Type.Size())
			dst, next = appendRuns(dst, before, b.rows), b.number+1
		}
		dst = append(dst, 0)
	}
	return dst
}

// appendRuns writes the length, the place and the bytes of each stretch that differs, and then 0.
func appendRuns(dst, before, after []byte) []byte {
	for start, written := 0, 0; start < len(after); start++ {
		if before[start] == after[start] {
			continue
		}
		end := start + 1
		for i := end; i < len(after) && i < end+minSkip; i++ {
			if before[i] != after[i] {
				end = i + 1
			}
		}
		dst = append(wire.Numbers(dst, end-start, start-written), after[start:end]...)
		start, written = end, end
	}
	return append(dst, 0)
}

// Patch returns the state of which a delta against this image was made, and checks it as Parse
// does. The two share memory. The error is ErrDamaged or ErrLimit.
func (im *Image) Patch(delta []byte) (*Image, error) {
	p := patcher{wire.Reader{Rest: delta}, MaxStateBytes}
	out := im.Blank()
	for c, heading := range im.schema {
		out.columns[c] = p.column(heading, im.columns[c])
	}
	if !p.Done() {
		return nil, damaged("the delta does not fit its base")
	}
	if err := out.check(); err != nil {
		return nil, err
	}
	return out, nil
}

// A patcher reads a delta. The zeros that it reads after a fault end every list.
type patcher struct {
	wire.Reader
	room int // bytes that it may still allocate
}

func (p *patcher) column(heading Heading, base []block) (blocks []block) {
	size, limit := heading.Type.Size(), (heading.Role.maxRows()+BlockRows-1)/BlockRows
	for next := 0; ; {
		gap := p.UpTo(limit - next)
		if gap == 0 {
			return append(blocks, base...)
		}
		old := block{number: next + gap - 1}
		for len(base) > 0 && base[0].number < old.number {
			blocks, base = append(blocks, base[0]), base[1:]
		}
		if len(base) > 0 && base[0].number == old.number {
			old, base = base[0], base[1:]
		}
		b := block{number: old.number, mask: old.mask ^ p.Varint()}
		length := bits.OnesCount64(b.mask) * size
		if p.room -= length; !p.Require(p.room >= 0) {
			return nil
		}
		b.rows = old.appendRows(make([]byte, 0, length), b.mask, size)
		if p.runs(b.rows); b.mask != 0 {
			blocks = append(blocks, b)
		}
		next = b.number + 1
	}
}

func (p *patcher) runs(rows []byte) {
	for length := p.UpTo(len(rows)); length > 0; length = p.UpTo(len(rows)) {
		rows = rows[p.UpTo(len(rows)-length):]
		rows = rows[copy(rows, p.Take(length)):]
	}
}

// appendRows appends the rows of a mask, with zeros for those that the block lacks.
func (b block) appendRows(dst []byte, mask uint64, size int) []byte {
	if mask == b.mask {
		return append(dst, b.rows...)
	}
	for ; mask != 0; mask &= mask - 1 {
		row, _ := b.row(bits.TrailingZeros64(mask))
		dst = slices.Grow(dst, size)[:len(dst)+size]
		room := dst[len(dst)-size:]
		clear(room[copy(room, row):])
	}
	return dst
}
