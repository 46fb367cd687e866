package rtc

import "time"

// A gauge tells for how long a channel has been holding a datagram. It times one at
// a time, so it may notice a wait late, by as much again.
type gauge struct {
	sent   int64 // bytes ever given to the channel
	marked int64 // sent, just after the datagram being timed
	since  time.Time
}

// wait is given the channel's buffered amount.
func (g *gauge) wait(buffered int, now time.Time) time.Duration {
	if g.sent-int64(buffered) >= g.marked {
		return 0
	}
	return now.Sub(g.since)
}

// add notes a datagram, given the buffered amount just before it is sent.
func (g *gauge) add(size, buffered int, now time.Time) {
	if g.sent-int64(buffered) >= g.marked {
		g.marked, g.since = g.sent+int64(size), now
	}
	g.sent += int64(size)
}
