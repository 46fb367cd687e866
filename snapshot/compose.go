package snapshot

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/retick/retick/internal/packed"
)

// Select returns a copy of the image with only the entities that keep accepts. Of the withheld
// columns it has no rows, or for a resource a row of zeros.
func (im imageBackstage) Select(keep func(ID) bool, withheld ...string) *Image {
	entities, out := im.schema.entities(), im.Blank()
	for _, b := range im.columns[entities] {
		kept := b.Mask
		for i, generation := range b.Each() {
			if !keep(ID{uint32(b.Number*packed.BlockRows + i), uint32(packed.Uint(generation))}) {
				kept &^= 1 << i
			}
		}
		out.add(entities, b, kept)
	}
	for c, heading := range im.schema {
		hidden := slices.Contains(withheld, heading.Name)
		for _, b := range im.columns[c] {
			switch {
			case c == entities || hidden && heading.Role != RoleResource:
			case hidden:
				out.add(c, packed.Block{}, b.Mask)
			case heading.ofEntities():
				out.add(c, b, b.Mask&out.block(entities, b.Number).Mask)
			default:
				out.add(c, b, b.Mask)
			}
		}
	}
	return out
}

// add appends to a column a copy of some rows of a block.
func (im *Image) add(column int, b packed.Block, mask uint64) {
	if mask != 0 {
		size := im.schema[column].Type.Size()
		rows := b.AppendRows(make([]byte, 0, bits.OnesCount64(mask)*size), mask, size)
		im.columns[column] = append(im.columns[column], packed.Block{Number: b.Number, Mask: mask, Rows: rows})
	}
}

// Merge returns the resources and tables of the image, and the entities of both top and bottom.
// Where those two have one index, top's entity stays. All three must have one schema.
func (im imageBackstage) Merge(top, bottom *Image) *Image {
	entities, out := im.schema.entities(), im.Blank()
	for c, heading := range im.schema {
		if !heading.ofEntities() {
			out.columns[c] = im.columns[c]
			continue
		}
		for over, under := range packed.Pairs(top.columns[c], bottom.columns[c]) {
			mask := over.Mask | under.Mask&^top.block(entities, over.Number).Mask
			if out.add(c, under, mask); over.Mask == 0 {
				continue
			}
			for i, row := range out.columns[c][len(out.columns[c])-1].Each() {
				above, _ := over.Row(i)
				copy(row, above)
			}
		}
	}
	return out
}

// Toward returns a copy of the image in which each fixed.Num of an entity has gone part of
// whole of the way to its value in a later state, if that has the entity.
func (im imageBackstage) Toward(later *Image, part, whole int) *Image {
	out := im.Select(func(ID) bool { return true })
	for c, heading := range out.schema {
		if !heading.Role.byEntity() {
			continue
		}
		nums := heading.Type.appendNums(nil, 0)
		for b, goal := range packed.Pairs(out.columns[c], later.columns[c]) {
			for both := b.Mask & goal.Mask; both != 0; both &= both - 1 {
				i := bits.TrailingZeros64(both)
				if index := b.Number*packed.BlockRows + i; im.owner(heading, index) != later.owner(heading, index) {
					continue
				}
				row, _ := b.Row(i)
				to, _ := goal.Row(i)
				for _, at := range nums {
					if way := numAt(to, at) - numAt(row, at); way != 0 {
						putNum(row, at, numAt(row, at)+way/int64(whole)*int64(part))
					}
				}
			}
		}
	}
	return out
}

// Near reports whether two images of one schema are alike in their hashed parts, but for values
// of fixed.Num that are no more than a tolerance apart. That is given as the bits of one.
func (im imageBackstage) Near(other *Image, tolerance int64) bool {
	var evened []byte
	for c, heading := range im.schema {
		if heading.Role == RoleCosmetic {
			continue
		}
		size := heading.Type.Size()
		for a, b := range packed.Pairs(im.columns[c], other.columns[c]) {
			if a.Mask != b.Mask {
				return false
			}
			if bytes.Equal(a.Rows, b.Rows) {
				continue
			}
			evened = append(evened[:0], a.Rows...)
			nums := heading.Type.appendNums(nil, 0)
			for start := 0; start < len(evened); start += size {
				for _, at := range nums {
					if x, y := numAt(evened, start+at), numAt(b.Rows, start+at); uint64(max(x, y)-min(x, y)) <= uint64(tolerance) {
						putNum(evened, start+at, y)
					}
				}
			}
			if !bytes.Equal(evened, b.Rows) {
				return false
			}
		}
	}
	return true
}

// appendNums appends the place of each fixed.Num in a packed value that starts at offset.
func (t *Type) appendNums(places []int, offset int) []int {
	switch {
	case t.Kind == Fixed:
		return append(places, offset)
	case t.Kind == Struct:
		for _, f := range t.Fields {
			places, offset = f.Type.appendNums(places, offset), offset+f.Type.Size()
		}
	case t.Elem != nil && t.Elem.has(Fixed):
		size, end := t.Elem.Size(), offset+t.Size()
		for at := end - t.Len*size; at < end; at += size {
			places = t.Elem.appendNums(places, at)
		}
	}
	return places
}

func numAt(data []byte, at int) int64 { return int64(binary.LittleEndian.Uint64(data[at:])) }

func putNum(data []byte, at int, raw int64) { binary.LittleEndian.PutUint64(data[at:], uint64(raw)) }
