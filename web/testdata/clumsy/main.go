// Command clumsy is a game whose look panics.
package main

import (
	"github.com/retick/retick/examples/tally"
	"github.com/retick/retick/harness"
	"github.com/retick/retick/screen"
	"github.com/retick/retick/sim"
)

func main() {
	harness.Main(screen.Attach(tally.Game, func(*sim.World) screen.Look {
		return screen.Look{Draw: func(c *screen.Canvas) { c.Text(0, 0, 1, screen.White, c.Names[99]) }}
	}))
}
