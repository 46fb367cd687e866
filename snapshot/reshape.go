package snapshot

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/retick/retick/internal/packed"
)

// Reshape returns the image under another schema, matching columns and fields by name.
// What only the image has is dropped. What only the schema has is zero, unless defaults
// has a row for its column.
//
// A field that does not fit its new type is left so too. misfits has the first such of
// each column, by the column's name. The error is for a schema or a size out of bounds.
func (im imageBackstage) Reshape(to Schema, defaults map[string][]byte) (out *Image, misfits map[string]error, err error) {
	if out, err = (schemaBackstage{to}).Blank(); err != nil {
		return nil, nil, err
	}
	misfits = map[string]error{}
	sources := make([]int, len(to))
	for c, heading := range to {
		sources[c] = slices.IndexFunc(im.schema, func(h Heading) bool { return h.Name == heading.Name })
		if from := sources[c]; from >= 0 && !heading.Role.holdsRowsOf(im.schema[from].Role) {
			misfits[heading.Name] = fmt.Errorf("%s was stored as a %s and is now a %s", heading.Name, im.schema[from].Role, heading.Role)
			sources[c] = -1
		}
		if sources[c] >= 0 {
			out.columns[c] = slices.Clone(im.columns[sources[c]])
		} else if heading.Role == RoleResource {
			out.columns[c] = []packed.Block{{Mask: 1}}
		}
	}
	if size := out.pageBytes(); size > MaxStateBytes {
		return nil, nil, fmt.Errorf("%w: the state would take %d MiB, and may take %d", ErrLimit, size>>20, MaxStateBytes>>20)
	}

	for c, heading := range to {
		var stored *Type
		if sources[c] >= 0 {
			stored = im.schema[sources[c]].Type
		}
		for i := range out.columns[c] {
			err := reshapeBlock(&out.columns[c][i], stored, heading, defaults[heading.Name])
			if err != nil && misfits[heading.Name] == nil {
				misfits[heading.Name] = err
			}
		}
	}
	return out, misfits, nil
}

func (r Role) holdsRowsOf(other Role) bool { return r == other || r.byEntity() && other.byEntity() }

// reshapeBlock gives a block rows of another type. Its own are of type stored, or nil if it has none.
func reshapeBlock(b *packed.Block, stored *Type, to Heading, initial []byte) (misfit error) {
	old := *b
	b.Rows = make([]byte, bits.OnesCount64(b.Mask)*to.Type.Size())
	for i, row := range b.Each() {
		if copy(row, initial); stored == nil {
			continue
		}
		was, _ := old.Row(i)
		old := Value{stored, was}
		misfit = cmp.Or(misfit, Value{to.Type, row}.copyFrom(old, to.Name), old.checkTails(to.Type, to.Name))
	}
	return misfit
}

// checkTails fails on an array that another type shortens past an element that is not zero.
func (v Value) checkTails(to *Type, path string) (err error) {
	for name, field := range v.fields() {
		if i := slices.IndexFunc(to.Fields, func(f Field) bool { return f.Name == name }); i >= 0 {
			err = cmp.Or(err, field.checkTails(to.Fields[i].Type, joinPath(path, name)))
		}
	}
	for i, element := range v.elements() {
		switch {
		case err != nil || to.Kind != v.Type.Kind:
			return err
		case i < to.Len:
			err = element.checkTails(to.Elem, path+"[]")
		case slices.ContainsFunc(element.Data, func(b byte) bool { return b != 0 }):
			err = fmt.Errorf("%s was stored with %d elements and now has room for %d", path, v.Type.Len, to.Len)
		}
	}
	return err
}
