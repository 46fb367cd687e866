package desync

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// nameCandidates does what can be done without a trace of both runs.
func (q *inquiry) nameCandidates(game *sim.Game) {
	author := &q.Accounts[q.Author]
	witnesses := []*Account{q.a, q.b}
	if !q.a.watched() && !q.b.watched() && game != nil {
		witnesses = append(witnesses, q.rerun(game, author))
	}
	if i := slices.IndexFunc(witnesses, (*Account).watched); i >= 0 {
		q.locateEarliest(witnesses[i])
	}
	for _, a := range witnesses {
		for _, step := range a.Steps.list {
			for _, e := range step.Edits {
				if e.Column == q.Component && e.System != trace.Outside && !slices.Contains(q.Candidates, a.Systems[e.System]) {
					q.Candidates = append(q.Candidates, a.Systems[e.System])
				}
			}
		}
	}
	// Another may have written it on the other side alone.
	q.Explanation = "No system can be shown without a trace of both runs, so any could have made the difference."
	if len(q.Candidates) > 0 {
		q.Explanation += fmt.Sprintf(" Seen to change %s in that step: %s.", q.Component, strings.Join(q.Candidates, ", "))
	}
	for _, system := range author.Systems {
		if !slices.Contains(q.Candidates, system) {
			q.Candidates = append(q.Candidates, system)
		}
	}
}

// locateEarliest picks, of the fields that differ, the one that a run wrote first. The
// others may only follow from it.
func (q *inquiry) locateEarliest(a *Account) {
	type field struct {
		column, name string
		index        int
	}
	differing := map[field]snapshot.Difference{}
	for _, d := range q.differences {
		differing[field{d.Column.Name, d.Field, d.Index}] = d
	}
	for _, step := range a.Steps.list {
		for _, e := range step.Edits {
			heading := headingOf(q.Manifest.Schema, e.Column)
			for written := range backstage.Of(heading).Diff(e.Index, e.Entity, e.Before, e.After) {
				if d, ok := differing[field{e.Column, written.Field, e.Index}]; ok {
					q.locate(d)
					return
				}
			}
		}
	}
}

// rerun takes an account's steps again, traced, in a world of its own. It returns an
// empty account if it cannot.
func (q *inquiry) rerun(game *sim.Game, of *Account) (again *Account) {
	again = new(Account)
	defer func() { _ = recover() }() // a game that has desynced may do anything
	world, err := sim.NewWorld(game, sim.ConfigOf(q.Manifest))
	if err != nil || len(of.Steps.list) == 0 || of.Steps.list[0].Seats == nil || world.Decode(0, q.Before) != nil {
		return again
	}
	world.Load(0)
	backstage.Of(world).Trace(trace.Options{Budget: math.MaxInt})
	for _, step := range of.Steps.list {
		world.Advance(step.Seats)
	}
	if world.Save(0) == nil {
		*again = AccountOf("", world, of.Steps.list[0].Frame, of.Frame, 0)
	}
	return again
}
