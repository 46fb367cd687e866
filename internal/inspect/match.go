package inspect

import (
	"fmt"
	"strconv"

	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/snapshot"
)

// A match is what a person wants to know of a manifest.
type match struct {
	Game          string  `json:"game"`
	Version       int     `json:"version"`
	Results       int     `json:"results"`
	TickRate      int     `json:"tick_rate"`
	Players       int     `json:"players"`
	Seed          uint64  `json:"seed"`
	Setup         *string `json:"setup"`
	Assets        []asset `json:"assets"`
	AssetsLeftOut int     `json:"assets_left_out,omitempty"`
}

type asset struct {
	Name     string      `json:"name"`
	Hash     desync.Hash `json:"hash"`
	Embedded bool        `json:"embedded"`
}

func (f *File) match(limit int) *match {
	if f.kind == kindSnapshot {
		return nil
	}
	m := f.manifest
	out := &match{Game: m.Game, Version: m.Version, Results: m.Results, TickRate: m.TickRate, Players: m.Players, Seed: m.Seed, Assets: []asset{}}
	if len(m.Setup.Data) > 0 {
		out.Setup = new(brief(m.Setup))
	}
	if f.log != nil {
		m = f.log.Manifest // which has the content of embedded assets
	}
	for _, a := range m.Assets[:min(len(m.Assets), limit)] {
		out.Assets = append(out.Assets, asset{a.Name, desync.Hash(a.Hash), a.Data != nil})
	}
	out.AssetsLeftOut = len(m.Assets) - len(out.Assets)
	return out
}

// A discrepancy is one thing in which two manifests differ.
type discrepancy struct {
	What   string    `json:"what"`
	Values [2]string `json:"values"`
}

// A term is one thing that a manifest says.
type term struct {
	what, value string
	within      string // the term that it is a part of, if any
}

type terms []term

func (t *terms) add(what, value string) { *t = append(*t, term{what: what, value: value}) }

// addType takes a struct apart, so that a new field is named and not the whole type.
func (t *terms) addType(what, within, prefix string, typ *snapshot.Type) {
	if typ == nil {
		return
	}
	if typ.Kind != snapshot.Struct {
		*t = append(*t, term{what, prefix + typ.String(), within})
		return
	}
	*t = append(*t, term{what, prefix + "struct", within})
	for _, field := range typ.Fields {
		t.addType(what+"."+field.Name, what, "", field.Type)
	}
}

func (t *terms) addValue(what string, v snapshot.Value) {
	if v.Type == nil {
		return
	}
	for path, leaf := range v.Leaves() {
		*t = append(*t, term{joinPath(what, path), leaf.String(), nowhere})
	}
}

// nowhere is no term's name. A term within it counts only if both manifests have it, as
// a value does: a field that one lacks is told of by its type.
const nowhere = "\x00"

func termsOf(m snapshot.Manifest, schemaOnly bool) (t terms) {
	if !schemaOnly {
		t.add("game", m.Game)
		t.add("version", strconv.Itoa(m.Version))
		t.add("results version", strconv.Itoa(m.Results))
		t.add("tick rate", strconv.Itoa(m.TickRate))
		t.add("players", strconv.Itoa(m.Players))
		t.add("seed", strconv.FormatUint(m.Seed, 10))
		t.addValue("setup", m.Setup)
		for _, a := range m.Assets {
			t.add("asset "+a.Name, desync.Hash(a.Hash).String())
		}
		t.addValue("neutral input", m.Input)
		t.addType("type of input", "", "", m.Input.Type)
		t.addType("type of setup", "", "", m.Setup.Type)
		t.addType("type of result", "", "", m.Result)
		for i, command := range m.Commands {
			t.addType("command "+command.Name, "", fmt.Sprintf("number %d, ", i), command.Type)
		}
	}
	for _, heading := range m.Schema {
		t.addType("column "+heading.Name, "", string(heading.Role)+", ", heading.Type)
	}
	return t
}

// compareManifests returns all that differs, where Manifest.Compare names the first thing.
func compareManifests(a, b *File) []discrepancy {
	schemaOnly := a.kind == kindSnapshot || b.kind == kindSnapshot
	manifests := [2]snapshot.Manifest{a.manifest, b.manifest}
	if schemaOnly {
		manifests = [2]snapshot.Manifest{a.schemaOnly(), b.schemaOnly()}
	}
	var lists [2]terms
	var values [2]map[string]string
	for side := range manifests {
		lists[side], values[side] = termsOf(manifests[side], schemaOnly), map[string]string{}
		for _, t := range lists[side] {
			values[side][t.what] = t.value
		}
	}

	found := []discrepancy{}
	for side, list := range lists {
		for _, t := range list {
			other, both := values[1-side][t.what]
			_, hasWhole := values[1-side][t.within]
			d := discrepancy{What: t.what}
			switch d.Values[side] = clip(t.value); {
			case both && side == 0 && other != t.value:
				d.Values[1] = clip(other)
			case !both && (t.within == "" || hasWhole):
				d.Values[1-side] = snapshot.Absent
			default:
				continue
			}
			found = append(found, d)
		}
	}
	if len(found) == 0 && manifests[0].Compare(manifests[1], "") != nil {
		found = append(found, discrepancy{"the order of fields or assets", [2]string{"one", "another"}})
	}
	return found
}

func (f *File) schemaOnly() snapshot.Manifest { return snapshot.Manifest{Schema: f.manifest.Schema} }

func sameType(a, b *snapshot.Type) bool { return a == b || a.String() == b.String() }
