package inspect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// A peer is an account in brief.
type peer struct {
	Name   string        `json:"name"`
	Frame  int           `json:"frame"`
	Hash   *desync.Hash  `json:"hash"`
	Build  *desync.Build `json:"build"`
	State  bool          `json:"state"`
	Traced bool          `json:"traced"`
	Stray  *desync.Place `json:"stray"`

	// These are of its timeline.
	Ticks       int `json:"ticks"`
	Rollbacks   int `json:"rollbacks"`
	MaxRollback int `json:"max_rollback"`
	Stalled     int `json:"stalled_ticks"`
	Skipped     int `json:"skipped_ticks"`
}

func peerOf(a *desync.Account) peer {
	p := peer{Name: a.Name, Frame: a.Frame, Hash: known(a.Hash), State: a.State != nil, Traced: traced(a), Stray: bounded(a.Stray), Ticks: len(a.Timeline)}
	if a.Build != (desync.Build{}) {
		p.Build = &a.Build
	}
	for _, m := range a.Timeline {
		p.Rollbacks += one(m.Rollback > 0)
		p.MaxRollback = max(p.MaxRollback, m.Rollback)
		p.Stalled += one(m.Stalled)
		p.Skipped += one(m.Skipped)
	}
	return p
}

func one(is bool) int {
	if is {
		return 1
	}
	return 0
}

// bounded returns a place from a file with no more in its lists than can be read.
func bounded(place *desync.Place) *desync.Place {
	const maxCandidates = 64
	if place == nil {
		return nil
	}
	p := *place
	p.Values, p.Sides = p.Values[:min(len(p.Values), 2)], p.Sides[:min(len(p.Sides), 2)]
	if more := len(p.Candidates) - maxCandidates; more > 0 {
		p.Candidates = append(p.Candidates[:maxCandidates:maxCandidates], fmt.Sprintf("and %d more", more))
	}
	if p.Stray != nil {
		stray := *p.Stray
		stray.Stray = nil
		p.Stray = bounded(&stray)
	}
	return &p
}

const platformTrait = "platform"

// buildTraits are the things in which two builds can differ.
var buildTraits = []struct {
	name string
	of   func(*desync.Build) string
}{
	{platformTrait, platformOf},
	{"Go version", func(b *desync.Build) string { return b.Go }},
	{"program", func(b *desync.Build) string { return b.Program }},
	{"version", func(b *desync.Build) string { return b.Version }},
	{"revision", revisionOf},
	{"build tags", func(b *desync.Build) string { return b.Tags }},
}

func platformOf(b *desync.Build) string { return strings.TrimSpace(b.Platform + " " + b.Level) }

func revisionOf(b *desync.Build) string {
	if b.Modified {
		return b.Revision + " (modified)"
	}
	return b.Revision
}

func (f *findings) compareBuilds() {
	for _, trait := range buildTraits {
		var values, whose []string
		for _, p := range f.Peers {
			if p.Build != nil && !slices.Contains(values, trait.of(p.Build)) {
				values = append(values, trait.of(p.Build))
				whose = append(whose, fmt.Sprintf("%s has %s", p.Name, cmp.Or(clip(trait.of(p.Build)), "none")))
			}
		}
		if len(values) > 1 {
			f.BuildsDiffer = append(f.BuildsDiffer, trait.name)
			f.warn("The peers differ in %s: %s.", trait.name, listed(whose))
		}
	}
}

