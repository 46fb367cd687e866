// Package examples lists the example games. Each is a package below this one,
// written on the public API alone.
package examples

import (
	ambush "github.com/retick/retick/examples/ambush/look"
	arena "github.com/retick/retick/examples/arena/look"
	kickabout "github.com/retick/retick/examples/kickabout/look"
	"github.com/retick/retick/examples/meadow"
	"github.com/retick/retick/examples/mixed"
	"github.com/retick/retick/examples/pile"
	pong "github.com/retick/retick/examples/pong/look"
	"github.com/retick/retick/examples/pyramid"
	"github.com/retick/retick/examples/rollcall"
	"github.com/retick/retick/examples/swarm"
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/sim"
)

// Games returns every example game, arena first. The first four have a look.
func Games() []*sim.Game {
	return []*sim.Game{arena.Game, pong.Game, kickabout.Game, ambush.Game, tally.Game, rollcall.Game, swarm.Game, meadow.Game, pile.Game, pyramid.Game, mixed.Game}
}
