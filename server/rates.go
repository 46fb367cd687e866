package server

import "github.com/retick/retick/internal/signal"

// rates are what one connection may send, in bytes.
type rates struct {
	messages  signal.Rate // more than all the links of one peer may signal together; past it, cut off
	datagrams signal.Rate // counted for each recipient; past it, cut off
	frames    signal.Rate // past it, credit comes late
}

var defaultRates = rates{
	messages:  signal.Rate{Burst: 4 << 20, PerSecond: 1 << 20},
	datagrams: signal.Rate{Burst: 4 << 20, PerSecond: 2 * signal.DatagramRate.PerSecond},
	frames:    signal.Rate{Burst: 8 << 20, PerSecond: 2 << 20},
}

// signalRate holds for each end of a link. The burst is a description and a hundred
// candidates, and no more than a message, so whatever is passed on can also be read.
var signalRate = signal.Rate{Burst: signal.MaxMessage, PerSecond: 8 << 10}

const (
	// leastCost is what the smallest message counts for against its rate, and in a queue.
	leastCost = 256

	// changeCost is for a change of a seat, since everyone in the room is told of it.
	changeCost = 16 << 10
)
