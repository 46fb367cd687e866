package session

import "time"

// maxCatchUp is how much lost time a driver makes up. After a longer pause, a
// burst of ticks would only stall on the window.
const maxCatchUp = 250 * time.Millisecond

// A Driver turns the time in a caller's own loop into ticks, at the pace that the
// session asks for. It reads no clock: give it the time, and never an earlier one than before.
//
//	for range driver.Due(time.Now()) {
//		match.Tick()
//	}
type Driver struct {
	paced Paced
	rate  time.Duration // ticks a second
	began bool
	epoch time.Time     // when tick 0 of the current second was due
	next  time.Duration // the number of the next tick within that second
}

// Paced is what a Driver keeps time for: a Session, or a host or a client of package reconcile.
type Paced interface {
	// TickRate returns the number of steps a second.
	TickRate() int
	// TickLength returns how long after the last tick the next should come.
	TickLength() time.Duration
}

// NewDriver returns a driver for a session. Its first tick is due at once.
func NewDriver(s Paced) *Driver { return &Driver{paced: s, rate: time.Duration(s.TickRate())} }

// Due returns how many ticks have come due since the last call.
func (d *Driver) Due(now time.Time) int {
	if !d.began {
		d.began, d.epoch = true, now
	}
	if late := now.Sub(d.Next()); late > maxCatchUp {
		d.epoch = d.epoch.Add(late - maxCatchUp)
	}
	due := 0
	for ; !now.Before(d.Next()); due++ {
		d.epoch = d.epoch.Add(d.paced.TickLength() - time.Second/d.rate)
		// Counting within whole seconds keeps rates such as 45 from drifting.
		if d.next++; d.next == d.rate {
			d.epoch, d.next = d.epoch.Add(time.Second), 0
		}
	}
	return due
}

// Next returns when the next tick is due, for a loop that sleeps until then.
func (d *Driver) Next() time.Time { return d.epoch.Add(d.next * time.Second / d.rate) }

// Blend returns how far now lies from the last tick to the next, from 0 to 1,
// for drawing between two states.
func (d *Driver) Blend(now time.Time) float64 {
	remaining := d.Next().Sub(now).Seconds() * float64(d.rate)
	return min(max(1-remaining, 0), 1)
}
