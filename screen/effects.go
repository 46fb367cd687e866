package screen

import (
	"iter"
	"slices"
	"time"

	"github.com/retick/retick/sim"
)

// maxEffects is how many effects of one type can run. A further one ends the oldest.
const maxEffects = 64

// An Effect is an event that is being shown.
type Effect[T comparable] struct {
	sim.Notice[T]         // that started it
	Age           float64 // from 0 as it starts, to 1 as it ends
	start         float64
}

// Effects shows each event of one type for a while. It is that event's only reader.
type Effects[T comparable] struct {
	events  sim.EventHandle[T]
	phase   sim.EventPhase
	seconds float64
	skips   int
	running []Effect[T]
}

// NewEffects returns effects that start when an event reaches a phase, and last for a time.
// Those that start when it is sim.Announced are withdrawn if it is cancelled. For what cannot
// be unsaid, and for an event that is ConfirmedOnly, pass sim.Confirmed.
func NewEffects[T comparable](events sim.EventHandle[T], phase sim.EventPhase, lasts time.Duration) *Effects[T] {
	return &Effects[T]{events: events, phase: phase, seconds: lasts.Seconds(), running: make([]Effect[T], 0, maxEffects)}
}

// All yields the effects that are running, oldest first. Call it for every picture, as often
// as you like.
func (e *Effects[T]) All(c *Canvas) iter.Seq[Effect[T]] {
	return func(yield func(Effect[T]) bool) {
		e.update(c)
		for _, effect := range e.running {
			effect.Age = (c.Seconds - effect.start) / e.seconds
			if effect.Age < 1 && !yield(effect) {
				return
			}
		}
	}
}

func (e *Effects[T]) update(c *Canvas) {
	skipped := e.skips != c.skips
	e.skips = c.skips
	e.running = slices.DeleteFunc(e.running, func(old Effect[T]) bool { return skipped || c.Seconds-old.start >= e.seconds })
	for notice := range e.events.Drain(c.world) {
		switch {
		case skipped && (notice.Frame < c.skippedAt || notice.Frame >= c.world.Frame()): // not of a tick since
		case notice.Phase == sim.Cancelled:
			e.running = slices.DeleteFunc(e.running, func(old Effect[T]) bool { return old.ID == notice.ID })
		case notice.Phase == e.phase:
			if len(e.running) == maxEffects {
				e.running = slices.Delete(e.running, 0, 1)
			}
			e.running = append(e.running, Effect[T]{Notice: notice, start: c.Seconds})
		}
	}
}

// Scatter returns a number from 0 to 1 that looks random, and is always the same for one seed
// and index. With an effect's ID for the seed, a particle needs no memory.
func Scatter[Seed ~uint64 | ~int](seed Seed, index int) float64 {
	x := uint64(seed)*0x9e3779b97f4a7c15 + uint64(index+1)*0xd1b54a32d192ed03
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return float64(x>>11) / (1 << 53)
}
