package message_test

import (
	"fmt"

	"github.com/retick/retick/netpeer/message"
)

// A handler is tested without a link.
func Example() {
	type Trade struct {
		Offer []string
		Gold  int
	}
	registry := message.NewRegistry()
	trades := message.Register[Trade](registry, 1, message.Client)

	hub := message.NewHub(message.Client, registry)
	trades.Handle(hub, func(from int, t Trade) { fmt.Println("seat", from, "offers", t.Offer, "for", t.Gold) })

	fmt.Println(trades.Deliver(hub, 2, Trade{Offer: []string{"wood", "wool"}, Gold: 5}))
	// Output:
	// seat 2 offers [wood wool] for 5
	// <nil>
}
