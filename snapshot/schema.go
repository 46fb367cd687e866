package snapshot

import (
	"errors"
	"fmt"

	"github.com/retick/retick/internal/packed"
)

// Limits of a state. Bytes are counted in packed form, by whole pages.
const (
	MaxEntities   = 1 << 20
	MaxTableRows  = 1 << 24
	MaxRowBytes   = 64 << 10 // of a component or a table; a resource may have 16 MiB
	MaxStateBytes = 256 << 20

	maxColumns = 1024
)

// DefaultRetention is how many bytes the saved states of a world take at most, unless its
// config says otherwise.
const DefaultRetention = 1 << 30

// Role says what the rows of a column stand for.
type Role string

// The roles of a column.
const (
	// RoleEntities is the column of live entities, whose rows are their uint32
	// generations. A schema with components has exactly one.
	RoleEntities Role = "entities"
	// RoleComponent is a column with a row for some of the live entities.
	RoleComponent Role = "component"
	// RoleCosmetic is a component that is saved and restored, but not hashed.
	RoleCosmetic Role = "cosmetic"
	// RoleResource is a column with exactly one row.
	RoleResource Role = "resource"
	// RoleTable is a column whose rows run from 0 without a gap.
	RoleTable Role = "table"
)

// maxRows returns how many rows the role allows, or 0 if it is unknown.
func (r Role) maxRows() int {
	switch r {
	case RoleEntities, RoleComponent, RoleCosmetic:
		return MaxEntities
	case RoleTable:
		return MaxTableRows
	case RoleResource:
		return 1
	}
	return 0
}

func (r Role) byEntity() bool { return r == RoleComponent || r == RoleCosmetic }

// A Heading describes one column.
type Heading struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	Type *Type  `json:"type"`
}

// ofEntities reports whether a column's rows go when their entities do.
func (h Heading) ofEntities() bool { return h.Role == RoleEntities || h.Role.byEntity() }

func (h Heading) validate() error {
	if err := checkName(h.Name); err != nil {
		return err
	}
	if err := h.Type.validatePlain(); err != nil {
		return fmt.Errorf("%s has %w", h.Name, err)
	}
	switch {
	case h.Role.maxRows() == 0:
		return fmt.Errorf("%s has the unknown role %q", h.Name, h.Role)
	case h.Role == RoleEntities && h.Type.Kind != Uint32:
		return fmt.Errorf("%s lists entities, so its rows must be uint32 generations", h.Name)
	case h.Role != RoleResource && h.Type.Size() > MaxRowBytes:
		return fmt.Errorf("%s has %d bytes a row, and the limit is %d: use a table of smaller rows", h.Name, h.Type.Size(), MaxRowBytes)
	}
	return nil
}

// pageRows returns how many rows one page of the column has room for.
func (h Heading) pageRows() int { return min(packed.PageRows, h.Role.maxRows()) }

// A Schema describes the columns of a state, in the order of their names.
type Schema []Heading

func (s Schema) validate() error {
	if len(s) > maxColumns {
		return fmt.Errorf("%d columns, and the limit is %d", len(s), maxColumns)
	}
	entities := s.entities()
	for i, h := range s {
		if err := h.validate(); err != nil {
			return err
		}
		switch {
		case i > 0 && s[i-1].Name >= h.Name:
			return fmt.Errorf("column %s is repeated or out of order", h.Name)
		case h.Role.byEntity() && entities < 0, h.Role == RoleEntities && i != entities:
			return errors.New("components need exactly one column of entities")
		}
	}
	return nil
}

// entities returns the number of the column of entities, or -1.
func (s Schema) entities() int {
	for i, h := range s {
		if h.Role == RoleEntities {
			return i
		}
	}
	return -1
}
