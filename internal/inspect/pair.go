package inspect

import (
	"bytes"
	"iter"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// A pair is the states of one frame on two sides, of which at least one is at hand.
type pair struct {
	frame  int
	sides  []string // only one, for a state that is shown alone
	images [2]*snapshot.Image

	before      *snapshot.Image // the last state on which they agree, or nil
	beforeFrame int

	mended bool          // one state was worked out from the other and a hash
	focus  *desync.Place // a field that is shown however many others differ
}

// mend works out the state that is not at hand from its hash, if it is near enough to the other.
func (p *pair) mend(hashes [2]desync.Hash) bool {
	has := p.lead()
	p.images[1-has] = backstage.Of(p.images[has]).Mend(uint64(hashes[1-has]), p.before)
	p.mended = p.whole()
	return p.mended
}

func (p *pair) lead() int {
	if p.images[0] == nil {
		return 1
	}
	return 0
}

func (p *pair) whole() bool { return p.images[0] != nil && p.images[1] != nil }

// A line is one field, with its value on each side. What is not known is empty.
type line struct {
	Entity    string    `json:"entity,omitempty"`
	Component string    `json:"component"`
	Index     int       `json:"index"`
	Field     string    `json:"field"`
	Before    string    `json:"before,omitempty"`
	Values    [2]string `json:"values"`

	Row     string `json:"-"` // as rowName gives it
	Differs bool   `json:"-"`
	Focus   bool   `json:"-"`
}

func newLine(heading snapshot.Heading, index int, id snapshot.ID, field string) line {
	entity := entityName(id)
	return line{Entity: entity, Component: heading.Name, Index: index, Field: field, Row: rowName(heading.Role, index, entity)}
}

// Place returns the line's as in "3#7 Body.Pos.X", or "Trail[2].X".
func (l line) Place() string {
	if l.Entity != "" {
		return l.Entity + " " + joinPath(l.Component, l.Field)
	}
	return joinPath(l.Component+l.Row, l.Field)
}

// A section is what is shown of one column.
type section struct {
	Name      string `json:"name"`
	Rows      int    `json:"rows"`
	Differing int    `json:"differing_rows"`
	Fields    int    `json:"differing_fields"`

	Lines []line `json:"-"`
	// These count what Lines lacks.
	HiddenDifferences int `json:"-"`
	HiddenRows        int `json:"-"` // that are equal
	HiddenFields      int `json:"-"` // that are equal, in rows that are shown
}

// An allowance is how many lines may still be shown.
type allowance struct{ differing, equal int }

func (a *allowance) take(differs bool) bool {
	left := &a.equal
	if differs {
		left = &a.differing
	}
	if *left == 0 {
		return false
	}
	*left--
	return true
}

// sections compares the columns that both sides have, and keeps as many lines as are
// allowed in all and of each column.
func (p *pair) sections(total, each allowance) (sections []section) {
	for _, heading := range p.images[p.lead()].Schema() {
		if len(p.sides) > 1 && heading.Role == snapshot.RoleCosmetic {
			continue // it is not hashed, and may rightly differ
		}
		if p.whole() {
			if _, shared := headingIn(p.images[1].Schema(), heading.Name); !shared {
				continue
			}
		}
		granted := allowance{min(total.differing, each.differing), min(total.equal, each.equal)}
		t := tabulator{pair: p, heading: heading, left: granted, context: granted.equal, section: section{Name: heading.Name}}
		for row := range alignRows(heading, [3]*snapshot.Image{p.images[0], p.images[1], p.before}) {
			t.add(row)
		}
		total.differing -= granted.differing - t.left.differing
		total.equal = max(0, total.equal-(2*granted.equal-t.left.equal-t.context))
		sections = append(sections, t.section)
	}
	return sections
}

// A tabulator fills one section.
type tabulator struct {
	*pair
	section
	heading snapshot.Heading
	left    allowance
	context int // equal lines for the rows that differ, which earlier rows must not use up
}

func (t *tabulator) add(row alignedRow) {
	const maxEqualInRow = 64
	t.Rows++
	a, b := row.values[0], row.values[1]
	alike := !t.whole() || a.Type == b.Type && bytes.Equal(a.Data, b.Data)
	if alike && t.left.equal == 0 {
		t.HiddenRows++
		return
	}

	fields, equals := t.Fields, 0
	for path, values := range t.fieldsOf(row.values) {
		differs := t.whole() && (values[0].Type == nil || values[1].Type == nil || !equal(values[0], values[1]))
		switch {
		case differs:
			t.Fields++
			if focus := t.isFocus(row, path); t.left.take(true) || focus {
				t.show(row, path, values, true).Focus = focus
			} else {
				t.HiddenDifferences++
			}
		case equals < maxEqualInRow && t.takeEqual(alike):
			equals++
			t.show(row, path, values, false)
		default:
			t.HiddenFields++
		}
	}
	if t.Fields > fields {
		t.Differing++
	}
}

func (t *tabulator) takeEqual(alike bool) bool {
	if alike || t.context == 0 {
		return t.left.take(false)
	}
	t.context--
	return true
}

// fieldsOf yields the fields that both sides' types have, or else the row as a whole.
func (t *tabulator) fieldsOf(row trio) iter.Seq2[string, trio] {
	return func(yield func(string, trio) bool) {
		if t.whole() && (row[0].Type == nil || row[1].Type == nil) || len(row[t.lead()].Data) == 0 {
			yield("", row)
			return
		}
		for path, values := range row.leaves(t.lead()) {
			if (!t.whole() || values[1].Type != nil) && !yield(path, values) {
				return
			}
		}
	}
}

func (t *tabulator) isFocus(row alignedRow, path string) bool {
	if t.focus == nil || t.focus.Component != t.Name {
		return false
	}
	place := desync.PlaceOf(0, snapshot.Difference{Column: t.heading, Index: row.index, Entity: row.entity, Field: path})
	return place.Entity == t.focus.Entity && place.Field == t.focus.Field
}

func (t *tabulator) show(row alignedRow, path string, values trio, differs bool) *line {
	l := newLine(t.heading, row.index, row.entity, path)
	for side, image := range t.images {
		if image != nil {
			l.Values[side] = brief(values[side])
		}
	}
	if l.Differs = differs; t.before != nil {
		l.Before = brief(values[earlier])
	}
	t.Lines = append(t.Lines, l)
	return &t.Lines[len(t.Lines)-1]
}

// differences are the fields in which two states differ.
type differences struct {
	Frame       int       `json:"frame"`
	BeforeFrame *int      `json:"before_frame"`
	Sides       []string  `json:"sides"`
	Inferred    bool      `json:"inferred"` // from the hash of a side whose state is not at hand
	Total       int       `json:"total"`
	Columns     []section `json:"columns"` // those that differ
	Fields      []line    `json:"fields"`
}

// differences returns nil if there is nothing to compare.
func (p *pair) differences(limit int) *differences {
	if p == nil || !p.whole() {
		return nil
	}
	d := &differences{Frame: p.frame, Sides: p.sides, Inferred: p.mended, Columns: []section{}, Fields: []line{}}
	if p.before != nil {
		d.BeforeFrame = &p.beforeFrame
	}
	for _, s := range p.sections(allowance{differing: limit}, allowance{differing: limit}) {
		if s.Fields > 0 {
			d.Total, d.Columns, d.Fields = d.Total+s.Fields, append(d.Columns, s), append(d.Fields, s.Lines...)
		}
	}
	return d
}
