package server

import (
	"time"

	"github.com/retick/retick/internal/signal"
)

// A rate is how many bytes may be sent at once, and how fast that renews.
type rate struct{ burst, perSecond int }

var (
	// signalRate holds for each end of a link. The burst is a description and a hundred
	// candidates, and no more than a message, so whatever is passed on can also be read.
	signalRate = rate{signal.MaxMessage, 8 << 10}

	// connectionRate is more than all the links of one peer are allowed together.
	connectionRate = rate{4 << 20, 1 << 20}
)

// leastCost is what the smallest message counts for against connectionRate and maxQueued.
const leastCost = 256

// An allowance is what is left of a rate. The zero value is whole.
type allowance struct{ whole time.Time } // when it will be so again

// take spends some bytes, or reports false and spends none.
func (a *allowance) take(r rate, bytes int, now time.Time) bool {
	renewal := func(bytes int) time.Duration { return time.Duration(bytes) * time.Second / time.Duration(r.perSecond) }
	owed := max(a.whole.Sub(now), 0) + renewal(bytes)
	if owed > renewal(r.burst) {
		return false
	}
	a.whole = now.Add(owed)
	return true
}
