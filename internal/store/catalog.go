package store

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/packed"
	"github.com/retick/retick/snapshot"
)

// A Catalog lists the columns of a state. The zero value is empty and ready. It
// freezes when its first store is made, and may then be shared by goroutines.
type Catalog struct {
	columns []*Place

	freeze   sync.Once
	frozen   bool
	blank    *snapshot.Image
	entities int // the number of their column, or -1
	err      error
}

// A Place identifies a column of a catalog, whatever its type.
type Place struct {
	heading    snapshot.Heading
	catalog    *Catalog
	packer     *packed.Packer
	tag        uint32
	maxRows    int
	ofEntities bool
	number     int // set when the catalog freezes
}

// Name returns the name of the column.
func (p *Place) Name() string { return p.heading.Name }

// Rows returns which rows the column has in s.
func (p *Place) Rows(s *Store) *Rows {
	if s.catalog != p.catalog {
		panic(strayColumn{p})
	}
	return &s.columns[p.number]
}

// strayColumn is a type of its own so that panicking with it does not keep Rows
// from being inlined.
type strayColumn struct{ place *Place }

func (s strayColumn) Error() string {
	return s.place.Name() + " belongs to another game: declare it with the rules of this one"
}

// A Key opens a column of T in any store of its catalog.
type Key[T any] struct{ *Place }

// Declare adds a column of T to the catalog. T must be plain data.
func Declare[T any](c *Catalog, name string, role snapshot.Role) (Key[T], error) {
	layout, err := snapshot.LayoutOf[T]()
	if err != nil {
		return Key[T]{}, err
	}
	place, err := c.add(name, role, layout.Type(), reflect.TypeFor[T]())
	return Key[T]{place}, err
}

// add is not generic, since a program holds a copy of Declare for each of its types.
func (c *Catalog) add(name string, role snapshot.Role, typ *snapshot.Type, goType reflect.Type) (*Place, error) {
	if c.frozen {
		return nil, fmt.Errorf("%s is declared after the first state was made: declare it at package level", name)
	}
	heading := backstage.Of(snapshot.Heading{Name: name, Role: role, Type: typ})
	if err := heading.Validate(); err != nil {
		return nil, err
	}
	place := &Place{
		heading: heading.Heading, catalog: c, packer: packed.NewPacker(goType),
		tag: packed.ColumnTag(name), maxRows: heading.MaxRows(), ofEntities: heading.OfEntities(),
	}
	at, taken := slices.BinarySearchFunc(c.columns, name, func(p *Place, name string) int {
		return strings.Compare(p.Name(), name)
	})
	if taken {
		return nil, fmt.Errorf("%s is declared twice: give one of them another name", name)
	}
	c.columns = slices.Insert(c.columns, at, place)
	return place, nil
}

// Column opens the column in s.
func (k Key[T]) Column(s *Store) Column[T] { return Column[T]{k.Rows(s)} }

// Table opens the column in s as a table. It must have snapshot.RoleTable.
func (k Key[T]) Table(s *Store) Table[T] { return Table[T]{k.Column(s)} }

// seal numbers the columns, once.
func (c *Catalog) seal() error {
	c.freeze.Do(func() {
		c.frozen = true
		schema := snapshot.Schema{}
		for i, place := range c.columns {
			place.number = i
			schema = append(schema, place.heading)
		}
		c.entities = slices.IndexFunc(schema, func(h snapshot.Heading) bool { return h.Role == snapshot.RoleEntities })
		c.blank, c.err = backstage.Of(schema).Blank()
	})
	return c.err
}
