package screen

import (
	"github.com/retick/retick/internal/backstage"
	"github.com/retick/retick/sim"
)

// Final follows something in a world's state, such as the score, and returns a function that
// tells what it was in the latest state that no rollback can take back. That lags by about a
// round trip. read is called after every step, so keep it short. Call Final before the first tick.
func Final[T any](world *sim.World, read func(sim.View) T) func() T {
	h := &history[T]{world: world, read: read, final: read(world)}
	backstage.Of(world).Observe(h)
	return func() T { return h.final }
}

// A history is the observer of a world behind Final.
type history[T any] struct {
	world *sim.World
	read  func(sim.View) T
	final T
	// By frame. A state is final within two windows of at most 64 steps, and the input delay.
	recent [256]struct {
		frame int
		known bool
		value T
	}
}

func (h *history[T]) Reached(jumped bool) {
	frame, value := h.world.Frame(), h.read(h.world)
	if jumped {
		clear(h.recent[:])
		h.final = value
	}
	entry := &h.recent[uint8(frame)]
	entry.frame, entry.known, entry.value = frame, true, value
}

func (h *history[T]) Settled(final int) {
	final = min(final, h.world.Frame())
	if entry := &h.recent[uint8(final)]; entry.known && entry.frame == final {
		h.final = entry.value
	}
}

func (*history[T]) Teleported(sim.Entity) {}
