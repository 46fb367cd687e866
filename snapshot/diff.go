package snapshot

import (
	"bytes"
	"fmt"
	"iter"
	"math/bits"

	"github.com/retick/retick/internal/packed"
)

// Absent stands in a Difference for a row that one of the states lacks.
const Absent = "absent"

// A Difference is one place where two states differ.
type Difference struct {
	Column Heading
	Index  int
	Entity ID     // null for a row of a resource or a table
	Field  string // empty if the whole row differs, as when one side lacks it
	A, B   string // the values, readable
}

// String returns the place and both values, as in "entity 3#7 Body.Pos.X: 1.5 and 2".
func (d Difference) String() string {
	place := joinPath(d.Column.Name, d.Field)
	switch {
	case d.Entity != ID{}:
		place = "entity " + d.Entity.String() + " " + place
	case d.Column.Role == RoleTable:
		place = joinPath(fmt.Sprintf("%s[%d]", d.Column.Name, d.Index), d.Field)
	}
	return place + ": " + d.A + " and " + d.B
}

// Diff yields the differences in the hashed part of two states, by column, then
// index, then field. It returns ErrMismatch if their schemas differ.
func Diff(a, b *Image) (iter.Seq[Difference], error) {
	if err := compareSchemas(a.schema, b.schema, "in the other state"); err != nil {
		return nil, err
	}
	return func(yield func(Difference) bool) {
		for c, heading := range a.schema {
			if heading.Role == RoleCosmetic {
				continue
			}
			for blockA, blockB := range packed.Pairs(a.columns[c], b.columns[c]) {
				if !diffBlock(a, b, heading, blockA, blockB, yield) {
					return
				}
			}
		}
	}, nil
}

func diffBlock(a, b *Image, heading Heading, blockA, blockB packed.Block, yield func(Difference) bool) bool {
	for m := blockA.Mask | blockB.Mask; m != 0; m &= m - 1 {
		i := bits.TrailingZeros64(m)
		rowA, inA := blockA.Row(i)
		rowB, inB := blockB.Row(i)
		if inA && inB && bytes.Equal(rowA, rowB) {
			continue
		}
		index, owner := blockA.Number*packed.BlockRows+i, a
		if !inA {
			owner = b
		}
		for d := range (headingBackstage{heading}).Diff(index, owner.owner(heading, index), rowA, rowB) {
			if !yield(d) {
				return false
			}
		}
	}
	return true
}

// Diff yields the differences between two packed rows of the column. One that is nil is absent.
func (h headingBackstage) Diff(index int, entity ID, a, b []byte) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		d := Difference{Column: h.Heading, Index: index, Entity: entity, A: Absent, B: Absent}
		valueA, valueB := Value{h.Type, a}, Value{h.Type, b}
		switch {
		case a == nil && b == nil:
		case a == nil:
			d.B = valueB.String()
			yield(d)
		case b == nil:
			d.A = valueA.String()
			yield(d)
		default:
			for field, leaves := range differingLeaves(valueA, valueB) {
				if d.Field, d.A, d.B = field, leaves[0].String(), leaves[1].String(); !yield(d) {
					return
				}
			}
		}
	}
}

// differingLeaves yields the leaves in which two values of one type differ.
func differingLeaves(a, b Value) iter.Seq2[string, [2]Value] {
	return func(yield func(string, [2]Value) bool) {
		rest := b.Data
		for path, leaf := range a.Leaves() {
			other := Value{leaf.Type, rest[:len(leaf.Data)]}
			rest = rest[len(leaf.Data):]
			if !bytes.Equal(leaf.Data, other.Data) && !yield(path, [2]Value{leaf, other}) {
				return
			}
		}
	}
}
