// Command app changes a global that a system of another package reads.
package main

import (
	"github.com/retick/retick/vet/testdata/calls"
	"github.com/retick/retick/vet/testdata/calls/deep"
)

func main() {
	deep.Level = 3
	println(calls.Game.Name())
}
