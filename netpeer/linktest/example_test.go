package linktest_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/netpeer/linktest"
	"github.com/retick/retick/netpeer/simnet"
)

// This pair runs in virtual time, so its Sleep moves the clock.
func simulatedPair(*testing.T) linktest.Pair {
	network := simnet.New(1)
	a, b := network.Pair(simnet.Conditions{Delay: 20 * time.Millisecond})
	return linktest.Pair{A: a, B: b, Sleep: func(d time.Duration) { network.AdvanceTo(network.Now() + d) }}
}

// A test hands its pairs to Run, as in linktest.Run(t, simulatedPair). Each check then uses one
// much like this.
func ExamplePair() {
	pair := simulatedPair(nil)
	_ = pair.A.SendMessage([]byte("hello"))
	pair.A.Flush()
	pair.Sleep(time.Second)
	event, _ := pair.B.Receive()
	fmt.Println(string(event.Data))
	// Output: hello
}
