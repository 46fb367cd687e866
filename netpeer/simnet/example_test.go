package simnet_test

import (
	"fmt"
	"log"
	"time"

	"github.com/retick/retick/netpeer/simnet"
)

func Example() {
	net := simnet.New(1)
	a, b := net.Pair(simnet.Conditions{Delay: 50 * time.Millisecond})

	a.Cut(200 * time.Millisecond)
	if err := a.SendDatagram([]byte("lost in the cut")); err != nil {
		log.Fatal(err)
	}
	if err := a.SendMessage([]byte("only delayed")); err != nil {
		log.Fatal(err)
	}
	a.Flush()

	for net.Now() < time.Second {
		net.AdvanceTo(net.Now() + 10*time.Millisecond)
		if event, ok := b.Receive(); ok {
			fmt.Printf("%v: %s\n", net.Now(), event.Data)
		}
	}
	// Output: 250ms: only delayed
}
