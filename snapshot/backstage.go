package snapshot

import (
	"encoding/json"
	"fmt"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/packed"
)

type (
	imageBackstage   struct{ *Image }
	schemaBackstage  struct{ Schema }
	headingBackstage struct{ Heading }
)

// Backstage is for retick's own packages.
func (im *Image) Backstage(backstage.Pass) imageBackstage { return imageBackstage{im} }

// Backstage is for retick's own packages.
func (s Schema) Backstage(backstage.Pass) schemaBackstage { return schemaBackstage{s} }

// Backstage is for retick's own packages.
func (h Heading) Backstage(backstage.Pass) headingBackstage { return headingBackstage{h} }

// Blocks returns those of each column, in place.
func (im imageBackstage) Blocks() [][]packed.Block { return im.columns }

// Blank returns an image of the same schema without any row. It is no state, but it is the
// base of a delta that holds a whole one.
func (im imageBackstage) Blank() *Image {
	return &Image{im.schema, im.encoded, make([][]packed.Block, len(im.schema))}
}

// Blank returns an image without any row, or says what is wrong with the schema.
func (s schemaBackstage) Blank() (*Image, error) {
	if err := s.validate(); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(s.Schema)
	if len(encoded) > maxSchemaBytes {
		return nil, fmt.Errorf("%w: the schema takes %d bytes, and may take %d", ErrLimit, len(encoded), maxSchemaBytes)
	}
	return &Image{s.Schema, encoded, make([][]packed.Block, len(s.Schema))}, err
}

// Compare is as for a Manifest.
func (s schemaBackstage) Compare(other Schema, where string) error {
	return compareSchemas(s.Schema, other, where)
}

// Validate says what is wrong with a column, whatever the others are.
func (h headingBackstage) Validate() error { return h.validate() }

// MaxRows returns how many rows the column may have.
func (h headingBackstage) MaxRows() int { return h.Role.maxRows() }

// OfEntities reports whether its rows go when their entities do.
func (h headingBackstage) OfEntities() bool { return h.ofEntities() }
