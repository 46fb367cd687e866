// Command war plays and tests the game with the commands of retick.
package main

import (
	"github.com/retick/retick/examples/war/look"
	"github.com/retick/retick/harness"
)

func main() { harness.Main(look.Game) }
