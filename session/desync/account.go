package desync

import (
	"encoding/binary"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/internal/trace"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/snapshot"
)

// maxEdits is the most that an account holds, so that a report of every peer's still opens.
const maxEdits = 100_000

// An Account is one run's side of a desync. Of a peer that said nothing, it has only
// the name, the seats and the hash.
type Account struct {
	Name  string `json:"name"`            // as in "seat 1", or "linux/arm64"
	Seats []int  `json:"seats,omitempty"` // that the peer plays
	Build Build  `json:"build,omitzero"`

	Frame int    `json:"frame"`
	Hash  Hash   `json:"hash"` // of that frame's state, or 0 if the run did not get there
	State []byte `json:"-"`    // that state, encoded, if it is at hand

	Systems []string `json:"systems,omitempty"`
	Steps   Steps    `json:"steps,omitzero"`  // that led to it from the last state on which all agree
	Stray   *Place   `json:"stray,omitempty"` // the first write that went round the engine

	Timeline []session.Moment `json:"timeline,omitempty"` // the peer's last ticks
}

// A Build says what program ran, and where.
type Build struct {
	Platform string `json:"platform"` // as in "linux/amd64"
	Level    string `json:"level,omitempty"`
	Go       string `json:"go"`
	Program  string `json:"program,omitempty"` // the path of its main package
	Version  string `json:"version,omitempty"`
	Revision string `json:"revision,omitempty"`
	Modified bool   `json:"modified,omitempty"` // the source had changes that were not committed
	Tags     string `json:"tags,omitempty"`
}

// ThisBuild describes the running program.
func ThisBuild() Build {
	b := Build{Platform: runtime.GOOS + "/" + runtime.GOARCH, Go: runtime.Version()}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return b
	}
	b.Program, b.Version = info.Path, info.Main.Version
	for _, setting := range info.Settings {
		switch setting.Key {
		case "GOAMD64", "GOARM64", "GO386":
			b.Level = setting.Value
		case "vcs.revision":
			b.Revision = setting.Value
		case "vcs.modified":
			b.Modified = setting.Value == "true"
		case "-tags":
			b.Tags = setting.Value
		}
	}
	return b
}

// AccountOf returns a world's account of its steps from one frame to another, whose state
// is in a slot. The world needs a Witness, for the account to have the steps.
func AccountOf(name string, world *sim.World, from, frame, slot int) Account {
	a := Account{
		Name: name, Build: ThisBuild(), Frame: frame, Hash: Hash(world.Hash(slot)), State: world.Encode(slot),
		Systems: world.Game().SystemNames(), Stray: StrayOf(world),
	}
	for room := maxEdits; from < frame; from++ {
		noted := backstage.Of(world).Traced(from)
		if noted == nil {
			a.Steps.list = nil
			break
		}
		if room -= len(noted.Edits); room < 0 || len(noted.Uses) > maxUses {
			noted.Watched, noted.Edits, noted.Uses = false, nil, nil
		}
		given := binary.LittleEndian.AppendUint64(nil, noted.Played)
		for _, seat := range noted.Seats {
			if seat.Present {
				given = append(binary.AppendUvarint(append(given, seat.Input...), uint64(len(seat.Commands))), seat.Commands...)
			}
		}
		a.Steps.list = append(a.Steps.list, step{*noted, Hash(xxhash.Sum64(given))})
	}
	return a
}

// StrayOf returns the place of the first write that went round the engine in a world with a
// Witness, or nil. Its values are those before and after.
func StrayOf(world *sim.World) *Place {
	stray := backstage.Of(world).Stray()
	if stray == nil {
		return nil
	}
	p, systems := &Place{Frame: stray.Frame}, world.Game().SystemNames()
	if stray.Exact && stray.System != trace.Outside {
		p.System = systems[stray.System]
	}
	if stray.Asset == "" {
		heading := headingOf(world.Manifest().Schema, stray.Column)
		for d := range backstage.Of(heading).Diff(stray.Index, stray.Entity, stray.Before, stray.After) {
			p.locate(d)
			break
		}
		p.Sides, p.Explanation = []string{"before", "after"}, explainStray(p.System)
		return p
	}
	p.Component, p.Explanation = "asset "+stray.Asset, "An asset was changed, and no snapshot holds one: keep what changes in a resource or a table."
	if !stray.Exact {
		p.Candidates, p.Explanation = systems, p.Explanation+" It is large, so it may have been up to 60 frames earlier."
	}
	return p
}

func explainStray(system string) string {
	if system == "" {
		return "It was written between two steps, as by drawing code, a bot or World.Run. In a match only systems may write."
	}
	return fmt.Sprintf("%s wrote it without opening it for writing, so a snapshot may miss that: ask for Write in place of Read, and keep no pointer past a system.", system)
}

// headingOf takes the name of an edit's column, which its schema has.
func headingOf(schema snapshot.Schema, name string) snapshot.Heading {
	return schema[slices.IndexFunc(schema, func(h snapshot.Heading) bool { return h.Name == name })]
}

// watched reports whether the account has every edit of its steps.
func (a *Account) watched() bool {
	return len(a.Steps.list) > 0 && !slices.ContainsFunc(a.Steps.list, func(s step) bool { return !s.Watched })
}

// image returns the state, or nil if there is none.
func (a *Account) image() *snapshot.Image { return imageOf(a.State) }

func imageOf(state []byte) *snapshot.Image {
	image, _ := snapshot.Parse(state) // one that is damaged shows no more than none
	return image
}
