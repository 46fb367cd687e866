package snapshot

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/internal/wire"
)

// minSkip is the shortest stretch of equal bytes that it pays a delta to leave out.
const minSkip = 3

// AppendDelta appends how the image differs from a base of the same schema, for Patch.
func (im imageBackstage) AppendDelta(dst []byte, base *Image) []byte {
	var before []byte
	for c, heading := range im.schema {
		next := 0
		for old, b := range packed.Pairs(base.columns[c], im.columns[c]) {
			if old.Mask == b.Mask && bytes.Equal(old.Rows, b.Rows) {
				continue
			}
			dst = binary.AppendUvarint(wire.Numbers(dst, b.Number-next+1), old.Mask^b.Mask)
			before = old.AppendRows(before[:0], b.Mask, heading.Type.Size())
			dst, next = appendRuns(dst, before, b.Rows), b.Number+1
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
func (im imageBackstage) Patch(delta []byte) (*Image, error) {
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

func (p *patcher) column(heading Heading, base []packed.Block) (blocks []packed.Block) {
	size, limit := heading.Type.Size(), (heading.Role.maxRows()+packed.BlockRows-1)/packed.BlockRows
	for next := 0; ; {
		gap := p.UpTo(limit - next)
		if gap == 0 {
			return append(blocks, base...)
		}
		old := packed.Block{Number: next + gap - 1}
		for len(base) > 0 && base[0].Number < old.Number {
			blocks, base = append(blocks, base[0]), base[1:]
		}
		if len(base) > 0 && base[0].Number == old.Number {
			old, base = base[0], base[1:]
		}
		b := packed.Block{Number: old.Number, Mask: old.Mask ^ p.Varint()}
		length := bits.OnesCount64(b.Mask) * size
		if p.room -= length; !p.Require(p.room >= 0) {
			return nil
		}
		b.Rows = old.AppendRows(make([]byte, 0, length), b.Mask, size)
		if p.runs(b.Rows); b.Mask != 0 {
			blocks = append(blocks, b)
		}
		next = b.Number + 1
	}
}

func (p *patcher) runs(rows []byte) {
	for length := p.UpTo(len(rows)); length > 0; length = p.UpTo(len(rows)) {
		rows = rows[p.UpTo(len(rows)-length):]
		rows = rows[copy(rows, p.Take(length)):]
	}
}
