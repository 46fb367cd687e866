package web

import (
	"fmt"
	"slices"
	"strings"
	"syscall/js"

	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

// Main offers the games to the page that loaded the program, and never returns. The first is
// the default.
func Main(games ...*sim.Game) {
	if len(games) == 0 {
		panic("web: there is no game: pass at least one")
	}
	js.Global().Call("retickStarted", expose(methods{
		"games":  engine(games).describe,
		"join":   engine(games).join,
		"rooms":  engine(games).rooms,
		"replay": engine(games).replay,
	}))
	select {}
}

// An engine is the games of the program. Each of its methods is called by retick.js.
type engine []*sim.Game

func (e engine) describe([]js.Value) (js.Value, error) {
	type description struct {
		Name       string `json:"name"`
		Version    int    `json:"version"`
		MinPlayers int    `json:"minPlayers"`
		MaxPlayers int    `json:"maxPlayers"`
		HasLook    bool   `json:"hasLook"`
	}
	var all []description
	for _, game := range e {
		least, most := game.Players()
		all = append(all, description{game.Name(), game.Version(), least, most, screen.HasLook(game)})
	}
	return toJSON(all)
}

// find returns the named game, or the first if name is empty.
func (e engine) find(name string) (*sim.Game, error) {
	i := slices.IndexFunc(e, func(g *sim.Game) bool { return name == "" || strings.EqualFold(g.Name(), name) })
	if i < 0 {
		var names []string
		for _, game := range e {
			names = append(names, game.Name())
		}
		return nil, fmt.Errorf("there is no game %.64q here, only %s", name, strings.Join(names, ", "))
	}
	return e[i], nil
}
