package inspect

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

const (
	outside        = "(outside any system)"
	maxWriters     = 400
	maxFieldsOfRow = 256
)

// A writer is one system in one step, with what it wrote on each side.
type writer struct {
	From    int
	System  string
	Rows    int
	Differs bool
	Lines   []line
	LeftOut int // rows that Lines lacks, in whole or in part
}

// Tally says how much the system wrote, and when.
func (w writer) Tally() string {
	return fmt.Sprintf("%s, in the step from frame %d to %d", count(w.Rows, "row", "rows"), w.From, w.From+1)
}

// writes are what the systems wrote in the steps that led to a desync.
type writes struct {
	Sides   []string
	Traced  [2]bool
	Writers []writer // those that wrote anything
	LeftOut int

	schema snapshot.Schema
	left   allowance
}

type rowKey struct {
	column string
	index  int
}

// A turn is one system's in one step.
type turn struct {
	from   int
	system string
}

type editedRows map[rowKey][2]*trace.Edit

// writesOf returns nil unless one of the accounts was traced.
func writesOf(schema snapshot.Schema, accounts [2]*desync.Account) *writes {
	w := &writes{schema: schema, left: allowance{differing: 1000, equal: 1000}}
	edits, order := map[turn]editedRows{}, map[string]int{outside: trace.Outside}
	for side, a := range accounts {
		if w.Sides, w.Traced[side] = append(w.Sides, a.Name), traced(a); !w.Traced[side] {
			continue
		}
		for _, s := range backstage.Of(a.Steps) {
			for i := range s.Edits {
				e, t := &s.Edits[i], turn{s.Frame, outside}
				if e.System != trace.Outside {
					t.system = a.Systems[e.System]
				}
				if order[t.system] = e.System; edits[t] == nil {
					edits[t] = editedRows{}
				}
				sides := edits[t][rowKey{e.Column, e.Index}]
				sides[side] = e
				edits[t][rowKey{e.Column, e.Index}] = sides
			}
		}
	}
	if w.Traced == [2]bool{} {
		return nil
	}
	turns := slices.SortedFunc(maps.Keys(edits), func(a, b turn) int {
		return cmp.Or(cmp.Compare(a.from, b.from), order[a.system]-order[b.system], cmp.Compare(a.system, b.system))
	})
	w.LeftOut = max(0, len(turns)-maxWriters)
	for _, t := range turns[w.LeftOut:] {
		w.Writers = append(w.Writers, w.writer(t, edits[t]))
	}
	return w
}

func traced(a *desync.Account) bool {
	for _, s := range backstage.Of(a.Steps) {
		if !s.Watched {
			return false
		}
	}
	return a.Steps.Len() > 0
}

func (w *writes) writer(t turn, rows editedRows) writer {
	out := writer{From: t.from, System: t.system, Rows: len(rows)}
	left := allowance{differing: 100, equal: 40}
	for _, key := range slices.SortedFunc(maps.Keys(rows), func(a, b rowKey) int {
		return cmp.Or(cmp.Compare(a.column, b.column), cmp.Compare(a.index, b.index))
	}) {
		a, b := rows[key][0], rows[key][1]
		alike := a != nil && b != nil && bytes.Equal(a.Before, b.Before) && bytes.Equal(a.After, b.After) && (a.After == nil) == (b.After == nil)
		if alike && min(left.equal, w.left.equal) == 0 {
			out.LeftOut++
			continue
		}
		lines, whole := w.linesOf(key, rows[key])
		for _, l := range lines {
			if out.Differs = out.Differs || l.Differs; left.take(l.Differs) && w.left.take(l.Differs) {
				out.Lines = append(out.Lines, l)
			} else {
				whole = false
			}
		}
		if !whole {
			out.LeftOut++
		}
	}
	return out
}

// linesOf returns a line for each field of a row that either side changed.
func (w *writes) linesOf(key rowKey, edits [2]*trace.Edit) (lines []line, whole bool) {
	heading, _ := headingIn(w.schema, key.column)
	places, whole := map[string]int{}, true
	for side, e := range edits {
		if e == nil {
			continue
		}
		n := 0
		for d := range backstage.Of(heading).Diff(key.index, e.Entity, e.Before, e.After) {
			if n++; n > maxFieldsOfRow {
				whole = false
				break
			}
			if _, ok := places[d.Field]; !ok {
				places[d.Field], lines = len(lines), append(lines, newLine(heading, key.index, e.Entity, d.Field))
			}
			if lines[places[d.Field]].Values[side] = d.A + " → " + d.B; e.Stray {
				lines[places[d.Field]].Values[side] += " (not opened for writing)"
			}
		}
	}
	for i := range lines {
		l := &lines[i]
		l.Differs = w.Traced == [2]bool{true, true} && l.Values[0] != l.Values[1] && heading.Role != snapshot.RoleCosmetic
		for side, value := range l.Values {
			if w.Traced[side] {
				l.Values[side] = cmp.Or(clip(value), "unchanged")
			}
		}
	}
	return lines, whole
}