// study takes from a report its diagnosis, its peers, and the states of the two that differ.
func (f *findings) study(r *desync.Report) {
	f.report, f.Desync = r, bounded(r.Place)
	for i := range r.Accounts {
		p := peerOf(&r.Accounts[i])
		if f.Peers = append(f.Peers, p); p.Stray != nil && (r.Place == nil || r.Place.Stray == nil) {
			f.warn("At %s a write went round the engine: %s. %s", p.Name, clip(p.Stray.String()), p.Stray.Explanation)
		}
	}
	f.compareBuilds()

	a, b := opponents(r)
	if a == nil {
		return
	}
	f.opponents = [2]*desync.Account{a, b}
	p := &pair{
		frame: a.Frame, sides: []string{a.Name, b.Name}, images: [2]*snapshot.Image{heldState(a.State).fields(), heldState(b.State).fields()},
		before: heldState(r.Before).fields(), beforeFrame: r.BeforeFrame, focus: r.Place,
	}
	switch has, lacks := p.sides[p.lead()], p.sides[1-p.lead()]; {
	case p.images[p.lead()] == nil:
		f.note("The state of neither %s nor %s is at hand.", a.Name, b.Name)
		return
	case p.whole():
	case p.mend([2]desync.Hash{a.Hash, b.Hash}):
		f.note(mendedNote, lacks, p.frame, has)
	default:
		f.note("The state of %s is not at hand, and no small change to that of %s gives its hash.", lacks, has)
	}
	f.pair = p
}

const mendedNote = "Only the hash of %s is at hand for frame %d. The state of %s has that hash once it is changed as shown."

// opponents returns the accounts that the diagnosis is of, or nil.
func opponents(r *desync.Report) (a, b *desync.Account) {
	if r.Place == nil || len(r.Place.Sides) < 2 {
		return nil, nil
	}
	i, j := accountNamed(r, r.Place.Sides[0]), accountNamed(r, r.Place.Sides[1])
	if i < 0 || j < 0 || i == j {
		return nil, nil
	}
	return &r.Accounts[i], &r.Accounts[j]
}

func accountNamed(r *desync.Report, name string) int {
	return slices.IndexFunc(r.Accounts, func(a desync.Account) bool { return a.Name == name })
}

// combine returns all that two reports of one desync hold, diagnosed again. It returns
// nil if they are not that.
func combine(a, b *desync.Report) *desync.Report {
	if a == nil || b == nil || a.Place == nil || b.Place == nil ||
		a.Manifest.Compare(b.Manifest, "") != nil || a.Accounts[a.Author].Frame != b.Accounts[b.Author].Frame {
		return nil
	}
	r := *a
	r.Accounts = slices.Clone(a.Accounts)
	if r.Before == nil {
		r.Before, r.BeforeFrame = b.Before, b.BeforeFrame
	}
	for _, theirs := range b.Accounts {
		i := accountNamed(&r, theirs.Name)
		if i < 0 {
			r.Accounts = append(r.Accounts, theirs)
		} else if !complete(&r.Accounts[i], &theirs) {
			return nil
		}
	}
	for i := range r.Accounts {
		own := &r.Accounts[i]
		if j := slices.IndexFunc(r.Accounts, func(a desync.Account) bool { return a.Hash == own.Hash && a.State != nil }); j >= 0 {
			own.State = r.Accounts[j].State
		}
	}

	r.Diagnose(nil)
	// An author had the game to run the step again, so may have narrowed the candidates.
	for _, old := range []*desync.Place{a.Place, b.Place} {
		if old.Component == r.Place.Component && len(old.Candidates) > 0 && len(old.Candidates) < len(r.Place.Candidates) {
			r.Place.Candidates, r.Place.Explanation = old.Candidates, old.Explanation
		}
	}
	return &r
}

// complete gives an account what another copy of it has, and reports whether it is a copy.
func complete(a, other *desync.Account) bool {
	if a.Frame != other.Frame || a.Hash != other.Hash && a.Hash != 0 && other.Hash != 0 {
		return false
	}
	a.Hash, a.Build, a.Stray = cmp.Or(a.Hash, other.Hash), cmp.Or(a.Build, other.Build), cmp.Or(a.Stray, other.Stray)
	if a.State == nil {
		a.State = other.State
	}
	if !traced(a) && len(other.Systems) > 0 {
		a.Systems, a.Steps = other.Systems, other.Steps
	}
	if len(a.Timeline) < len(other.Timeline) {
		a.Timeline = other.Timeline
	}
	return true
}
