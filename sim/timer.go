package sim

import (
	"math"

	"github.com/retick/retick/fixed"
)

// A Timer counts steps. It is plain data, to keep in a component or a resource,
// and the zero value is stopped. It follows the world's frame, so no system has
// to tick it, and it is written only when it is started, stopped, paused or resumed.
//
// Outside a system, a timer reads as it will when the next step begins.
type Timer struct {
	length uint32 // 0 while stopped
	origin uint32 // the frame from which it counts, or the steps counted while paused
	fired  uint32 // 1 + the frame, if it was changed in a step in which it fired

	repeats, paused bool
}

// Start makes the timer fire once, the given number of steps after this one,
// whatever it was doing. Fewer than 1 count as 1, because the systems that have
// run could not see it fire in this step.
func (t *Timer) Start(f *Frame, steps int) {
	t.Stop(f)
	t.length, t.origin = uint32(min(max(steps, 1), math.MaxInt32)), uint32(f.Frame())
}

// Repeat is like Start, but the timer fires again after each such period.
func (t *Timer) Repeat(f *Frame, steps int) {
	t.Start(f, steps)
	t.repeats = true
}

// Stop keeps the timer from firing in any later step.
func (t *Timer) Stop(f *Frame) { *t = Timer{fired: t.latch(f)} }

// Pause holds an active timer until Resume.
func (t *Timer) Pause(f *Frame) {
	if t.Active(f) {
		t.fired, t.origin, t.paused = t.latch(f), uint32(t.Elapsed(f)), true
	}
}

// Resume lets a paused timer go on. It is late by the steps from Pause to Resume.
func (t *Timer) Resume(f *Frame) {
	if t.paused {
		t.origin, t.paused = uint32(f.Frame())-t.origin, false
	}
}

// latch returns the value of t.fired that keeps this step's answer to Fired.
func (t Timer) latch(v View) uint32 {
	if t.Fired(v) {
		return uint32(v.Frame()) + 1
	}
	return 0
}

// Fired reports whether the timer runs out in this step. Every system of the
// step gets the same answer, whichever methods they call on the timer.
func (t Timer) Fired(v View) bool {
	now := uint32(v.Frame())
	switch counted := now - t.origin; {
	case t.fired == now+1:
		return true
	case t.length == 0 || t.paused || counted < t.length:
		return false
	case t.repeats:
		return counted%t.length == 0
	default:
		return counted == t.length
	}
}

// Active reports whether the timer has yet to fire, or to fire again. A paused
// timer is active.
func (t Timer) Active(v View) bool { return t.Remaining(v) > 0 }

// Paused reports whether the timer waits for Resume.
func (t Timer) Paused() bool { return t.paused }

// Length returns the steps that the timer was started with, or 0 if it is stopped.
func (t Timer) Length() int { return int(min(t.length, math.MaxInt32)) }

// Elapsed returns the steps counted. They stay at Length once a timer has run
// out, and are 0 again in each step in which a repeating one fires.
func (t Timer) Elapsed(v View) int {
	counted, length := t.origin, uint32(t.Length())
	if !t.paused {
		counted = uint32(v.Frame()) - t.origin
	}
	if t.repeats && length > 0 {
		return int(counted % length)
	}
	return int(min(counted, length))
}

// Remaining returns the steps until the timer next fires, or 0 if it is not active.
func (t Timer) Remaining(v View) int { return t.Length() - t.Elapsed(v) }

// Progress returns Elapsed over Length, from 0 to 1. It is 0 for a stopped timer.
func (t Timer) Progress(v View) fixed.Num { return fixed.Ratio(t.Elapsed(v), max(t.Length(), 1)) }
