package web

import "time"

const (
	paceWindow = 3 * time.Second
	// overdue is nearly all the lost time that a session.Driver makes up.
	overdue = 200 * time.Millisecond
)

// A pace finds out whether this machine is too slow for its match, be that in ticking or in
// drawing. A tab that only waits for others is never late for its own ticks.
type pace struct {
	began   time.Time // the window
	hitches int       // updates in it that were overdue
	delay   time.Duration
	slow    bool // in the last whole window
}

// note is told of each update, and of when that was due. One hitch does not count, however long.
func (p *pace) note(now, due time.Time) {
	if late := now.Sub(due); late > overdue {
		p.hitches, p.delay = p.hitches+1, p.delay+late
	}
	if window := now.Sub(p.began); window >= paceWindow {
		*p = pace{began: now, slow: p.hitches > 1 && p.delay > window/2}
	}
}
