package store

import (
	"math/bits"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/snapshot"
)

// Export returns a copy of the state in a slot.
func (s *Store) Export(slot int) *snapshot.Image {
	im := backstage.Of(s.catalog.blank).Blank()
	for i, saved := range s.slot(slot) {
		backstage.Of(im).Blocks()[i] = s.columns[i].export(saved)
	}
	return im
}

func (r *Rows) export(saved savedColumn) []packed.Block {
	var blocks []packed.Block
	size, stride := r.packer.Size, r.packer.Stride
	free := make([]byte, saved.count*size)
	for p, page := range saved.pages {
		if page == nil {
			continue
		}
		for b, mask := range page.mask {
			if mask == 0 {
				continue
			}
			out := packed.Block{Number: p*pageBlocks + b, Mask: mask, Rows: free[:bits.OnesCount64(mask)*size]}
			for i, data := range out.Each() {
				r.packer.Pack(data, page.rows[(b*blockRows+i)*stride:])
			}
			blocks, free = append(blocks, out), free[len(out.Rows):]
		}
	}
	return blocks
}

// Import puts an image in a slot, leaving the live state alone. If the image has
// another schema it returns snapshot.ErrMismatch, and the slot too is as it was. Like
// Save, it can return snapshot.ErrLimit.
func (s *Store) Import(slot int, im *snapshot.Image) error {
	if err := backstage.Of(s.Schema()).Compare(im.Schema(), "in the snapshot"); err != nil {
		return err
	}
	saved := s.openSlot(slot)
	for i := range s.columns {
		s.columns[i].adopt(&saved[i], backstage.Of(im).Blocks()[i])
	}
	return s.checkRetention()
}

func (r *Rows) adopt(to *savedColumn, blocks []packed.Block) {
	for _, page := range to.pages {
		r.release(page)
	}
	if len(blocks) > 0 {
		r.grow(blocks[len(blocks)-1].Number/pageBlocks + 1)
	}
	*to = savedColumn{pages: make([]*savedPage, len(r.base)), version: r.store.newVersion()}

	for len(blocks) > 0 {
		p := blocks[0].Number / pageBlocks
		var mask pageMask
		count := 0
		for ; count < len(blocks) && blocks[count].Number/pageBlocks == p; count++ {
			mask[blocks[count].Number%pageBlocks] = blocks[count].Mask
		}

		page := r.newSavedPage(&mask)
		clear(page.rows)
		for _, b := range blocks[:count] {
			for i, data := range b.Each() {
				r.packer.Unpack(page.rows[(b.Number%pageBlocks*blockRows+i)*r.packer.Stride:], data)
				to.count++
			}
		}
		to.pages[p], blocks = retain(page), blocks[count:]
	}
}
