package netpeer_test

import (
	"fmt"
	"time"

	"github.com/retick/retick/netpeer"
	"github.com/retick/retick/netpeer/simnet"
)

// Every link is used alike: send, flush once a tick, and read until nothing is waiting.
func ExampleLink() {
	network := simnet.New(1)
	var near, far netpeer.Link
	near, far = network.Pair(simnet.Conditions{Delay: 20 * time.Millisecond})

	_ = near.SendMessage([]byte("good game"))
	near.Flush()
	_ = near.Close()

	network.AdvanceTo(time.Second)
	for event, ok := far.Receive(); ok; event, ok = far.Receive() {
		switch event.Kind {
		case netpeer.Message, netpeer.Datagram:
			fmt.Println(string(event.Data))
		case netpeer.Closed:
			fmt.Println(event.Err)
		}
	}
	// Output:
	// good game
	// the link is closed
}
