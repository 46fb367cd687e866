// This program tests, plays and replays the game. Run it with no arguments to see its commands.
package main

import (
	"github.com/retick/retick/harness"
	"github.com/retick/retick/internal/starter/project/look"
)

func main() { harness.Main(look.Game) }
