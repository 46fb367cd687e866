//go:build !retick_offline

package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/retick/retick/session/authority"
)

type roomList struct {
	OK      bool           `json:"ok"`
	Objects []listedObject `json:"objects"`
	Players []listedPlayer `json:"players"`
	Error   string         `json:"error,omitempty"`
}

type listedObject struct {
	ID     authority.ObjectID  `json:"id"`
	Prefab string              `json:"prefab"`
	Kind   string              `json:"kind"`
	Owner  *authority.PlayerID `json:"owner"` // null in a room without players
	Key    string              `json:"key,omitempty"`
	At     authority.Vec       `json:"position"`
}

type listedPlayer struct {
	ID        authority.PlayerID `json:"id"`
	Name      string             `json:"name"`
	Authority bool               `json:"authority"`
	Muted     bool               `json:"muted"`
}

func listRoom(c *authority.Client, failure error) roomList {
	l := roomList{OK: failure == nil, Objects: []listedObject{}, Players: []listedPlayer{}}
	if failure != nil {
		l.Error = failure.Error()
	}
	for o := range c.Objects() {
		listed := listedObject{ID: o.ID(), Prefab: o.Prefab(), Kind: o.Kind().String(), Key: o.Key(), At: o.Latest().Position}
		if o.Owner() != 0 {
			listed.Owner = new(o.Owner())
		}
		l.Objects = append(l.Objects, listed)
	}
	for p := range c.Players() {
		l.Players = append(l.Players, listedPlayer{p.ID(), p.Name(), p.ID() == c.Authority(), p.Muted()})
	}
	return l
}

func (l roomList) summarize(out io.Writer) {
	if !l.OK {
		fmt.Fprintf(out, "FAILED: %s\n", l.Error)
		return
	}
	names := map[authority.PlayerID]string{}
	for _, p := range l.Players {
		names[p.ID] = p.Name
		fmt.Fprintf(out, "player %v: %s%s%s\n", p.ID, p.Name, map[bool]string{true: ", the authority"}[p.Authority], map[bool]string{true: ", muted"}[p.Muted])
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	if len(l.Objects) > 0 {
		fmt.Fprintln(table, "id\tprefab\tkind\towner\tposition\tkey")
	}
	for _, o := range l.Objects {
		owner := "nobody"
		if o.Owner != nil {
			owner = names[*o.Owner]
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%.4g, %.4g, %.4g\t%s\n", o.ID, o.Prefab, o.Kind, owner, o.At.X, o.At.Y, o.At.Z, o.Key)
	}
	_ = table.Flush() // a failed write to the terminal has nowhere to be reported
	fmt.Fprintf(out, "ok: %d objects and %d players\n", len(l.Objects), len(l.Players))
}
