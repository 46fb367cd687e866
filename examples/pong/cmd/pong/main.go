// Command pong shows how a game gets retick's commands for its own.
package main

import (
	"github.com/retick/retick/examples/pong"
	_ "github.com/retick/retick/examples/pong/look" // for demo
	"github.com/retick/retick/harness"
)

func main() { harness.Main(pong.Game) }
