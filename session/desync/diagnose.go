package desync

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/store"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// An inquiry is two accounts that differ, and what has been made of them so far.
type inquiry struct {
	*Report
	Place
	a, b        *Account
	differences []snapshot.Difference // between their states; the first few thousand
}

const maxDifferences = 1 << 14

// Diagnose sets Place, from the two accounts that differ and have the most to show. It
// names a system only if the traces of both runs show it. If game is not nil, a step
// that was not traced is run again, to see which systems write the component.
func (r *Report) Diagnose(game *sim.Game) {
	q := inquiry{Report: r, Place: Place{Frame: r.Accounts[r.Author].Frame}}
	r.Place = &q.Place
	if q.a, q.b = r.opponents(); q.a == nil {
		q.Explanation = "No two peers gave hashes that differ, so nothing can be shown."
		return
	}
	q.Sides = []string{q.a.Name, q.b.Name}
	q.compareStates()
	switch {
	case q.a.Frame == 0:
		q.System, q.Explanation = "Start", "The first states differ, and the game's Start alone makes those."
	case q.a.watched() && q.b.watched() && len(q.a.Steps.list) == len(q.b.Steps.list) && len(q.a.Systems) == len(q.b.Systems):
		q.compareSteps()
	default:
		q.nameCandidates(game)
	}
}

func (r *Report) opponents() (a, b *Account) {
	evidence := func(a *Account) (n int) {
		if a.State != nil {
			n += 2
		}
		if a.watched() {
			n++
		}
		return n
	}
	for i := range r.Accounts {
		for j := i + 1; j < len(r.Accounts); j++ {
			one, other := &r.Accounts[i], &r.Accounts[j]
			differ := one.Hash != other.Hash && one.Hash != 0 && other.Hash != 0 && one.Frame == other.Frame
			if differ && (a == nil || evidence(one)+evidence(other) > evidence(a)+evidence(b)) {
				a, b = one, other
			}
		}
	}
	return a, b
}

// compareStates finds the fields that differ, by the hash alone if it must.
func (q *inquiry) compareStates() {
	a, b := q.a.image(), q.b.image()
	switch {
	case a == nil && b != nil:
		a = backstage.Of(b).Mend(uint64(q.a.Hash), imageOf(q.Before))
	case a != nil && b == nil:
		b = backstage.Of(a).Mend(uint64(q.b.Hash), imageOf(q.Before))
	}
	if a == nil || b == nil {
		return
	}
	differences, err := snapshot.Diff(a, b)
	if err != nil {
		return
	}
	for d := range differences {
		if q.differences = append(q.differences, d); len(q.differences) == maxDifferences {
			break
		}
	}
	if len(q.differences) > 0 {
		q.locate(q.differences[0])
	}
}

// compareSteps finds the first system whose edits differ. Later ones only spread that.
func (q *inquiry) compareSteps() {
	for i := range q.a.Steps.list {
		a, b := &q.a.Steps.list[i], &q.b.Steps.list[i]
		for system := trace.Outside; system < len(q.a.Systems); system++ {
			if d, ok := q.firstDispute(a.Edits, b.Edits, system); ok {
				q.blame(a, b, system, d)
				return
			}
		}
	}

	if stray := cmp.Or(q.a.Stray, q.b.Stray); stray != nil && stray.Component == q.Component {
		q.Candidates, q.Stray, q.Explanation = named(stray.System), stray, "No system differs in this step, but a stray write came before it."
		return
	}
	q.Explanation = "Every system did the same on both sides, so none of them made the difference. " +
		"A state was changed outside its step, as by a fault of memory or a tool."
}

// A dispute is one row, as a system found it and left it on each side.
type dispute struct {
	snapshot.Difference
	stray, differedBefore bool
}

func (q *inquiry) firstDispute(a, b []trace.Edit, system int) (first dispute, found bool) {
	type row struct {
		column string
		index  int
	}
	var rows []row
	edits := map[row]*[2]*trace.Edit{}
	for side, list := range [][]trace.Edit{a, b} {
		for i := range list {
			if e := &list[i]; e.System == system {
				if edits[row{e.Column, e.Index}] == nil {
					rows, edits[row{e.Column, e.Index}] = append(rows, row{e.Column, e.Index}), new([2]*trace.Edit)
				}
				edits[row{e.Column, e.Index}][side] = e
			}
		}
	}
	slices.SortFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.column, b.column), a.index-b.index) })

	for _, r := range rows {
		heading := headingOf(q.Manifest.Schema, r.column)
		sides := *edits[r]
		known := cmp.Or(sides[0], sides[1])
		for i := range sides {
			if sides[i] == nil { // it left the row alone
				sides[i] = &trace.Edit{Edit: store.Edit{Before: known.Before, After: known.Before}}
			}
		}
		for d := range backstage.Of(heading).Diff(r.index, known.Entity, sides[0].After, sides[1].After) {
			if heading.Role != snapshot.RoleCosmetic {
				return dispute{d, sides[0].Stray || sides[1].Stray, !bytes.Equal(sides[0].Before, sides[1].Before)}, true
			}
		}
	}
	return dispute{}, false
}

func (q *inquiry) blame(a, b *step, system int, d dispute) {
	q.Frame = a.Frame + 1
	if q.locate(d.Difference); system == trace.Outside {
		q.Explanation = explainStray("")
		return
	}
	name := q.a.Systems[system]
	switch stray := cmp.Or(q.a.Stray, q.b.Stray); {
	case a.Inputs != b.Inputs:
		q.Explanation = "The step's systems saw different inputs: check that the input's Validate and Serializer depend on their arguments alone."
	case d.stray:
		q.System, q.Explanation = name, explainStray(name)
	case stray != nil:
		q.Candidates = named(stray.System, name)
		q.Stray, q.Explanation = stray, fmt.Sprintf("The runs first differ in what %s wrote, but it may only have read a stray write, which no rollback takes back.", name)
	case d.differedBefore:
		q.Explanation = fmt.Sprintf("The row already differed when %s got it, and no system of this step had made it so.", name)
	default:
		q.accuse(originOf(a, b, system), name)
	}
}

// named returns some systems without the nameless and the repeated.
func named(systems ...string) []string {
	return slices.Compact(slices.DeleteFunc(systems, func(s string) bool { return s == "" }))
}
