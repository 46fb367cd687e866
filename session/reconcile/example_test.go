package reconcile_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/examples/pong"
	"github.com/retick/retick/netpeer/simnet"
	"github.com/retick/retick/session/reconcile"
	"github.com/retick/retick/sim"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A host and one client play over a simulated link that loses a tenth of its packets.
func Example() {
	network := simnet.New(1)
	toHost, toClient := network.Pair(simnet.Conditions{Delay: 50 * time.Millisecond, Loss: 0.1})

	truth := must(sim.NewWorld(pong.Game, sim.Config{Players: 2, Seed: 7}))
	host := must(reconcile.NewHost(truth, reconcile.HostConfig{LastFrame: 300, Bots: true}))
	if err := host.Admit(toClient, reconcile.AnySeat); err != nil {
		log.Fatal(err)
	}

	world := must(sim.NewWorld(pong.Game, sim.Config{Players: 2}))
	client := must(reconcile.NewClient(world, toHost, reconcile.ClientConfig{}))
	for !host.Done() {
		network.AdvanceTo(network.Now() + host.TickLength())
		host.Tick()
		client.Tick() // write to client.Input() before this, and draw the world after it
	}

	_, hosts := host.Final()
	frame, ours := client.Final()
	fmt.Println("seat", client.Seat(), client.Status(), "at frame", frame, "on the host's hash:", ours == hosts)
	// Output: seat 0 finished at frame 300 on the host's hash: true
}
