package desync_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/session/desync"
	"github.com/retick/retick/sim"
)

// Each of two peers has its own idea of a bonus, which is paid in the step from frame 10.
func Example() {
	type Purse struct{ Coins int32 }
	rules := sim.NewRules("bank", 1)
	purse := sim.Resource[Purse](rules)

	network := simnet.New(1)
	left, right := network.Pair(simnet.Conditions{Delay: 30 * time.Millisecond})
	var matches []*session.Session
	var witness *desync.Witness
	for seat, links := range [][]netpeer.Link{{nil, left}, {right, nil}} {
		pay := func(f *sim.Frame) {
			if f.Frame() == 10 {
				purse.Mut(f).Coins += int32(5 + seat)
			}
		}
		world, _ := sim.NewWorld(&sim.Game{Rules: rules, Systems: []sim.System{pay}}, sim.Config{Players: 2})
		witness = desync.NewWitness(world, desync.DefaultBudget)
		match, _ := session.New(world, session.Config{Links: links, Witness: witness})
		matches = append(matches, match)
	}
	for !matches[0].Done() || !matches[1].Done() {
		network.AdvanceTo(network.Now() + time.Second/60)
		matches[0].Tick()
		matches[1].Tick()
	}

	place := witness.Report().Place
	fmt.Println(place.Frame, place.Component, place.Field, place.Values)
	// Output: 11 Purse Coins [5 6]
}
