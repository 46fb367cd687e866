package session_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session"
	"github.com/retick/retick/sim"
)

// Two peers play ten seconds of pong over a simulated link that loses a tenth of
// its packets.
func Example() {
	network := simnet.New(1)
	left, right := network.Pair(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1})

	var peers []*session.Session
	for _, links := range [][]netpeer.Link{{nil, left}, {right, nil}} {
		world, _ := sim.NewWorld(pong.Game, sim.Config{Players: 2, Seed: 7})
		match, _ := session.New(world, session.Config{Links: links, LastFrame: 600})
		peers = append(peers, match)
	}

	for tick := 0; !peers[0].Done() || !peers[1].Done(); tick++ {
		network.AdvanceTo(time.Duration(tick) * time.Second / 60)
		for seat, match := range peers {
			pong.Inputs.Set(match.Input(seat), pong.Input{Move: int8(tick/(20+seat)%3 - 1)})
			match.Tick()
		}
	}

	frame, hash := peers[0].Final()
	_, theirs := peers[1].Final()
	fmt.Println(peers[0].Status(), "at frame", frame)
	fmt.Println("rolled back:", peers[0].Stats().Rollbacks > 0, "agreed:", hash == theirs)
	// Output:
	// finished at frame 600
	// rolled back: true agreed: true
}
