package inspect

import (
	"bytes"
	"iter"
	"slices"

	"github.com/retick/retick/snapshot"
)

// maxNamedLeaves is how many leaves of a row are matched by name, where its type has changed.
const maxNamedLeaves = 1 << 16

// A trio is one row or field: on each of two sides, and in the state before them. A value
// without a type is absent.
type trio [3]snapshot.Value

const earlier = 2 // the place in a trio of the state before

// An alignedRow is the rows of one number in three states.
type alignedRow struct {
	index  int
	entity snapshot.ID
	values trio
}

func headingIn(schema snapshot.Schema, name string) (snapshot.Heading, bool) {
	if i := slices.IndexFunc(schema, func(h snapshot.Heading) bool { return h.Name == name }); i >= 0 {
		return schema[i], true
	}
	return snapshot.Heading{}, false
}

// A cursor walks the rows of one column.
type cursor struct {
	next func() (snapshot.Row, bool)
	row  snapshot.Row
	ok   bool
	typ  *snapshot.Type
}

// alignRows yields each row of a column that either side has. Values of the heading's
// type are given that very type, so that it need not be compared again.
func alignRows(heading snapshot.Heading, images [3]*snapshot.Image) iter.Seq[alignedRow] {
	return func(yield func(alignedRow) bool) {
		var cursors [3]cursor
		for i, image := range images {
			if image == nil {
				continue
			}
			next, stop := iter.Pull(image.Rows(heading.Name))
			defer stop()
			c := &cursors[i]
			c.next, c.typ = next, heading.Type
			if c.row, c.ok = next(); c.ok && !sameType(c.row.Value.Type, c.typ) {
				c.typ = c.row.Value.Type
			}
		}
		for a, b := &cursors[0], &cursors[1]; a.ok || b.ok; {
			lead := a
			if !a.ok || b.ok && b.row.Index < a.row.Index {
				lead = b
			}
			row := alignedRow{index: lead.row.Index, entity: lead.row.Entity}
			for i := range cursors {
				for c := &cursors[i]; c.ok && c.row.Index <= row.index; c.row, c.ok = c.next() {
					if c.row.Index == row.index {
						row.values[i] = snapshot.Value{Type: c.typ, Data: c.row.Value.Data}
					}
				}
			}
			if !yield(row) {
				return
			}
		}
	}
}

// leaves yields each leaf of the value on one side, with those of the same name in the others.
func (t trio) leaves(side int) iter.Seq2[string, trio] {
	return func(yield func(string, trio) bool) {
		var named [3]map[string]snapshot.Value
		for i, v := range t {
			if v.Type != nil && v.Type != t[side].Type {
				named[i] = leavesByName(v)
			}
		}
		offset := 0
		for path, leaf := range t[side].Leaves() {
			var out trio
			for i, v := range t {
				if v.Type == t[side].Type {
					out[i] = snapshot.Value{Type: leaf.Type, Data: v.Data[offset:][:len(leaf.Data)]}
				} else {
					out[i] = named[i][path]
				}
			}
			if offset += len(leaf.Data); !yield(path, out) {
				return
			}
		}
	}
}

func leavesByName(v snapshot.Value) map[string]snapshot.Value {
	named := map[string]snapshot.Value{}
	for path, leaf := range v.Leaves() {
		if named[path] = leaf; len(named) == maxNamedLeaves {
			break
		}
	}
	return named
}

// equal reports whether two leaves hold the same, even if one has been widened.
func equal(a, b snapshot.Value) bool {
	if a.Type.Kind == b.Type.Kind && len(a.Data) == len(b.Data) {
		return bytes.Equal(a.Data, b.Data)
	}
	return a.String() == b.String()
}
