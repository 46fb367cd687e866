// Command retick tests, plays, replays and times the example games, and runs the
// server on which peers find each other.
package main

import (
	"context"
	"os"

	"github.com/retick/retick/examples"
	"github.com/retick/retick/harness"
)

func main() {
	root := harness.Command("retick", examples.Games()...)
	root.AddCommand(serveCommand())
	os.Exit(harness.Execute(context.Background(), root))
}
