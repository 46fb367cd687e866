package harness

import (
	"errors"

	"github.com/retick/retick/input"
	"github.com/retick/retick/sim"
)

// The slots of a watched world. A log plays in the first two.
const (
	playSlot = 0
	oddSlot  = 2
	evenSlot = 3
	lastSlot = 4 // for a look at the state that a recovery replaces
)

var errStopped = errors.New("the replay was stopped")

// A watchedWorld checks the game's invariants after every step, and keeps the last two
// states that a log has had hashed.
type watchedWorld struct {
	*sim.World
	steps   int
	broken  error // the first failure
	foreign bool  // a recovery has put in a state that the rules did not make

	hashed [2]struct{ frame, slot int } // the later first; slot 0 for none
	look   look
}

// watch checks a world's first state, and every one after it.
func watch(world *sim.World) *watchedWorld {
	w := &watchedWorld{World: world}
	w.check()
	return w
}

func (w *watchedWorld) Advance(seats []input.Seat) {
	w.World.Advance(seats)
	w.steps++
	w.check()
}

func (w *watchedWorld) Save(slot int) error {
	if slot != playSlot {
		return w.World.Save(slot)
	}
	if slot = oddSlot; w.hashed[0].slot == oddSlot {
		slot = evenSlot
	}
	w.hashed[1] = w.hashed[0]
	w.hashed[0].frame, w.hashed[0].slot = w.Frame(), slot
	if err := w.World.Save(slot); err != nil || !w.look.Stop || w.Frame() != w.look.At {
		return err
	}
	return errStopped
}

func (w *watchedWorld) Hash(slot int) uint64 {
	if slot == playSlot {
		slot = w.hashed[0].slot
	}
	return w.World.Hash(slot)
}

// Load notes a recovery in which a faulty state won. The rules do not answer for
// what follows from that.
func (w *watchedWorld) Load(slot int) {
	if w.steps > 0 && w.Save(lastSlot) == nil && w.Hash(lastSlot) != w.Hash(slot) {
		w.foreign = true
	}
	w.World.Load(slot)
}

func (w *watchedWorld) check() {
	if w.broken == nil && !w.foreign {
		if err := w.Check(); err != nil {
			w.broken = finding{KindInvariant, err}
		}
	}
}
