package snapshot

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"

	"github.com/cespare/xxhash/v2"
)

const blockHeaderBytes = 4 + 8

var errShort = errors.New("it ends too soon")

// Parse reads an encoded state, and checks all of it. The image shares data's
// memory. The error is ErrForeign, ErrNewer, ErrDamaged or ErrLimit.
func Parse(data []byte) (*Image, error) {
	body, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, ErrForeign
	}
	if len(body) < 2+checksumBytes {
		return nil, damaged("the snapshot ends within its header")
	}
	if version := binary.LittleEndian.Uint16(body); version > formatVersion {
		return nil, fmt.Errorf("%w: snapshot format %d, and this build reads up to %d", ErrNewer, version, formatVersion)
	}
	end := len(data) - checksumBytes
	if xxhash.Sum64(data[:end]) != binary.LittleEndian.Uint64(data[end:]) {
		return nil, damaged("the snapshot does not match its checksum")
	}

	im := new(Image)
	body, err := im.parseSchema(body[2 : len(body)-checksumBytes])
	if err != nil {
		return nil, damaged("the snapshot's schema: %v", err)
	}
	for _, heading := range im.schema {
		var blocks []block
		if blocks, body, err = parseColumn(heading, body); err != nil {
			return nil, damaged("column %s: %v", heading.Name, err)
		}
		im.columns = append(im.columns, blocks)
	}
	if len(body) > 0 {
		return nil, damaged("%d bytes follow the last column", len(body))
	}
	if err := im.check(); err != nil {
		return nil, err
	}
	return im, nil
}

// check returns an error unless a store can hold the image.
func (im *Image) check() error {
	for c, heading := range im.schema {
		if err := checkColumn(heading, im.columns[c]); err != nil {
			return damaged("column %s: %v", heading.Name, err)
		}
	}
	if size := im.pageBytes(); size > MaxStateBytes {
		return fmt.Errorf("%w: the state takes %d MiB, and may take %d", ErrLimit, size>>20, MaxStateBytes>>20)
	}
	return im.checkOwners()
}

func (im *Image) parseSchema(data []byte) (rest []byte, err error) {
	size, data, ok := cutCount(data, 1)
	if !ok || size > maxSchemaBytes {
		return nil, errors.New("its length is out of range")
	}
	im.encoded = data[:size]
	if err := json.Unmarshal(im.encoded, &im.schema); err != nil {
		return nil, err
	}
	return data[size:], im.schema.validate()
}

func parseColumn(heading Heading, data []byte) (blocks []block, rest []byte, err error) {
	count, data, ok := cutCount(data, blockHeaderBytes)
	if !ok {
		return nil, nil, errShort
	}
	size := heading.Type.Size()
	var extent int64
	blocks = make([]block, count)
	for i := range blocks {
		if len(data) < blockHeaderBytes {
			return nil, nil, errShort
		}
		number, mask := int64(binary.LittleEndian.Uint32(data)), binary.LittleEndian.Uint64(data[4:])
		data = data[blockHeaderBytes:]
		if mask == 0 || number*BlockRows < extent {
			return nil, nil, fmt.Errorf("block %d is empty or out of order", number)
		}
		if extent = number*BlockRows + int64(bits.Len64(mask)); extent > int64(heading.Role.maxRows()) {
			return nil, nil, fmt.Errorf("row %d is out of range", extent-1)
		}
		length := bits.OnesCount64(mask) * size
		if len(data) < length {
			return nil, nil, errShort
		}
		blocks[i], data = block{int(number), mask, data[:length]}, data[length:]
	}
	return blocks, data, nil
}

func checkColumn(heading Heading, blocks []block) error {
	rows, extent, restricted := 0, 0, heading.Type.restricted()
	for _, b := range blocks {
		rows, extent = rows+bits.OnesCount64(b.mask), b.number*BlockRows+bits.Len64(b.mask)
		for unchecked := b.rows; restricted && len(unchecked) > 0; {
			var ok bool
			if unchecked, ok = heading.Type.cutValid(unchecked); !ok {
				return errOutOfRange
			}
		}
	}
	if !heading.ofEntities() && rows != extent || heading.Role == RoleResource && rows != 1 {
		return errors.New("a row is missing")
	}
	return nil
}

// checkOwners checks that entities have generations, and components entities.
func (im *Image) checkOwners() error {
	entities := im.schema.entities()
	for c, heading := range im.schema {
		for _, b := range im.columns[c] {
			if heading.Role.byEntity() && b.mask&^im.block(entities, b.number).mask != 0 {
				return damaged("column %s has a row for an entity that is not alive", heading.Name)
			}
			if c != entities {
				continue
			}
			for i, generation := range b.each() {
				if getUint(generation) == 0 {
					return damaged("entity %d has no generation", b.number*BlockRows+i)
				}
			}
		}
	}
	return nil
}

// pageBytes returns what the image would take in a store.
func (im *Image) pageBytes() int64 {
	var total int64
	for c, heading := range im.schema {
		size, last := int64(heading.pageRows()*heading.Type.Size()), -1
		for _, b := range im.columns[c] {
			if page := b.number / pageBlocks; page != last {
				total, last = total+size, page
			}
		}
	}
	return total
}

// Decode puts an encoded state in a slot, leaving the live state alone. Its
// errors are those of Parse and Import.
func (s *Store) Decode(slot int, data []byte) error {
	im, err := Parse(data)
	if err != nil {
		return err
	}
	return s.Import(slot, im)
}

// Import puts an image in a slot, leaving the live state alone. If the image has
// another schema it returns ErrMismatch, and the slot too is as it was. Like
// Save, it can return ErrLimit.
func (s *Store) Import(slot int, im *Image) error {
	if err := compareSchemas(s.Schema(), im.schema, "in the snapshot"); err != nil {
		return err
	}
	saved := s.openSlot(slot)
	for i := range s.columns {
		s.columns[i].adopt(&saved[i], im.columns[i])
	}
	return s.checkRetention()
}

func (r *Rows) adopt(to *savedColumn, blocks []block) {
	for _, page := range to.pages {
		r.release(page)
	}
	if len(blocks) > 0 {
		r.grow(blocks[len(blocks)-1].number/pageBlocks + 1)
	}
	*to = savedColumn{pages: make([]*savedPage, len(r.base)), version: r.store.newVersion()}

	for len(blocks) > 0 {
		p := blocks[0].number / pageBlocks
		var mask pageMask
		count := 0
		for ; count < len(blocks) && blocks[count].number/pageBlocks == p; count++ {
			mask[blocks[count].number%pageBlocks] = blocks[count].mask
		}

		page := r.newSavedPage(&mask)
		clear(page.rows)
		for _, b := range blocks[:count] {
			for i, packed := range b.each() {
				r.packer.unpack(page.rows[(b.number%pageBlocks*BlockRows+i)*r.packer.stride:], packed)
				to.count++
			}
		}
		to.pages[p], blocks = retain(page), blocks[count:]
	}
}
