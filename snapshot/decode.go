package snapshot

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/internal/packed"
)

const blockHeaderBytes = 4 + 8

var errShort = errors.New("it ends too soon")

// Parse reads an encoded state, and checks all of it. The image shares data's
// memory. The error is ErrForeign, ErrNewer, ErrDamaged or ErrLimit.
func Parse(data []byte) (*Image, error) {
	body, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return nil, errNotSnapshot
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
		var blocks []packed.Block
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

func parseColumn(heading Heading, data []byte) (blocks []packed.Block, rest []byte, err error) {
	count, data, ok := cutCount(data, blockHeaderBytes)
	if !ok {
		return nil, nil, errShort
	}
	size := heading.Type.Size()
	var extent int64
	blocks = make([]packed.Block, count)
	for i := range blocks {
		if len(data) < blockHeaderBytes {
			return nil, nil, errShort
		}
		number, mask := int64(binary.LittleEndian.Uint32(data)), binary.LittleEndian.Uint64(data[4:])
		data = data[blockHeaderBytes:]
		if mask == 0 || number*packed.BlockRows < extent {
			return nil, nil, fmt.Errorf("block %d is empty or out of order", number)
		}
		if extent = number*packed.BlockRows + int64(bits.Len64(mask)); extent > int64(heading.Role.maxRows()) {
			return nil, nil, fmt.Errorf("row %d is out of range", extent-1)
		}
		length := bits.OnesCount64(mask) * size
		if len(data) < length {
			return nil, nil, errShort
		}
		blocks[i], data = packed.Block{Number: int(number), Mask: mask, Rows: data[:length]}, data[length:]
	}
	return blocks, data, nil
}

func checkColumn(heading Heading, blocks []packed.Block) error {
	rows, extent, restricted := 0, 0, heading.Type.restricted()
	for _, b := range blocks {
		rows, extent = rows+bits.OnesCount64(b.Mask), b.Number*packed.BlockRows+bits.Len64(b.Mask)
		for unchecked := b.Rows; restricted && len(unchecked) > 0; {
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
			if heading.Role.byEntity() && b.Mask&^im.block(entities, b.Number).Mask != 0 {
				return damaged("column %s has a row for an entity that is not alive", heading.Name)
			}
			if c != entities {
				continue
			}
			for i, generation := range b.Each() {
				if packed.Uint(generation) == 0 {
					return damaged("entity %d has no generation", b.Number*packed.BlockRows+i)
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
			if page := b.Number * packed.BlockRows / packed.PageRows; page != last {
				total, last = total+size, page
			}
		}
	}
	return total
}
