package desync

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/internal/wire"
	"github.com/retick/retick/session"
	"github.com/retick/retick/snapshot"
)

const (
	maxAccounts  = session.MaxPlayers + session.MaxSpectators
	maxSystems   = 4096
	maxTextBytes = 4096
	maxUses      = 512 // in a step; following them back takes time
)

// check holds a report from outside to all that its readers rely on, and cleans its text.
func (r *Report) check() error {
	if len(r.Accounts) > maxAccounts || r.Author < 0 || r.Author >= len(r.Accounts) {
		return fmt.Errorf("it has %d accounts, and its author's is number %d", len(r.Accounts), r.Author)
	}
	if err := r.Place.check(); err != nil {
		return err
	}
	for i := range r.Accounts {
		a := &r.Accounts[i]
		a.clean()
		if err := cmp.Or(a.check(r.Manifest), a.Stray.check()); err != nil {
			return fmt.Errorf("the account of %s: %w", a.Name, err)
		}
	}
	return nil
}

func (a *Account) check(m snapshot.Manifest) error {
	if len(a.Seats) > m.Players || len(a.Systems) > maxSystems || len(a.Steps.list) > session.MaxSaveEvery || len(a.Timeline) > timelineTicks {
		return errors.New("a list is too long")
	}
	for _, moment := range a.Timeline {
		if len(moment.Arrived) != 0 && len(moment.Arrived) != m.Players {
			return fmt.Errorf("tick %d does not have %d seats", moment.Tick, m.Players)
		}
	}
	sizes := map[string]int{}
	for _, heading := range m.Schema {
		sizes[heading.Name] = heading.Type.Size()
	}
	for i, step := range a.Steps.list {
		if step.Frame != a.Frame-len(a.Steps.list)+i {
			return errors.New("its steps do not lead to its frame")
		}
		if len(step.Uses) > maxUses || slices.ContainsFunc(step.Uses, func(u trace.Use) bool { return u.System < 0 || u.System >= len(a.Systems) }) {
			return fmt.Errorf("the uses in step %d do not fit the game", step.Frame)
		}
		for _, e := range step.Edits {
			size, known := sizes[e.Column]
			fits := func(row []byte) bool { return row == nil || len(row) == size }
			if !known || !fits(e.Before) || !fits(e.After) || e.Index < 0 || e.System < trace.Outside || e.System >= len(a.Systems) {
				return fmt.Errorf("an edit in step %d does not fit the game", step.Frame)
			}
		}
	}
	return nil
}

func (a *Account) clean() {
	b := &a.Build
	clean(&a.Name, &b.Platform, &b.Level, &b.Go, &b.Program, &b.Version, &b.Revision, &b.Tags)
	cleanAll(a.Systems)
	for _, step := range a.Steps.list {
		for i := range step.Uses {
			clean(&step.Uses[i].Type)
		}
	}
}

func (p *Place) check() error {
	if p == nil {
		return nil
	}
	if len(p.Values) > 2 || len(p.Sides) > 2 || len(p.Candidates) > maxSystems || p.Stray != nil && p.Stray.Stray != nil {
		return errors.New("a diagnosis has too many parts")
	}
	clean(&p.System, &p.Entity, &p.Component, &p.Field, &p.Explanation)
	cleanAll(p.Values, p.Sides, p.Candidates)
	return p.Stray.check()
}

func cleanAll(lists ...[]string) {
	for _, list := range lists {
		for i := range list {
			clean(&list[i])
		}
	}
}

// clean makes text short, and safe to print on a terminal.
func clean(texts ...*string) {
	for _, text := range texts {
		*text = wire.Printable((*text)[:min(len(*text), maxTextBytes)])
	}
}
